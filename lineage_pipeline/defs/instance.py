"""Opens the workspace's own Dagster instance, and gives each source a partition."""

import os
from importlib.resources import files
from pathlib import Path

import dagster as dg
from filelock import FileLock

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.defs.location import WORKSPACE_VARIABLE
from lineage_pipeline.defs.partitions import PARTITIONS_NAME
from lineage_pipeline.defs.storage import dagster_home


def open_instance(workspace: Workspace) -> dg.DagsterInstance:
    """Also sets the variables that lead this process, and those that it starts, to the instance."""
    folder = workspace.file.parent
    try:
        home = dagster_home(folder)
        os.environ.update({"DAGSTER_HOME": str(home), WORKSPACE_VARIABLE: str(folder)})
        # Dagster cannot create its tables from two processes at once.
        with FileLock(home / "setup.lock"):
            _install_settings(home)
            instance = dg.DagsterInstance.get()
            instance.add_dynamic_partitions(PARTITIONS_NAME, list(workspace.sources))
            return instance
    except OSError as error:
        raise LineageError(f"{workspace.state_dir}: cannot keep state here: {error.strerror}") from error


def _install_settings(home: Path) -> None:
    # Through a rename, since a running UI may be reading the file.
    draft = home / "dagster.yaml.new"
    draft.write_bytes(files("lineage_pipeline.defs").joinpath("dagster.yaml").read_bytes())
    draft.replace(home / "dagster.yaml")
