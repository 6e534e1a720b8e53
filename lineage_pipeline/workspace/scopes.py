"""Previews and changes a source's scope."""

import getpass
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from lineage_pipeline.core.config.editing import Document, edit_workspace, section, set_keys
from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.sweeps import ScopeChange, ScopeMode
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.stages.inventory.settings import vocabulary
from lineage_pipeline.workspace.opening import open_database, open_source


def change_scope(
    workspace: Workspace,
    name: str,
    *,
    mode: ScopeMode | None = None,
    add: Sequence[str] = (),
    remove: Sequence[str] = (),
    clear: bool = False,
    preview: bool = False,
    who: str | None = None,
) -> dict[str, Any]:
    """All of the change is made, or none. A `preview` makes none, and counts what the new scope would admit."""
    before = workspace.source(name).scope
    if missing := [pattern for pattern in remove if pattern not in before.patterns]:
        raise SettingsError(f"the scope of {name} has no pattern {missing[0]!r}, so nothing was changed")
    patterns = dict.fromkeys(
        [*(() if clear else (pattern for pattern in before.patterns if pattern not in remove)), *add]
    )

    def change(document: Document) -> None:
        scope = section(document["sources"][name], "scope")
        set_keys(scope, {"mode": (mode or before.mode).value, "patterns": list(patterns)})

    is_change = (mode or before.mode, tuple(patterns)) != (before.mode, before.patterns)
    with open_database(workspace) as database:
        after = edit_workspace(workspace.file, vocabulary(), change, save=is_change and not preview)
        scope, sweeps = after.source(name).scope, Sweeps(database)
        if is_change and not preview:
            sweeps.record(name, ScopeChange(name, who or getpass.getuser(), datetime.now(UTC), before, scope))
        admitted = _admitted(after, name, sweeps) if preview else {}
    answer = {"source": name, "mode": scope.mode, "patterns": scope.patterns, "changed": is_change and not preview}
    return answer | admitted | {"warnings": after.notices}


def scope_audit(workspace: Workspace, name: str, limit: int) -> list[ScopeChange]:
    with open_database(workspace) as database:
        return Sweeps(database).records(ScopeChange, name, limit)


def _admitted(workspace: Workspace, name: str, sweeps: Sweeps) -> dict[str, int]:
    """A container is a folder or a schema."""
    state, scope = sweeps.state(name), workspace.source(name).admission
    source = open_source(workspace, name, state.branch, state.commit)
    paths = [path for path in source.list() if not path.endswith("/")]
    admitted = [path for path in paths if scope.admits(*source.names_of(path))]
    return {
        "containers_admitted": len(set(map(source.container_of, admitted))),
        "containers": len(set(map(source.container_of, paths))),
        "objects_admitted": len(admitted),
        "objects": len(paths),
    }
