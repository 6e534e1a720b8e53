"""Reads DB2's batch programs: SQL from a DD, and the LOAD and UNLOAD utilities."""

import re

from lineage_pipeline.formats.mainframe.cobol.db2_sql import database, uncommented
from lineage_pipeline.formats.mainframe.cobol.recording import Scratch
from lineage_pipeline.formats.mainframe.jcl.datasets import Datasets
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text

_SELECT = re.compile(r"\s*([^;]*[^;\s])")
_IDLE = re.compile(r"(?:LOCK|SET|COMMIT)\b", re.IGNORECASE)
_UTILITY = re.compile(r"\b(LOAD|UNLOAD)\s(?:(?!\b(?:UN)?LOAD\s).)*", re.IGNORECASE | re.DOTALL)
_TABLE = re.compile(r"\b(?:INTO|FROM)\s+TABLE\s+([^\s(]+)", re.IGNORECASE)
_DD = re.compile(r"\b(?:INDDN|UNLDDN)[\s(]+(\w+)", re.IGNORECASE)
_PHYSICAL = re.compile(
    r"\b(?:CREATE|DROP|ALTER)\s+(?:\w+\s+){0,2}(?:TABLESPACE|STOGROUP|DATABASE)\b[^;]*|"
    r"\bSET\s+CURRENT\s[^;]*|(?<=\))\s*(?:CCSID\s+\w+\s+)?IN\s+[\w.#$@]+[^;(]*(?=;|\Z)|\bWITH(?=\s+DEFAULT\b)",
    re.IGNORECASE,
)


def run_sql(datasets: Datasets) -> None:
    text = uncommented(datasets.cards("SYSIN"))
    if text.strip():
        text = text.substituted((*found.span(), " ") for found in _PHYSICAL.finditer(text))
        SqlRunner(datasets.recorder, text.place, database(datasets.recorder)).run(text)


def unload_queries(datasets: Datasets) -> None:
    """Each statement, or each table that is named, goes to the next SYSREC."""
    text = uncommented(datasets.cards("SYSIN"))
    is_sql = re.search(r"\bSELECT\b", text, re.IGNORECASE)
    pieces = (text.part(*found.span(1)) for found in (_SELECT if is_sql else re.compile(r"(\S.*)")).finditer(text))
    for number, piece in enumerate(piece for piece in pieces if not _IDLE.match(piece)):
        sql = piece if is_sql else piece.substituted([(0, 0, "SELECT * FROM ")])
        rows = SqlRunner(datasets.recorder, piece.place, database(datasets.recorder)).run(sql, keeps_rows=True).rows
        if rows:
            datasets.copy([(piece.place, Scratch([rows]))], datasets.of(f"SYSREC{number:02}"))


def run_utility(datasets: Datasets) -> None:
    text, connection = datasets.cards("SYSIN"), database(datasets.recorder)
    for found in _UTILITY.finditer(text):
        command: Text = text.part(*found.span())
        dd_name = dd[1].upper() if (dd := _DD.search(command)) else "SYSREC"
        files = datasets.of(dd_name)
        names = (command.part(*table.span(1)) for table in _TABLE.finditer(command))
        tables = [
            (name.place, Transfers(datasets.recorder, name.place).table(name, connection=connection)) for name in names
        ]
        if not tables or dd_name not in datasets.step.dds:
            reason = f"a {found[1].upper()} by a template, a cursor or a table space is not followed"
            datasets.recorder.report(command.place, GapCode.OPERATION_UNSUPPORTED, reason)
        if found[1].upper() == "LOAD":
            datasets.copy(files, tables, "LOAD takes its fields by position")
        else:
            datasets.copy(tables, files)
