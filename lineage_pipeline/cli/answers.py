"""Prints the answer of a query, as JSON or as text and tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import typer

from lineage_pipeline.cli.terminal import printable, say
from lineage_pipeline.cli.text.layout import aligned, say_wrapped


def show(answer: object, *, as_json: bool, columns: Sequence[str] = ()) -> None:
    """`columns` are those of its tables that a reader needs; JSON has them all."""
    plain = msgspec.to_builtins(answer)
    if as_json:
        typer.echo(_json(plain))
    elif isinstance(plain, Mapping):
        _record(plain, columns)
    else:
        table(plain, columns)


def table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = (), indent: str = "") -> None:
    if not rows:
        say(f"{indent}(none)")
        return
    columns = [column for column in columns if column in rows[0]] or list(rows[0])
    lines = [columns, *([printable(_cell(row[column])) for column in columns] for row in rows)]
    for line in aligned(lines, len(indent)):
        say(indent + line)


def _json(plain: object) -> str:
    import json  # Unlike msgspec, it can escape all that a terminal would act on.

    return msgspec.json.format(json.dumps(plain), indent=2)  # The library's own indenting is many times slower.


def _record(record: Mapping[str, Any], columns: Sequence[str], indent: str = "") -> None:
    width = max(map(len, record), default=0)
    for key, value in record.items():
        if isinstance(value, list | tuple) and value and isinstance(value[0], Mapping):
            say(f"{indent}{key}")
            table(value, columns, indent + "  ")
        elif isinstance(value, Mapping) and len(value) > 4:
            say(f"{indent}{key}")
            _record(value, columns, indent + "  ")
        else:
            say_wrapped(f"{key:<{width}}  {_cell(value)}", len(indent), hanging=width + 2)


def _cell(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {_cell(part)}" for key, part in value.items() if part not in (None, (), [])) or "-"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value)) or "-"
    return "-" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)
