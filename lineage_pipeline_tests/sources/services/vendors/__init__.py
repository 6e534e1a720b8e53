"""A small account at each vendor. Lists come one item to a page, and some text in each holds a password."""

from lineage_pipeline_tests.sources.services.vendors import applications, loaders, orchestrators, pages, warehouses

VENDORS = {
    "bigquery": warehouses.BIGQUERY,
    "databricks": warehouses.DATABRICKS,
    "snowflake": warehouses.SNOWFLAKE,
    "airflow": orchestrators.AIRFLOW_2,
    "dbt_cloud": orchestrators.DBT_CLOUD,
    "powerbi": applications.POWERBI,
    "fivetran": loaders.FIVETRAN,
    "airbyte": loaders.AIRBYTE,
    "matillion": loaders.MATILLION,
    "sap": applications.SAP,
    "jira": pages.JIRA,
    "confluence": pages.CONFLUENCE,
}
