"""Statements that only one dialect has. Each reader is asked first, and gives None for a statement that is not its."""

from collections.abc import Callable

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor
from lineage_pipeline.compiler.sql.vendors import clickhouse, db2, doris, exasol, flink, hana, informix
from lineage_pipeline.core.plan.steps import Step

VendorReader = Callable[[Cursor, Reading], list[Step] | None]

# These get one statement's tokens.
STATEMENTS: dict[str, VendorReader] = {
    "clickhouse": clickhouse.statement,
    "db2": db2.statement,
    "doris": doris.statement,
    "exasol": exasol.statement,
    "hana": hana.statement,
    "informix": informix.statement,
    "starrocks": doris.statement,
}
# These get the whole script, for what holds other statements.
BLOCKS: dict[str, VendorReader] = {
    "db2": db2.block,
    "doris": doris.block,
    "flink": flink.block,
    "hana": hana.block,
    "informix": informix.block,
    "starrocks": doris.block,
}
