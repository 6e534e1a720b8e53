"""Opens a custom scanner for callers that push items from Python or MCP, outside a sweep."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.sources.custom.scanner import Scanner
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in


@contextmanager
def open_scanner(source: str, folder: str | PathLike[str] = ".") -> Iterator[Scanner]:
    """The scanner of a source of type `custom` in that folder's lineage.yaml. The next sweep publishes its work."""
    workspace = workspace_in(Path(folder))
    if workspace.source(source).type != "custom":
        raise SettingsError(f"{source} is not a source of type custom")
    with open_database(workspace) as database:
        yield Scanner(source, Documents(database))
