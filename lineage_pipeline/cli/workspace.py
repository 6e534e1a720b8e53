"""The commands that make a `lineage.yaml` in this folder, and run Dagster on it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from lineage_pipeline.cli.flags import Refresh, Strict
from lineage_pipeline.cli.terminal import say, showing_progress

if TYPE_CHECKING:
    from lineage_pipeline.core.config.workspace import Workspace


def init() -> None:
    """Write a lineage.yaml in this folder."""
    from lineage_pipeline.workspace.registry import init_workspace

    say(f"Wrote {init_workspace(Path())}. Next: `lineage source add PATH_OR_URL`, then `lineage sweep`.")


def sweep(
    sources: Annotated[
        list[str] | None,
        Argument(metavar="[SOURCE]...", help="The sources to scan; the others keep their last facts. Default: all."),
    ] = None,
    refresh: Refresh = False,
    confirm_deletion: Annotated[
        bool, Option("--confirm-deletion", help="Retire what has vanished from a source, however much that is.")
    ] = False,
    strict: Strict = False,
) -> int:
    """Scan the sources of lineage.yaml through Dagster."""
    workspace = workspace_here()
    with showing_progress() as progress:
        from lineage_pipeline.cli.summary import conclude
        from lineage_pipeline.defs.sweep import sweep_workspace
        from lineage_pipeline.stages.driver.publish import Conclusion

        scan, reported, options, outcomes = sweep_workspace(
            workspace, sources or [], progress, refresh=refresh, confirm_deletion=confirm_deletion
        )
    conclusion = Conclusion.of(scan.generation, reported, scan.run, scan.notices)
    return conclude(conclusion, options, outcomes, strict=strict)


def ui(
    port: Annotated[int, Option(metavar="N", min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
    report_port: Annotated[
        int | None, Option(metavar="N", min=1, max=65535, help="The report's port. Default: the one after --port.")
    ] = None,
) -> None:
    """Open Dagster's web UI for lineage.yaml, on this machine only, with its schedule and sensors."""
    workspace = workspace_here()
    from lineage_pipeline.defs.ui import serve_ui

    def announce(dagster: str, report: str) -> None:
        say(f"Starting Dagster at {dagster} (Ctrl-C stops it)")
        say(f"The report is at {report}")

    serve_ui(workspace, port, report_port, announce)


def workspace_here() -> "Workspace":
    from lineage_pipeline.workspace.registry import workspace_in

    return workspace_in(Path())
