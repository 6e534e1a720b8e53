"""`lineage sweep` and `lineage ui`: the commands that run Dagster on the `lineage.yaml` in this folder."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lineage_pipeline.cli.flags import Refresh, Strict
from lineage_pipeline.cli.terminal import say, showing_progress
from lineage_pipeline.model.errors import SettingsError

if TYPE_CHECKING:
    from lineage_pipeline.config.workspace import Workspace


def sweep(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="The sources to scan; the others keep their last facts. Default: all."),
    ] = None,
    refresh: Refresh = False,
    strict: Strict = False,
) -> int:
    """Scan the sources of lineage.yaml through Dagster."""
    workspace = _workspace_here()
    with showing_progress() as progress:
        from lineage_pipeline.cli.summary import conclude
        from lineage_pipeline.defs.sweep import sweep_workspace

        scan, reported, options = sweep_workspace(workspace, sources or [], progress, refresh=refresh)
    return conclude(scan, reported, options, strict=strict)


def ui(port: Annotated[int, Option(metavar="N", min=1, max=65535, help="The port on 127.0.0.1.")] = 3000) -> None:
    """Open Dagster's web UI for lineage.yaml, on this machine only."""
    workspace = _workspace_here()
    from lineage_pipeline.defs.ui import serve_ui

    serve_ui(workspace, port, announce=lambda url: say(f"Starting Dagster at {url} (Ctrl-C stops it)"))


def _workspace_here() -> "Workspace":
    from lineage_pipeline.config.workspace import WORKSPACE_FILE, read_workspace
    from lineage_pipeline.stages.settings import vocabulary

    if not Path(WORKSPACE_FILE).exists():
        raise SettingsError(
            f"There is no {WORKSPACE_FILE} in {Path.cwd()}. To scan a folder without one, run `lineage analyze PATH`.\n"
            "The smallest one is:  sources: {etl: {type: folder, path: ../etl}}"
        )
    return read_workspace(Path(WORKSPACE_FILE), vocabulary())
