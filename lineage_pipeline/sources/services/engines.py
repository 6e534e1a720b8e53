"""The SQL dialect of each kind of database that Fivetran and Airbyte know, by the vendor's id for it.

A name says too little: `aurora` is MySQL, while `sparkpost` and `oracle_fusion_cloud_apps_crm` are applications.
"""

from collections.abc import Mapping, Sequence


def _by_id(ids_by_dialect: Mapping[str, Sequence[str]]) -> dict[str, str]:
    return {kind: dialect for dialect, ids in ids_by_dialect.items() for kind in ids}


# The `service` of connections and destinations, from Fivetran's OpenAPI description.
FIVETRAN = _by_id(
    {
        "bigquery": ("bigquery_db", "big_query", "big_query_dts", "managed_big_query"),
        "clickhouse": ("clickhouse",),
        "databricks": ("databricks_db", "databricks", "databricks_via_managed_data_lake"),
        "mysql": (
            *("aurora", "google_cloud_mysql", "magento_mysql", "magento_mysql_rds", "maria", "maria_azure"),
            *("maria_rds", "mysql", "mysql_azure", "mysql_rds", "planetscale", "aurora_warehouse"),
            *("maria_rds_warehouse", "maria_warehouse", "mysql_rds_warehouse", "mysql_warehouse"),
        ),
        "oracle": (
            *("oracle", "oracle_ebs", "oracle_hva", "oracle_rac", "oracle_rds", "oracle_sap_hva"),
            *("oracle_sap_hva_netweaver", "oracle_rac_warehouse", "oracle_rds_warehouse", "oracle_warehouse"),
        ),
        "postgres": (
            *("aurora_postgres", "azure_postgres", "google_cloud_postgresql", "heroku_postgres", "postgres"),
            *("postgres_rds", "aurora_postgres_warehouse", "azure_postgres_warehouse", "postgres_databricks_warehouse"),
            *("postgres_gcp_warehouse", "postgres_rds_warehouse", "postgres_warehouse"),
        ),
        "redshift": ("redshift",),
        "snowflake": ("snowflake_db", "snowflake"),
        "teradata": ("teradata_destination",),
        "tsql": (
            *("azure_sql_db", "azure_sql_managed_db", "google_cloud_sqlserver", "sql_server", "sql_server_hva"),
            *("sql_server_rds", "sql_server_sap_ecc_hva", "azure_sql_data_warehouse", "azure_sql_database"),
            *("azure_sql_managed_db_warehouse", "sql_server_rds_warehouse", "sql_server_warehouse"),
        ),
    }
)

# The `sourceType` and `destinationType` of Airbyte's connectors.
AIRBYTE = _by_id(
    {
        "bigquery": ("bigquery", "bigquery-denormalized"),
        "clickhouse": ("clickhouse", "clickhouse-strict-encrypt"),
        "databricks": ("databricks",),
        "duckdb": ("duckdb",),
        "mysql": ("mysql", "mysql-strict-encrypt", "mariadb-columnstore"),
        "oracle": ("oracle", "oracle-enterprise", "oracle-strict-encrypt"),
        "postgres": ("postgres", "postgres-strict-encrypt", "alloydb"),
        "redshift": ("redshift",),
        "snowflake": ("snowflake",),
        "sqlite": ("sqlite",),
        "teradata": ("teradata",),
        "tsql": ("mssql", "mssql-strict-encrypt", "mssql-v2"),
    }
)
