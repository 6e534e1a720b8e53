"""Finds the workspace that a Dagster process serves."""

import os
from pathlib import Path

from lineage_pipeline.core.config.workspace import WORKSPACE_FILE, Workspace, read_workspace
from lineage_pipeline.stages.inventory.settings import vocabulary

WORKSPACE_VARIABLE = "LINEAGE_WORKSPACE"


def workspace_folder() -> Path:
    """The one named, else the current one. In the project's own checkout, that of the examples."""
    if named := os.environ.get(WORKSPACE_VARIABLE):
        return Path(named).absolute()
    candidates = (Path.cwd(), Path.cwd() / "examples")
    return next((folder for folder in candidates if (folder / WORKSPACE_FILE).exists()), Path.cwd())


def load_workspace() -> Workspace:
    return read_workspace(workspace_folder() / WORKSPACE_FILE, vocabulary())


def optional_workspace() -> Workspace | None:
    """The definitions load without one too."""
    expected = os.environ.get(WORKSPACE_VARIABLE) or (workspace_folder() / WORKSPACE_FILE).exists()
    return load_workspace() if expected else None
