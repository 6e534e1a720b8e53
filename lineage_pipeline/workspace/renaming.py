"""Finds the folders that a stored graph was made from, and renames in them."""

import dataclasses
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import GENERIC
from lineage_pipeline.core.config.environment import database_url, default_cache_dir
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.config.workspace import WORKSPACE_FILE, Workspace
from lineage_pipeline.core.model.errors import LineageError, SettingsError
from lineage_pipeline.core.model.graph import FileRecord, FileStatus, Source
from lineage_pipeline.core.runtime.durable import durable_resources
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.state.cache import Cache, MemoryCache
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.graph.query.rename_request import RenameRequest
from lineage_pipeline.graph.store.lookup import Store
from lineage_pipeline.stages.driver.draft import Draft, Drafts
from lineage_pipeline.stages.driver.folder import resume_folder
from lineage_pipeline.stages.driver.renaming import Folders
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in


def rename_on_disk(request: RenameRequest, store: Store | None, output_dir: Path) -> Answer:
    """The files are scanned as they are now, so the graph may be old or missing."""
    near = [request.root] if request.root else [Path(), output_dir.absolute().parent]
    workspace = _workspace_of(near, store)
    with SqliteDatabase(default_cache_dir()) as database, durable_resources(database, SilentProgress()) as resources:
        if workspace:
            folders = _folders_in(workspace)
            with _cache_of(workspace) as cache:
                drafts = Drafts(folders.values(), dataclasses.replace(resources, cache=cache))
                roots = {name: folder.path for name, folder in folders.items()}
                return Folders(roots, drafts.scan).answer(request, store)
        folder = _scanned_folder(near, store, request) if store else Folder(near[0], dialect=request.dialect)
        saved = resume_folder(folder, resources, AssemblyOptions())
        saved.refresh()
        draft, name = Draft(saved), saved.reader.source.name
        return Folders({name: folder.path}, lambda unsaved: draft.scan(unsaved[name])).answer(request, store)


def _workspace_of(near: list[Path], store: Store | None) -> Workspace | None:
    """None unless the graph is that workspace's."""
    scanned = {source.name for source in store.records(Source, "sources")} if store else set()
    for workspace in (workspace_in(home) for home in near if (home / WORKSPACE_FILE).is_file()):
        if workspace.sources and (not scanned or scanned & workspace.sources.keys()):
            return workspace
    return None


def _folders_in(workspace: Workspace) -> dict[str, Folder]:
    settings = {name: source.settings for name, source in workspace.sources.items()}
    folders = {name: replace(folder, name=name) for name, folder in settings.items() if isinstance(folder, Folder)}
    if not folders:
        raise SettingsError(f"{workspace.file} has no folder to edit. Name a checkout with --root.")
    return folders


@contextmanager
def _cache_of(workspace: Workspace) -> Iterator[Cache]:
    """What its sweeps have read and linked. A rename must also work without that, and never waits for a server."""
    cache: Cache = MemoryCache()
    with ExitStack() as opened:
        if workspace.state_dir.is_dir() and not database_url():
            with suppress(LineageError):
                cache = StoredCache(opened.enter_context(open_database(workspace)))
        yield cache


def _scanned_folder(near: list[Path], store: Store, request: RenameRequest) -> Folder:
    """A graph keeps no path of a machine, so this is the folder that has the most of a source's files."""
    files = store.records(FileRecord, "files")
    sources = [source.name for source in store.records(Source, "sources")]
    candidates = near if request.root else [*near, *(home / source for home in near for source in sources)]
    read = [file for file in files if file.status is FileStatus.READ]
    found = Counter((root, file.source) for root in candidates for file in read if (root / file.path).is_file())
    if not found and not (request.root and request.root.is_dir() and len(sources) == 1):
        raise SettingsError(f"The graph's files are not in {near[0].absolute()}. Name their folder with --root.")
    root, source = found.most_common(1)[0][0] if found else (near[0], sources[0])
    stated = _stated_dialect([file for file in files if file.source == source])
    return Folder(root, name=source, dialect=request.dialect or stated)


def _stated_dialect(files: list[FileRecord]) -> str | None:
    """The one that the scan was given for all files."""
    dialects = {(file.dialect, file.dialect_detected) for file in files if file.dialect not in (None, GENERIC)}
    dialect, is_detected = dialects.pop() if len(dialects) == 1 else (None, True)
    return None if is_detected else dialect
