"""Opens a workspace's store and its sources."""

from lineage_pipeline.core.config.environment import database_url
from lineage_pipeline.core.config.services import Service
from lineage_pipeline.core.config.sources import Folder, GitRemote
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.layout import make_private_folder
from lineage_pipeline.core.state.postgres import PostgresDatabase
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.sources.databases.engines import ENGINES
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline.sources.git.source import GitSource
from lineage_pipeline.sources.source import OpenSource


def open_database(workspace: Workspace) -> Database:
    url = database_url()
    return PostgresDatabase(url) if url else SqliteDatabase(workspace.state_dir, with_spare=True)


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
