"""The SQL of programs and jobs, which is read as Db2's."""

import re

from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

# A name in COBOL may hold two hyphens.
_COMMENT = re.compile(r"'[^']*'|((?<![\w-])--[^\n]*|/\*.*?\*/)", re.DOTALL)
_TABLE = re.compile(r"SQL\s+DECLARE\s+(\S+)\s+TABLE\b", re.IGNORECASE)


def database(recorder: Recorder) -> Connection:
    """Db2, unless the settings state a dialect. That of neighbouring files says nothing of a mainframe."""
    options = recorder.options
    return Connection(None if options.dialect and not options.dialect_detected else "db2")


def uncommented(sql: Text) -> Text:
    return sql.substituted((*found.span(), " ") for found in _COMMENT.finditer(sql) if found[1])


def declared_table(block: Text) -> Text | None:
    """`DECLARE t TABLE`, as DCLGEN writes it, turned into DDL."""
    found = _TABLE.match(block)
    return found and block.substituted([(0, found.start(1), "CREATE TABLE "), (found.end(1), found.end(), "")])
