"""Flags that several commands share."""

from typing import Annotated

import typer

Refresh = Annotated[bool, typer.Option("--refresh", help="Rework everything, whatever the cache holds.")]
Strict = Annotated[
    bool, typer.Option("--strict", help="Exit with 3 if a cap or a failed worker left the scan PARTIAL.")
]
