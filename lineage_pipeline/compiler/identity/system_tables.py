"""The engines' own tables, which every schema reaches by a bare name."""

import re

_ORACLE_DICTIONARY = re.compile(
    r"G?V\$\w+|DBA_\w+|(?:ALL|USER)_(?:TABLES|VIEWS|MVIEWS|OBJECTS|INDEXES|CONSTRAINTS|SEQUENCES|SYNONYMS|TRIGGERS|"
    r"PROCEDURES|ARGUMENTS|DEPENDENCIES|ERRORS|SOURCE|SEGMENTS|LOBS|DB_LINKS|DIRECTORIES|QUEUES|SCHEDULER_\w+|"
    r"(?:TAB|COL|IND|CONS|PART)_(?:COLUMNS|COLS|COMMENTS|PRIVS|(?:SUB)?PARTITIONS|STATISTICS|TABLES))"
)


def system_schema(family: str, table: str) -> str | None:
    """`user_tables` in a package of `APP` is not `APP.USER_TABLES`."""
    if family == "postgres" and table.startswith("pg_"):
        return "pg_catalog"
    return "SYS" if family == "oracle" and _ORACLE_DICTIONARY.fullmatch(table) else None
