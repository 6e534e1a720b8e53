"""Finds the connector class for a type of source, and imports it on first use."""

import pkgutil

from lineage_pipeline.core.config.services import Service
from lineage_pipeline.sources.connector import Connector

_CLASSES = {
    "sqlite": "databases.sqlite:Sqlite",
    "mssql": "databases.mssql:SqlServer",
    "oracle": "databases.oracle:Oracle",
    "bigquery": "warehouses.bigquery:BigQuery",
    "databricks": "warehouses.databricks:Databricks",
    "snowflake": "warehouses.snowflake.source:Snowflake",
    "airflow": "services.airflow:Airflow",
    "dbt_cloud": "services.dbt_cloud:DbtCloud",
    "powerbi": "services.powerbi:PowerBi",
    "fivetran": "services.fivetran:Fivetran",
    "airbyte": "services.airbyte:Airbyte",
    "matillion": "services.matillion:Matillion",
    "sap": "services.sap:Sap",
    "jira": "services.jira:Jira",
    "confluence": "services.confluence:Confluence",
}


def connector_for(settings: Service) -> Connector:
    connector: Connector = pkgutil.resolve_name(f"{__package__}.{_CLASSES[settings.type]}")(settings)
    return connector
