"""Declares the formats whose files are SQL, or hold little else."""

import re

from lineage_pipeline.sdk.manifest import ContentTest, Format
from lineage_pipeline.sdk.sql.detection import looks_like_sql

_SQL_SUFFIXES = (
    ".sql", ".ddl", ".dml", ".psql", ".pgsql", ".plpgsql", ".mysql", ".tsql", ".bqsql", ".snowsql", ".sparksql", ".hql",
    ".hdbprocedure", ".hdbfunction", ".hdbtablefunction", ".hdbview", ".hdbtable", ".hdbtrigger",
    ".bteq", ".btq", ".db2", ".plsql", ".pls", ".pks", ".pkb", ".pck", ".prc", ".fnc", ".trg", ".tpb", ".vw", ".viw",
    ".udf", ".mvw", ".bdy",
)  # fmt: skip

_NEEDS_OTHER_FILES = re.compile(r"""\{%[-+]?\s*(?:include|import|from)\s+['"]|\$[({]\w""")
_PLACE_TO_FILL = re.compile(
    r"""[{@&:][\s."]*+\w*?(?i:schema|database|dataset|catalog|project|owner|db)\w*+[\s}"]*+\."""
)
_PIPELINE_VIEW = re.compile(r"(?i:live\s+view|(?:temporary|private)\s+(?:live|streaming|materialized))\s")
_NOTEBOOK = re.compile(r"-- [\w ]+ notebook source|^-- COMMAND -{10}", re.MULTILINE)


def _is_composed(head: str) -> bool:
    """In a notebook, `${name}` is a widget, and in an export of APEX it is JavaScript."""
    needs_others = any(pattern.search(head) for pattern in (_NEEDS_OTHER_FILES, _PLACE_TO_FILL, _PIPELINE_VIEW))
    return needs_others and not _NOTEBOOK.search(head) and "\nwwv_flow_" not in head


FORMATS = (
    Format(
        name="sql",
        read="lineage_pipeline.formats.sql.scripts:read",
        precision=0.92,
        suffixes=_SQL_SUFFIXES,
        content=ContentTest(looks_like_sql, unknown_names=True),
        read_called="lineage_pipeline.formats.sql.scripts:follow",
        uses_tree=False,
        has_outline=True,
    ),
    Format(
        name="sql_template",
        read="lineage_pipeline.formats.sql.scripts:read_composed",
        precision=0.92,
        content=ContentTest(_is_composed, refines=("sql",)),
        read_called="lineage_pipeline.formats.sql.scripts:follow",
        has_outline=True,
    ),
    Format(
        name="apex",
        read="lineage_pipeline.formats.sql.apex:read",
        content=ContentTest(r"^wwv_flow_(?:api|imp)\.(?:import|component)_begin ?\(", refines=("sql",)),
    ),
    Format(
        name="mybatis",
        read="lineage_pipeline.formats.sql.mybatis:read",
        precision=1.0,
        content=ContentTest(r"<(?:mapper|sqlMap)\s+namespace\s*=", suffixes=(".xml",)),
    ),
    Format(
        name="liquibase",
        read="lineage_pipeline.formats.sql.liquibase:read",
        content=ContentTest(
            r'<databaseChangeLog\b|^[ \t{]*"?databaseChangeLog"?\s*:', suffixes=(".xml", ".yaml", ".yml", ".json")
        ),
    ),
    Format(
        name="sql_loader",
        read="lineage_pipeline.formats.sql.sql_loader:read",
        content=ContentTest(r"(?i)^\s*(?:unrecoverable\s+)?load\b(?s:.*)\binto\s+table\s", suffixes=(".ctl",)),
        read_embedded="lineage_pipeline.formats.sql.sql_loader:run_embedded",
        read_called="lineage_pipeline.formats.sql.sql_loader:follow",
    ),
    Format(
        name="log",
        read="lineage_pipeline.formats.sql.log:read",
        precision=0.9,
        suffixes=(".log",),
        path_pattern=r"\.log\.[\d-]+$",
    ),
    # It gets the settings files that no format takes, if a search finds SQL in them.
    Format(
        name="embedded_sql",
        read="lineage_pipeline.formats.sql.in_settings:read",
        read_embedded="lineage_pipeline.formats.sql.in_settings:read_remaining",
    ),
)
