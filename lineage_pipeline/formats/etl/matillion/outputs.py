"""The components that store a transformation's rows."""

from lineage_pipeline.formats.etl.matillion.step import Step
from lineage_pipeline.formats.etl.matillion.transformations import stream_table
from lineage_pipeline.sdk.dataflow import Query, Write
from lineage_pipeline.sdk.text import Text

OUTPUTS = ("table-output", "table-update", "rewrite-table", "create-view")


def add_output(step: Step) -> str:
    """With no mapping, the table or the view is made from the input's columns."""
    settings = step.settings
    name = settings.get("targetTable", "targetTableName", "viewName")
    table = step.table(name, is_view=settings.type == "create-view")
    if settings.uses_grid:
        return step.add(Write(step.place, step.input, table, []))
    if settings.get("joinExpression") and settings.get("targetAlias"):
        source = stream_table(step, step.input)
        merge = Query(_merge(step, table.name, source), step.connection, {source: step.input})
        return step.add(Write(step.place, step.input, merge))
    rows = (row for key in ("columnMapping", "updateMapping", "insertMapping") for row in settings.rows(key))
    columns = [column.named(target.stripped('"`')) for origin, target, *_ in rows for column in step.columns([origin])]
    return step.add(Write(step.place, step.input, table, columns or None, replaces=not columns))


def _merge(step: Step, target: Text, source: Text) -> Text:
    """Its conditions are the user's SQL over both tables, so it is read as the statement that it stands for."""
    settings, sql, quoted = step.settings, step.sql, step.quoted
    alias = settings.get("sourceAlias") or sql("input")

    def value(column: Text) -> Text:
        return sql(f"{quoted(alias)}.", quoted(column))

    tests = step.listed((sql("(", test, ")") for test in settings.column("joinExpression")), " AND ")
    changes = step.listed(
        sql(quoted(name), " = ", value(origin)) for origin, name, *_ in settings.rows("updateMapping")
    )
    pieces: list[str] = ["MERGE INTO ", target, " AS ", quoted(settings.get("targetAlias"))]
    pieces += [" USING ", source, " AS ", quoted(alias), " ON ", tests]
    for test, action, *_ in settings.rows("whenMatched") or [[sql(), sql()]]:
        if action == "Delete" or changes:
            pieces += [" WHEN MATCHED", *([" AND ", test] if test else []), " THEN "]
            pieces += ["DELETE"] if action == "Delete" else ["UPDATE SET ", changes]
    if (rows := settings.rows("insertMapping")) and settings.get("includeNotMatched") != "No":
        pieces += [" WHEN NOT MATCHED THEN INSERT (", step.listed(quoted(row[1]) for row in rows)]
        pieces += [") VALUES (", step.listed(value(row[0]) for row in rows), ")"]
    return sql(*pieces)
