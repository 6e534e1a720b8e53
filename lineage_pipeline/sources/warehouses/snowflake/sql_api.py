"""Runs statements through Snowflake's SQL API, and tells their failures apart."""

from collections.abc import Iterator
from typing import Any

from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.sources.connector import stated
from lineage_pipeline.sources.databases.parts import QueryFailed
from lineage_pipeline.sources.http_connector import awaited

MOST_SHOWN = 10_000
_PATH = "api/v2/statements"
_FAILED = 422
# "Does not exist or not authorized", in two forms, and "insufficient privileges".
_DENIALS = ("002003", "002043", "003001")
# Of INFORMATION_SCHEMA, and of SHOW.
_TOO_LARGE = ("090030", "090153")

Row = dict[str, Any]


class StatementFailed(Refused):
    """Snowflake took a statement, and could not run it. For want of a grant, its `status` is 403."""


class TooLarge(StatementFailed, QueryFailed):
    """A statement asks about too much at once."""

    def __init__(self, message: str) -> None:
        super().__init__(message, _FAILED)


class SqlApi:
    def __init__(self, client: Client, warehouse: str | None, role: str | None) -> None:
        self._client = client
        self._session = stated(warehouse=warehouse, role=role)

    def rows(self, statement: str) -> list[list[Any]]:
        return self._run(statement)[1]

    def shown(self, what: str) -> list[Row]:
        """Past its limit, SHOW either fails or is silently cut short."""
        if len(rows := self._named_rows(f"SHOW {what}")) >= MOST_SHOWN:
            raise TooLarge(f"SHOW {what} stops at {MOST_SHOWN:,} rows, so its answer is not whole")
        return rows

    def shown_in_pages(self, what: str) -> Iterator[Row]:
        """A page starts after a name, so this is only for a list in which no two have the same."""
        start, seen = "", set()
        while start not in seen:
            seen.add(start)
            page = self._named_rows(f"SHOW {what} LIMIT {MOST_SHOWN}{start}")
            yield from page
            if len(page) < MOST_SHOWN:
                return
            start = f" FROM {literal(page[-1]['name'])}"
        raise SourceError(f"SHOW {what} gave the same page twice")

    def _named_rows(self, statement: str) -> list[Row]:
        names, rows = self._run(statement)
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _run(self, statement: str) -> tuple[list[str], list[list[Any]]]:
        try:
            done = awaited(
                self._client.post(_PATH, {"statement": statement, **self._session}),
                lambda now: "resultSetMetaData" not in now,
                lambda now: self._client.get(f"{_PATH}/{now['statementHandle']}"),
            )
        except Refused as error:
            if error.status != _FAILED:
                raise
            message = f"`{' '.join(statement.split())[:60]}` failed: {error}"
            if error.code in _TOO_LARGE:
                raise TooLarge(message) from None
            raise StatementFailed(message, 403 if error.code in _DENIALS else _FAILED) from None
        about, rows = done["resultSetMetaData"], list(done["data"])
        for number in range(1, len(about.get("partitionInfo", ()))):
            rows += self._client.get(f"{_PATH}/{done['statementHandle']}", partition=number)["data"]
        return [column["name"].lower() for column in about["rowType"]], rows


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
