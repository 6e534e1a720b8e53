"""Reads CREATE statements for everything but routines."""

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import option, pass_existence
from lineage_pipeline.compiler.sql.statements.foreign_tables import create_server, external_schema
from lineage_pipeline.compiler.sql.statements.semantic_views import create_semantic_view
from lineage_pipeline.compiler.sql.statements.tables import create_table, everything_in
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Unreadable, find, keywords
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.plan.steps import Define, Redirect, Step

ROUTINES = frozenset({"FUNCTION", "PROCEDURE", "PROC", "MACRO", "TRIGGER", "PACKAGE", "TASK", "PIPE", "EVENT", "RULE"})
# These move data in ways that we do not follow.
_UNSUPPORTED = keywords("MODEL SUBSCRIPTION DICTIONARY ALERT FLOW SINK SOURCE SERVICE FORECAST ANOMALY_DETECTION")
_WITHOUT_LINEAGE = keywords(
    "INDEX SCHEMA DATABASE CATALOG SEQUENCE TYPE DOMAIN ROLE USER LOGIN GROUP EXTENSION SERVER POLICY AGGREGATE "
    "OPERATOR CAST STATISTICS TABLESPACE WAREHOUSE FORMAT INTEGRATION CREDENTIAL KEY CERTIFICATE SECRET LANGUAGE "
    "COLLATION PUBLICATION DIRECTORY CONTEXT PROFILE TAG SHARE VOLUME MONITOR WRAPPER CONFIGURATION ASSEMBLY SCHEME "
    "LOG POOL REPOSITORY STREAMLIT NOTEBOOK APPLICATION CONNECTION"
)
_OBJECTS = ROUTINES | _UNSUPPORTED | _WITHOUT_LINEAGE | {"TABLE", "VIEW", "SYNONYM", "STAGE", "STREAM"}
_MOST_MODIFIER_TOKENS = 24
_AFTER_THE_KIND = (";", "AS", "SELECT")


def created_object(cursor: Cursor) -> tuple[str, frozenset[str]]:
    """Pass `CREATE OR REPLACE TEMPORARY TABLE`; give the kind of object, and the words before it."""
    start = cursor.at
    while (
        cursor.token.kind is not Kind.BATCH
        and cursor.key not in _AFTER_THE_KIND
        and cursor.at < start + _MOST_MODIFIER_TOKENS
    ):
        before, key = cursor.peek(-1).key, cursor.take().key
        if key not in _OBJECTS and key != "PARTITION":
            continue
        # In TABLE FUNCTION, EVENT TRIGGER and the like, the second word counts.
        is_modifier = (key, cursor.key) in (("TABLE", "FUNCTION"), ("EVENT", "TRIGGER"), ("AGGREGATE", "FUNCTION"))
        if (key, cursor.key) == ("PARTITION", "FUNCTION"):
            return "SCHEME", frozenset()
        if key in _OBJECTS and before != "=" and not is_modifier:
            kind = "LOG" if key == "VIEW" and cursor.sees("LOG", "ON") else key
            return kind, frozenset(token.key for token in cursor.tokens[start : cursor.at - 1])
    return "", frozenset()


def create(cursor: Cursor, reading: Reading) -> list[Step]:
    line = reading.line(cursor.token.line)
    kind, modifiers = created_object(cursor)
    if kind == "VIEW" and "SEMANTIC" in modifiers:
        return create_semantic_view(cursor, reading)
    if kind in ("TABLE", "VIEW"):
        return create_table(cursor, reading, DatasetKind(kind.lower()), modifiers)
    if kind in ("SYNONYM", "STAGE", "STREAM"):
        return _stand_in(kind, cursor, reading, line)
    if kind == "SERVER":
        return create_server(cursor, reading)
    if kind == "SCHEMA" and "EXTERNAL" in modifiers:
        return external_schema(cursor, reading)
    if kind == "SCHEMA" and find(cursor.tokens, "CREATE", start=cursor.at) is not None:
        return reading.not_followed(cursor.tokens[0].line, "what stands within this CREATE SCHEMA")
    if kind in _UNSUPPORTED or (kind in ("SCHEMA", "DATABASE") and find(cursor.tokens, "CLONE") is not None):
        if kind != "SOURCE" or "DATA" not in modifiers:
            reading.not_followed(cursor.tokens[0].line, f"this CREATE {kind}")
    elif kind not in _WITHOUT_LINEAGE:
        raise Unreadable("it creates an object of an unknown kind")
    elif kind != "POLICY" and {"SELECT", "FROM"} <= {token.key for token in cursor.tokens}:  # A policy only filters.
        reading.not_followed(cursor.tokens[0].line, "the query in this CREATE")
    return []


def _stand_in(kind: str, cursor: Cursor, reading: Reading, line: int) -> list[Step]:
    pass_existence(cursor)
    name = reading.new_name(cursor)
    if kind == "STAGE":
        return [Redirect(line, name, reading.location(url, line)) for url in option(cursor.rest(), reading, "URL")]
    cursor.until("FOR", "ON")
    cursor.take()
    if kind == "SYNONYM":
        return [Redirect(line, name, reading.name(cursor))]
    cursor.accept_any("EXTERNAL", "DYNAMIC")
    cursor.accept_any("TABLE", "VIEW", "STAGE")
    return [Define(line, name, DatasetKind.VIEW, rows=everything_in(reading.name(cursor)))]
