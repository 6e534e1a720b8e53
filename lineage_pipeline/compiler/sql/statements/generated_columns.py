"""Reads columns that the engine computes: generated, computed, virtual, materialized and alias columns."""

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.columns import formula_start
from lineage_pipeline.compiler.sql.statements.queries import item_of
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, find_any, keywords
from lineage_pipeline.core.plan.columns import Generate
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import Alter, Step

_STORED = keywords("STORED PERSISTED PERSISTENT MATERIALIZED DEFAULT")
_AFTER_FORMULA = keywords(
    "STORED PERSISTED PERSISTENT VIRTUAL COMMENT CODEC TTL CONSTRAINT PRIMARY UNIQUE FOREIGN REFERENCES CHECK "
    "AFTER FIRST SETTINGS OPTIONS"
)


def formula_steps(table: Name, definition: Tokens, reading: Reading) -> list[Step]:
    """`definition` is one column's. An expression that cannot be read is a gap, and costs the table nothing else."""
    if (start := formula_start(definition, reading.family)) is None:
        return []

    def read() -> list[Step]:
        cursor = Cursor(definition, start)
        is_bare = reading.family in ("tsql", "clickhouse") or cursor.key != "("
        tokens = definition[start : find_any(definition, _AFTER_FORMULA, start + 1)] if is_bare else cursor.group()
        around = (definition[start - 1], *definition[start + len(tokens) :])
        is_always_stored = reading.family == "spark" or definition[start - 2].key == "EXPRESSION"
        is_stored = is_always_stored or any(token.key in _STORED for token in around)
        generate = Generate(reading.column_of(definition[0]), item_of(tokens, reading), is_stored)
        return [Alter(reading.line(definition[0].line), table, (generate,))]

    return reading.guarded(definition, read)
