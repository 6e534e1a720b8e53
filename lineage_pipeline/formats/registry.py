"""The formats that we read. A new one is a package with an `extract` function, and a line here."""

import pkgutil
from collections.abc import Callable
from typing import NamedTuple

from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.plan.facts import FileFacts
from lineage_pipeline.sql.detection import looks_like_sql


class Format(NamedTuple):
    """`sniff` is shown the start of files whose name says nothing. With neither it nor suffixes, a setting chooses."""

    package: str
    suffixes: str = ""
    sniff: Callable[[str], bool] | None = None
    has_dialect: bool = False

    def extract(self, text: str, options: ReadOptions) -> FileFacts:
        # Imported on first use, so that a scan loads only the parsers that it needs.
        facts: FileFacts = pkgutil.resolve_name(f"lineage_pipeline.formats.{self.package}:extract")(text, options)
        return facts


_SQL_SUFFIXES = (
    ".sql .ddl .dml .psql .pgsql .plpgsql .mysql .tsql .bqsql .snowsql .sparksql .hql .bteq .btq .db2 "
    ".plsql .pls .pks .pkb .pck .prc .fnc .trg .tpb .vw .viw .udf"
)

FORMATS = {
    "sql": Format("sql", _SQL_SUFFIXES, sniff=looks_like_sql, has_dialect=True),
    "csv": Format("csv_file", ".csv .tsv"),
    "schema": Format("schema_file", has_dialect=True),
}
