database: dw
variables: {sales_schema: sales}
rules:
  # The query runner stores each query's result in the table that its folder names.
  - files: "queries/{schema}/{table}/query.sql"
    target: "{schema}.{table}"
    schema_file: schema.yaml
