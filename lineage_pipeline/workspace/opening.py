"""Opens a workspace's store and its sources."""

from lineage_pipeline.core.config.environment import database_url
from lineage_pipeline.core.config.services import Service
from lineage_pipeline.core.config.sources import Folder, GitRemote
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.layout import make_private_folder
from lineage_pipeline.core.state.postgres import PostgresDatabase
from lineage_pipeline.core.state.results import Results
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.sources.databases.engines import ENGINES
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.sources.git.source import GitSource
from lineage_pipeline.sources.source import OpenSource

_UPGRADES = "upgrades 1"


def open_database(workspace: Workspace) -> Database:
    url = database_url()
    database = PostgresDatabase(url) if url else SqliteDatabase(workspace.state_dir, with_spare=True)
    _finish_upgrade(database)
    return database


def _finish_upgrade(database: Database) -> None:
    """The mark is set last, and no store of 0.1.0 has it, nor one that is salvaged from such a store."""
    documents = Documents(database)
    if documents.all(_UPGRADES):
        return
    with database.lock("upgrade"):
        if documents.all(_UPGRADES):
            return
        if documents.spaces() or Results(database).sources(Stage.EXTRACT):
            from lineage_pipeline.workspace.upgrades.old_data import withhold_old_data  # It loads the SQL compiler.

            withhold_old_data(database)
            database.erase_deleted(may_block=True)
        documents.change({_UPGRADES: {"data withheld": ""}})


def open_source(workspace: Workspace, name: str, branch: str | None = None, commit: str | None = None) -> OpenSource:
    settings = workspace.source(name).settings
    if isinstance(settings, Folder):
        return FolderSource(settings, registered=True)
    if isinstance(settings, GitRemote):
        make_private_folder(workspace.state_dir)
        return GitSource(settings, workspace.state_dir / "mirrors", branch, commit)
    if isinstance(settings, Service):
        from lineage_pipeline.sources.connectors import connector_for
        from lineage_pipeline.sources.custom.source import CustomSource

        return (
            CustomSource(settings, lambda: open_database(workspace))
            if settings.type == "custom"
            else connector_for(settings)
        )
    return ENGINES[settings.engine](settings)
