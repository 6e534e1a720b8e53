"""A workspace's own Dagster instance."""

import os
from importlib.resources import files
from pathlib import Path

from lineage_pipeline.config.workspace import Workspace
from lineage_pipeline.defs.location import WORKSPACE_VARIABLE
from lineage_pipeline.defs.storage import dagster_home
from lineage_pipeline.model.errors import LineageError


def instance_environment(workspace: Workspace) -> dict[str, str]:
    """Lays out the instance, and returns the variables that lead Dagster to it."""
    folder = workspace.file.parent
    try:
        home = dagster_home(folder)
        _install_settings(home)
    except OSError as error:
        raise LineageError(f"{workspace.state_dir}: cannot keep state here: {error.strerror}") from error
    return {"DAGSTER_HOME": str(home), WORKSPACE_VARIABLE: str(folder), "DAGSTER_DISABLE_TELEMETRY": "1"}


def _install_settings(home: Path) -> None:
    # Through a rename, since a running UI may be reading the file.
    draft = home / f"dagster.yaml.{os.getpid()}"
    draft.write_bytes(files("lineage_pipeline.defs").joinpath("dagster.yaml").read_bytes())
    draft.replace(home / "dagster.yaml")
