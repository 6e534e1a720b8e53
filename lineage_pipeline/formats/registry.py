"""The formats that we read. A new one is a package with an `extract` function, and a line here."""

from lineage_pipeline.formats.format import Format
from lineage_pipeline.sql.detection import looks_like_sql

_SQL_SUFFIXES = (
    ".sql .ddl .dml .psql .pgsql .plpgsql .mysql .tsql .bqsql .snowsql .sparksql .hql .bteq .btq .db2 "
    ".plsql .pls .pks .pkb .pck .prc .fnc .trg .tpb .vw .viw .udf"
)

FORMATS = {
    "sql": Format("sql", _SQL_SUFFIXES, sniff=looks_like_sql, has_dialect=True),
    "csv": Format("csv_file", ".csv .tsv"),
    "dbt": Format(
        "dbt",
        ".sql .py .csv .yml .yaml .md manifest.json catalog.json",
        project_file="dbt_project.yml",
        has_dialect=True,
        uses_tree=True,
    ),
    "schema": Format("schema_file", has_dialect=True),
}
