"""The connectors, by the type of source. Each is imported when it is used."""

import pkgutil

from lineage_pipeline.config.services import Service
from lineage_pipeline.sources.services.connector import Connector

_CLASSES = {
    "sqlite": "Sqlite",
    "mssql": "SqlServer",
    "oracle": "Oracle",
    "bigquery": "BigQuery",
    "databricks": "Databricks",
    "snowflake": "Snowflake",
    "airflow": "Airflow",
    "dbt_cloud": "DbtCloud",
    "powerbi": "PowerBi",
    "fivetran": "Fivetran",
    "airbyte": "Airbyte",
    "matillion": "Matillion",
    "sap": "Sap",
    "jira": "Jira",
    "confluence": "Confluence",
}


def connector_for(settings: Service) -> Connector:
    connector: Connector = pkgutil.resolve_name(f"{__package__}.{settings.type}:{_CLASSES[settings.type]}")(settings)
    return connector
