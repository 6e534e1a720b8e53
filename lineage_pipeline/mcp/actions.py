"""The MCP tools that change a workspace: its sources, scans, scopes and budgets. None can name a credential."""

import inspect
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.sweeps import ScopeMode
from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.workspace import budgets, registry, scopes
from lineage_pipeline.workspace.scanners import open_scanner
from lineage_pipeline.workspace.sweeps import sweep_control


class Actions:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def tools(self) -> list[Callable[..., Answer]]:
        return [
            self.sources,
            self.add_source,
            self.remove_source,
            self.scan,
            self.cancel_scan,
            self.scope,
            self.budget,
            self.scanner,
        ]

    @property
    def _workspace(self) -> Workspace:
        return registry.workspace_in(self._folder)

    def sources(self) -> Answer:
        """The sources, each with where its sweep stands."""
        with sweep_control(self._workspace) as control:
            return {
                "sources": [
                    source | control.status(source["name"]) for source in registry.list_sources(control.workspace)
                ]
            }

    def add_source(
        self, location: str, name: str | None = None, branch: str | None = None, dialect: str | None = None
    ) -> Answer:
        """Add a folder or a Git URL as a source, if it can be read."""
        return registry.add_sources(self._workspace, [location], {"name": name, "branch": branch, "dialect": dialect})[
            0
        ]

    def remove_source(self, name: str) -> Answer:
        """Remove a source. Its lineage goes at the next scan."""
        registry.remove_source(self._workspace, name)
        return {"removed": name}

    def scan(self, source: str | None = None) -> Answer:
        """Sweep one source or all of them, publish the graph, and give the summary."""
        # In a process of its own, since Dagster wants the main thread and our standard output is the protocol's.
        command = [sys.executable, "-P", "-m", "lineage_pipeline", "sweep", "--", *filter(None, [source])]
        done = subprocess.run(command, cwd=self._folder, stdin=subprocess.DEVNULL, capture_output=True, text=True)
        return {"exit_code": done.returncode, "summary": done.stdout, "errors": done.stderr if done.returncode else ""}

    def cancel_scan(self, source: str) -> Answer:
        """Stop a source's sweep. The next one goes on from there."""
        with sweep_control(self._workspace) as control:
            return {"cancelled": control.cancel(source)}

    def scope(
        self,
        source: str,
        mode: ScopeMode | None = None,
        add: tuple[str, ...] = (),
        remove: tuple[str, ...] = (),
        preview: bool = False,
    ) -> Answer:
        """Show, preview or change the globs that say which of a source's objects are read."""
        return scopes.change_scope(
            self._workspace, source, mode=mode, add=add, remove=remove, preview=preview, who="mcp"
        )

    def scanner(
        self,
        source: str,
        call: Literal["register", "open", "add", "touch", "remove", "end", "abort"],
        arguments: dict[str, Any] | None = None,
    ) -> Answer:
        """Make a custom source's call: register(scheme, levels, own), open(scheme), add, touch or remove(items),
        end(complete, bookmark) or abort(). An item has a `type`: node, page, link, job, edge, flow or sql."""
        with open_scanner(source, self._folder) as scanner:
            method = getattr(scanner, call)
            try:
                inspect.signature(method).bind(**arguments or {})
            except TypeError as error:
                raise SettingsError(f"{call}: {error}") from None
            return {"result": method(**arguments or {})}

    def budget(self, source: str | None = None, caps: dict[str, int | None] | None = None) -> Answer:
        """Show budgets, after setting `caps`: a source's objects, seconds or tokens, or else tokens or window_hours."""
        workspace = budgets.set_budget(self._workspace, source, dict(caps)) if caps else self._workspace
        return {"global": budgets.token_budget(workspace), "source": source and workspace.source(source).budget}
