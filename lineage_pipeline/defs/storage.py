"""Chooses Dagster's storage at run time, so that one dagster.yaml serves both a laptop and a deployment."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

# Dagster has no public name for these. Its minor version is pinned, and tests open both kinds of storage.
from dagster._core.storage.base_storage import DagsterStorage
from dagster._core.storage.sqlite_storage import DagsterSqliteStorage
from dagster._serdes import ConfigurableClass, ConfigurableClassData

from lineage_pipeline.core.config.environment import DATABASE_VARIABLE, database_url
from lineage_pipeline.core.config.workspace import STATE_DIR
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.core.state.layout import make_private_folder
from lineage_pipeline.defs.location import workspace_folder


class WorkspaceStorage(DagsterStorage, ConfigurableClass):
    """PostgreSQL where LINEAGE_DATABASE_URL is set, else SQLite. It only chooses, so it is never instantiated."""

    @classmethod
    def config_type(cls) -> dict[str, Any]:
        return {}

    @classmethod
    def from_config_value(cls, inst_data: ConfigurableClassData, config_value: Mapping[str, Any]) -> Any:
        if url := database_url():
            return _postgres(url, inst_data)
        return DagsterSqliteStorage.from_local(str(instance_home()), inst_data)


def instance_home() -> Path:
    return Path(os.environ.get("DAGSTER_HOME") or dagster_home(workspace_folder()))


def dagster_home(workspace: Path) -> Path:
    home = workspace / STATE_DIR / "dagster"
    make_private_folder(home.parent)
    home.mkdir(exist_ok=True)
    (home.parent / ".gitignore").write_text("*\n")
    return home


def _postgres(url: str, inst_data: ConfigurableClassData) -> DagsterStorage:
    import psycopg2
    from dagster_postgres import DagsterPostgresStorage

    try:
        # Dagster would retry for a while and log the driver's words, which may quote the URL.
        psycopg2.connect(url.replace("+psycopg2", "", 1), connect_timeout=10).close()
    except psycopg2.Error:
        raise LineageError(
            f"Cannot connect to {DATABASE_VARIABLE}: check its host, port, login and database."
        ) from None
    return DagsterPostgresStorage(url, inst_data=inst_data)
