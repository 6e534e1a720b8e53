"""Commands that ask a published graph."""

import typer


def register(app: typer.Typer) -> None:
    pass
