import pytest

from lineage_pipeline.core.config.connections import Connection, connection_from_environment
from lineage_pipeline.core.model.errors import SettingsError


@pytest.mark.parametrize(
    ("url", "connection"),
    [
        ("postgresql://etl:hunter2@DB.example.com/shop", Connection("postgres", "db.example.com:5432", "shop")),
        ("postgresql+psycopg://etl:hun@ter2@db:6432/shop?sslmode=require", Connection("postgres", "db:6432", "shop")),
        ("postgres://[::1]/my%20shop", Connection("postgres", "[::1]:5432", "my shop")),
        ("postgres:///shop", Connection("postgres", None, "shop")),
        ("jdbc:mariadb://db?password=hunter2", Connection("mysql", "db:3306")),
        ("mssql+pyodbc://sa:hunter2@db/Sales", Connection("tsql", "db:1433", "Sales")),
        ("snowflake://u:hunter2@acme-eu.snowflakecomputing.com/dw/public", Connection("snowflake", "acme-eu", "dw")),
        ("bigquery://acme-data", Connection("bigquery", None, "acme-data")),
    ],
)
def test_what_a_url_says(monkeypatch, url, connection):
    monkeypatch.setenv("WAREHOUSE_URL", url)
    assert connection_from_environment("WAREHOUSE_URL") == connection


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("", "is not set"),
        ("host=db password=hunter2", "must be a URL"),
        ("postgres://etl:12/hunter2@db/shop", "percent-encoded"),
        ("postgres://etl:hunter2#x@db/shop", "percent-encoded"),
        ("jdbc:sqlserver://db;password=hunter2", "must be a URL"),
        ("mysql://db/shop;password=hunter2", "must be a URL"),
        ("hunter2://db/shop", "unknown engine"),
    ],
)
def test_an_error_names_the_variable_and_not_its_value(monkeypatch, url, cause):
    monkeypatch.setenv("WAREHOUSE_URL", url)
    with pytest.raises(SettingsError, match=f"WAREHOUSE_URL .*{cause}") as raised:
        connection_from_environment("WAREHOUSE_URL")
    assert "hunter2" not in str(raised.value)
