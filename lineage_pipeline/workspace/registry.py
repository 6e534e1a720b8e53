"""Adds, changes and removes the sources of `lineage.yaml`."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lineage_pipeline.core.config.editing import TEMPLATE, Document, edit_workspace, remove_key, section, set_keys
from lineage_pipeline.core.config.git_names import checked_url, is_remote
from lineage_pipeline.core.config.sources import Folder, GitRemote
from lineage_pipeline.core.config.workspace import WORKSPACE_FILE, Workspace, read_workspace
from lineage_pipeline.core.model.errors import LineageError, SettingsError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.sources.git.remote import list_branches
from lineage_pipeline.sources.source import CatalogSource, Listed
from lineage_pipeline.stages.inventory.settings import vocabulary
from lineage_pipeline.workspace.opening import open_source

_OBJECTS_TRIED = 3

_SQLITE = (".db", ".sqlite", ".sqlite3")


def workspace_in(folder: Path) -> Workspace:
    if not (folder / WORKSPACE_FILE).exists():
        raise SettingsError(
            f"There is no {WORKSPACE_FILE} in {folder.absolute()}. `lineage init` writes one, "
            "and `lineage analyze PATH` scans a folder without one."
        )
    return read_workspace(folder / WORKSPACE_FILE, vocabulary())


def init_workspace(folder: Path) -> Path:
    path = folder / WORKSPACE_FILE
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(TEMPLATE)
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    return path


def add_sources(
    workspace: Workspace, locations: Sequence[str], keys: Document, url_env: str | None = None
) -> list[dict[str, Any]]:
    """Each is tried before it is written, and fails on its own. `url_env` makes the connection that `keys` names."""
    results = []
    for location in locations:
        try:
            name, error = _add(workspace, location, dict(keys), url_env), None
        except LineageError as failure:
            name, error = None, mask(str(failure))
        results.append({"location": mask(location), "name": name, "error": error})
    return results


def update_source(workspace: Workspace, name: str, keys: Document) -> None:
    """An empty value removes its key."""
    workspace.source(name)
    given = {key: None if value == "" else value for key, value in keys.items() if value is not None}
    edit_workspace(workspace.file, vocabulary(), lambda document: set_keys(document["sources"][name], given))


def remove_source(workspace: Workspace, name: str) -> None:
    workspace.source(name)
    edit_workspace(workspace.file, vocabulary(), lambda document: remove_key(document["sources"], name))


def list_sources(workspace: Workspace) -> list[dict[str, Any]]:
    def location(settings: object) -> str | None:
        return str(settings.path) if isinstance(settings, Folder) else getattr(settings, "url", None)

    return [
        {
            "name": name,
            "type": source.type,
            "location": location(source.settings),
            "branch": getattr(source.settings, "branch", None),
            "connections": source.connections,
        }
        for name, source in workspace.sources.items()
    ]


def check_access(workspace: Workspace, name: str) -> dict[str, Any]:
    """Lists the source, and reads a few of its objects. A custom source's scanner is run."""
    workspace.source(name)
    try:
        source = open_source(workspace, name)
        listing = source.list()
        problems = {path: found for path, found in listing.items() if isinstance(found, Unread) and found.code}
        if isinstance(source, CatalogSource):
            tried = source.fetch([found for found in listing.values() if isinstance(found, Listed)][:_OBJECTS_TRIED])
            problems |= {path: found for path, found in tried.items() if isinstance(found, Unread)}
        first = next(
            (
                f"{len(problems):,} objects cannot be read, such as {path}: {why.reason}"
                for path, why in problems.items()
            ),
            None,
        )
        error = first or (None if listing else "it shows no object")
        has_only_failures = {why.code for why in problems.values()} == {GapCode.SOURCE_STALE}
        if error and isinstance(source, CatalogSource) and not has_only_failures and source.needs not in error:
            error += f". The account needs {source.needs}"
    except LineageError as failure:
        listing, error = {}, str(failure)
    return {"source": name, "objects": len(listing), "error": error and mask(error)}


def branches_of(workspace: Workspace, name_or_url: str) -> list[dict[str, Any]]:
    if name_or_url in workspace.sources:
        remote = workspace.source(name_or_url).settings
    else:
        try:
            remote = GitRemote(checked_url(name_or_url))
        except ValueError as error:
            raise SettingsError(f"The remote {error}.") from None
    if not isinstance(remote, GitRemote):
        raise SettingsError(f"{name_or_url} is not a source of type git")
    default, heads = list_branches(remote)
    return [{"branch": name, "commit": commit, "default": name == default} for name, commit in sorted(heads.items())]


def _local_type(path: Path) -> str:
    return "sqlite" if path.suffix.lower() in _SQLITE and not path.is_dir() else "folder"


def _add(workspace: Workspace, location: str, keys: Document, url_env: str | None) -> str:
    is_git = is_remote(location) or location.rstrip("/").endswith(".git") or "://" in location
    kind = keys.pop("type", None) or ("git" if is_git else _local_type(workspace.file.parent / location))
    name = keys.pop("name", None) or _name_of(
        location if is_git else os.path.normpath(workspace.file.parent / location)
    )
    place = {"url": location} if kind == "git" else {"path": location} if kind in ("folder", "talend", "sqlite") else {}
    if url_env:
        keys["connection"] = keys.get("connection") or name

    def change(document: Document) -> None:
        if name in section(document, "sources"):
            raise SettingsError(f"there is a source named {name} already; give another --name")
        if url_env:
            section(section(document, "connections"), keys["connection"])["url_env"] = url_env
        set_keys(section(document["sources"], name), {"type": kind, **place, **keys})

    _try_out(edit_workspace(workspace.file, vocabulary(), change, save=False), name)
    edit_workspace(workspace.file, vocabulary(), change)
    return name


def _try_out(workspace: Workspace, name: str) -> None:
    settings = workspace.source(name).settings
    if not isinstance(settings, GitRemote):
        source = open_source(workspace, name)
        if not isinstance(settings, Folder):
            source.list()
    elif (branches := list_branches(settings)).heads and settings.branch not in (None, *branches.heads):
        raise SettingsError(f"it has no branch {settings.branch}; it has {', '.join(sorted(branches.heads)[:10])}")


def _name_of(location: str) -> str:
    last = re.split(r"[/\\:]", location.rstrip("/").removesuffix(".git").rstrip("/"))[-1]
    return re.sub(r"[^\w.-]+", "-", last).strip(".-") or "source"
