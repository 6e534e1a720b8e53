"""Tells which constants of a call may name tables, as in `CALL archive('orders')`. All other arguments are data."""

import re

from lineage_pipeline.core.redaction.personal import is_sensitive

_NAMING_PARAMETER = re.compile(r"tab|tbl|view|schema|owner|database|db|source|src|target|tgt|dest|object", re.I)
_HANDLES_TABLES = re.compile(
    r"tab|tbl|view|schema|partition|trunc|copy|clone|load|merge|upsert|archiv|sync|refresh|swap|backup|snapshot|purge|"
    r"stag|transfer|move|clean|clear|import|export|publish|dedup|scd",
    re.IGNORECASE,
)
_QUALIFIED = re.compile(r"\w+\.\w*_\w+|(?:dbo|public)\.\w+", re.IGNORECASE)
TABLE_NAME = re.compile(r"[A-Za-z_][\w$#]*(?:(?:-\w+)+(?=\.))?(?:\.[\w$#]*){0,3}")
NAME_QUOTES = re.compile(r'[\[\]"`]')


def suggests_a_table(routine: str, parameter: str, argument: str, *, builds_sql: bool) -> bool:
    """The `parameter` is empty where the call does not name it. The `argument` is as written."""
    if is_sensitive(parameter):
        return False
    is_told = _NAMING_PARAMETER.search(parameter) if parameter else _HANDLES_TABLES.search(routine)
    return builds_sql or bool(is_told or _QUALIFIED.fullmatch(argument.lstrip("N").strip("'")))
