"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Refresh = Annotated[bool, typer.Option("--refresh", help="Rework everything, whatever the cache holds.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Exit with 3 if a cap or a failed worker left the scan PARTIAL.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Limit = Annotated[int, typer.Option(metavar="N", min=1, help="The most rows to show.")]
SourceName = Annotated[str, typer.Argument(metavar="SOURCE", help="A source of lineage.yaml.")]
GraphDir = Annotated[
    Path | None,
    typer.Option(
        "--graph", metavar="DIR", help="A scan's output folder. Default: that of lineage.yaml, else lineage-out."
    ),
]


def output_dir_here() -> Path:
    if not Path("lineage.yaml").exists():
        return Path("lineage-out")
    from lineage_pipeline.core.config.workspace import read_output_dir

    return read_output_dir(Path("lineage.yaml"))
