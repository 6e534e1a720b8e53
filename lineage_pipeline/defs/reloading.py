"""Reloads Dagster's definitions when what they are built from has changed: settings, or the discovered tables."""

import hashlib
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import httpx

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.defs.discovered import graph_file
from lineage_pipeline.defs.location import load_workspace

_LOOK_EVERY_S = 5
_RELOAD = "mutation($name: String!) { reloadRepositoryLocation(repositoryLocationName: $name) { __typename } }"


class Reloader:
    def __init__(self, reload: Callable[[], None]) -> None:
        self._reload = reload
        self._loaded = _inputs()

    def look(self) -> None:
        """Settings with a mistake are not loaded, since they would take all definitions out of the UI."""
        with suppress(LineageError, OSError, httpx.HTTPError):
            if (inputs := _inputs()) != self._loaded:
                self._reload()
                self._loaded = inputs

    @contextmanager
    def watching(self) -> Iterator[None]:
        ended = threading.Event()

        def watch() -> None:
            while not ended.wait(_LOOK_EVERY_S):
                self.look()

        threading.Thread(target=watch, daemon=True).start()
        try:
            yield
        finally:
            ended.set()


def reload_location(ui_address: str, location: str) -> None:
    """What the button Reload definitions does. Runs in flight go on."""
    request = {"query": _RELOAD, "variables": {"name": location}}
    httpx.post(f"{ui_address}/graphql", json=request, timeout=600, trust_env=False).raise_for_status()


def _inputs() -> tuple[object, ...]:
    workspace = load_workspace()
    graph = graph_file(workspace)
    tables = _digest(graph, graph.stat().st_mtime_ns) if graph else None
    return workspace.cron, workspace.timezone, workspace.report_url, workspace.webhook, tables


@lru_cache(maxsize=1)
def _digest(file: Path, modified_at: int) -> str:
    """A publish that changes nothing writes the same bytes."""
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
