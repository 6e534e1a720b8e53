"""Maps the components of a transformation pipeline to the SDK's. Each mapper returns the stream of its rows."""

import re
from collections.abc import Callable, Iterable

from lineage_pipeline.formats.etl.matillion.step import Step
from lineage_pipeline.sdk.dataflow import Aggregate, Derive, Filter, Join, Opaque, Query, Read, Union
from lineage_pipeline.sdk.expressions import AGGREGATE, CONDITION, VALUE, WINDOW
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.text import Text

_EMBEDDED = re.compile(r"\$T\{([^{}]*)\}")
_YES = ("Yes", "True")


def stream_table(step: Step, stream: str) -> Text:
    """What SQL calls a stream."""
    return step.quoted(step.sql("rows of " + re.sub(r"[^\w -]", "_", stream)))


def _made(step: Step, name: Text, shown: str, *origins: Text, role: Role = VALUE) -> Formula:
    """A column that the component makes with no code of the user's. It is cited where it is named."""
    return computed(Text(shown, name.place), (role, step.columns(origins)), name=step.column_name(name))


def _copied(step: Step, origin: Text, name: Text, stream: str = "") -> Formula:
    return next(iter(step.columns([origin], stream)), Formula()).named(step.column_name(name))


def _derive(step: Step, columns: list[Formula], *, keeps_input: bool = True) -> str:
    """`keeps_input` is the default of the switch that lets the input's columns pass."""
    switch = step.settings.get("includeInputColumns", "includeInputColumn")
    return step.add(Derive(step.place, step.input, columns, switch in _YES if switch else keeps_input))


def _table_input(step: Step) -> str:
    table = step.settings.get("targetTable", "tableName", "pattern")
    names = list(map(step.column_name, step.settings.column("columnNames", "columns")))
    return step.add(Read(step.place, step.table(table.sub(re.compile("%"), lambda _: "*")), names))


def _sql(step: Step) -> str:
    """`$T{name}` stands for the rows of that component."""
    sql = step.settings.get("query", "sqlQuery")
    streams = {stream_table(step, name): name for name in _EMBEDDED.findall(sql)}
    sql = sql.sub(_EMBEDDED, lambda found: str(stream_table(step, found[1])))
    return step.add(Read(step.place, Query(sql, step.connection, streams)))


def _constants(step: Step) -> str:
    names = step.settings.column("columns", "outputColumn")
    return step.add(Derive(step.place, "", [Formula(name=step.column_name(name)) for name in names]))


def _distinct(step: Step) -> str:
    columns = step.columns(step.settings.column("columns"))
    return step.add(Derive(step.place, step.input, columns, keeps_input=not columns))


def _aggregate(step: Step) -> str:
    """An output is named after its function and its column."""
    keys, results = step.columns(step.settings.column("groupings")), []
    for column, function, *_ in step.settings.rows("aggregations"):
        if function:
            name = Text(f"{function.lower().replace(' ', '_')}_{column}", column.place)
            results.append(_made(step, name, f"{function.upper()}({column})", column, role=AGGREGATE))
    return step.add(Aggregate(step.place, step.input, keys, [*keys, *results]))


def _join(step: Step) -> str:
    """Its conditions are SQL, and its outputs `alias.column`."""
    settings = step.settings
    sides = [(settings.get("mainTable"), settings.get("mainTableAlias")), *(row[:2] for row in settings.rows("joins"))]
    streams = [str(stream) for stream, _ in sides]
    if not set(streams) <= set(settings.sources):
        return step.add(Opaque(step.place, settings.sources, settings.type))
    aliases = {str(alias): str(stream) for stream, alias in sides}
    rows = step.add(
        Join(step.place, streams, list(map(step.expression, settings.column("joinExpressions"))), (), aliases)
    )
    columns = []
    for origin, name, *_ in settings.rows("columnMappings", "outputColumns"):
        alias = origin.partition(".")[0]
        stream = next((stream for known, stream in aliases.items() if known.lower() == alias.lower()), "")
        columns.append(_copied(step, origin.part(len(alias) + 1) if stream else origin, name, stream))
    return step.add(Derive(step.place, rows, columns, keeps_input=not columns))


def _calculated(step: Step, outputs: Iterable[tuple[Text, Text]]) -> str:
    """Each output is SQL and a name. It may use those before it, so one that could starts a new `Derive`."""
    rows, batch, names = step.input, list[Formula](), []
    for code, name in outputs:
        if any(earlier.name.lower() in f"{code} {name}".lower() for earlier in batch):
            rows, batch = step.add(Derive(step.place, rows, batch, keeps_input=True)), []
        batch.append(step.expression(code).named(step.column_name(name)))
        names.append(name)
    rows = step.add(Derive(step.place, rows, batch, keeps_input=True))
    keeps_input = step.settings.get("includeInputColumns") != "No"
    return rows if keeps_input else step.add(Derive(step.place, rows, step.columns(names)))


def _calculator(step: Step) -> str:
    return _calculated(step, ((code, name) for code, name, *_ in step.settings.rows("calculations")))


def _window(step: Step) -> str:
    """A row is the function, its column and its offset where it takes them, and the output."""
    keys = [*step.settings.column("partitionData"), *step.settings.column("orderingWithinPartitions")]
    over = [") OVER (ORDER BY ", step.listed(map(step.quoted, keys)), ")"] if keys else [") OVER ()"]
    outputs = []
    for function, *cells in (filter(None, row) for row in step.settings.rows("functions") if row[0]):
        argument = step.quoted(cells[0]) if cells[1:] else ""
        code = step.sql(function.changed(function.replace(" ", "_")), "(", argument, *over)
        outputs.append((code, cells[-1] if cells else function))
    return _calculated(step, outputs)


def _convert(step: Step) -> str:
    rows = step.settings.rows("conversions")
    return _derive(step, [_made(step, name, f"CAST({name} AS {kind})", name) for name, kind, *_ in rows])


def _rename(step: Step) -> str:
    rows = step.settings.rows("columnMapping")
    return _derive(step, [_copied(step, old, new) for old, new, *_ in rows], keeps_input=False)


def _first_last(step: Step) -> str:
    settings = step.settings
    keys, order = step.columns(settings.column("groupingColumns")), settings.column("orderingWithinPartitions")
    picked = [
        computed(
            Text(f"{end}({name})", name.place),
            (AGGREGATE, step.columns([name])),
            (WINDOW, step.columns(order)),
            name=step.column_name(name),
        )
        for name, end, *_ in settings.rows("firstLastColumns")
    ]
    return step.add(Aggregate(step.place, step.input, keys, [*keys, *picked]))


def _map_values(step: Step) -> str:
    """A row is a column, a qualifier, a comparison, a value and the result."""
    rows = step.settings.rows("valueMap")
    shown = "; ".join(f"{_comparison(row)} THEN {str(row[4])!r}" if row[4:] else _comparison(row) for row in rows)
    name = step.settings.get("columnName", "outputColumn")
    return _derive(step, [_made(step, name, shown, *(row[0] for row in rows), role=CONDITION)])


def _comparison(row: list[Text]) -> str:
    """Its value is shown in quotes, so that it is withheld as any other literal would be."""
    return " ".join([*row[:3], repr(str(row[3]))])


def _filter(step: Step) -> str:
    rows = step.settings.rows("filterConditions")
    conditions = [computed(Text(_comparison(row), row[0].place), (VALUE, step.columns(row[:1]))) for row in rows]
    return step.add(Filter(step.place, step.input, conditions))


def _split(step: Step) -> str:
    field, rows = step.settings.get("inputColumn"), step.settings.rows("outputColumns")
    parts = [_made(step, name, f"part {position} of {field}", field) for position, name, *_ in rows]
    stays = step.settings.get("includeInputColumn") in _YES or field in (row[1] for row in rows)
    return step.add(
        Derive(step.place, step.input, parts, keeps_input=True, drops=[] if stays else [step.column_name(field)])
    )


def _flatten(step: Step) -> str:
    """A property is taken from a column, or from an array that was flattened out of one."""
    origins: dict[Text, Text] = {}
    for origin, _, alias, *_ in step.settings.rows("columnFlattens"):
        origins[alias] = origins.get(origin, origin)
    columns = [
        _made(step, alias or key, f"{origin}:{key}", origins.get(origin, origin))
        for origin, key, _, alias, *_ in step.settings.rows("columnMapping")
    ]
    return _derive(step, columns)


def _extract_nested(step: Step) -> str:
    columns = [
        _made(step, alias or key, f"{origin}:{key}", origin)
        for key, _, _, _, origin, alias, _, is_included, *_ in (row for row in step.settings.rows("columns") if row[7:])
        if is_included == "true"
    ]
    return _derive(step, columns)


def _transpose(step: Step) -> str:
    """A row of the mapping is a label, and the input of each output column."""
    settings, rows = step.settings, step.settings.rows("columnToRowMapping")
    values = [
        _made(step, name, "transposed", *(row[position] for row in rows if position < len(row)))
        for position, name in enumerate(settings.column("outputColumns"), 1)
    ]
    label = _made(step, settings.get("rowLabelName"), "")
    return _derive(step, [*step.columns(settings.column("ordinaryColumns")), label, *values], keeps_input=False)


def _detect_changes(step: Step) -> str:
    """An output is `master_column`, `compare_column`, or a key of both."""
    settings, streams = step.settings, step.led_by(step.settings.get("masterTable")) or [""]
    sides = {"master": streams[0], "compare": streams[-1]}

    def of_both(*names: Text) -> list[Formula]:
        return [column for stream in sides.values() for column in step.columns(names, stream)]

    keys, columns = settings.column("matchKeys"), []
    for origin, name, *_ in settings.rows("outputColumnMapping"):
        side = origin.partition("_")[0]
        found = step.columns([origin.part(len(side) + 1)], sides[side]) if side in sides else of_both(origin)
        columns.append(computed("", (Role.IDENTITY, found), name=step.column_name(name)))
    indicator, compared = settings.get("indicatorColumn"), of_both(*keys, *settings.column("compareColumns"))
    columns.append(
        computed(Text("the kind of change", indicator.place), (CONDITION, compared), name=step.column_name(indicator))
    )
    matches = [computed(Text(f"matched by {key}", key.place), (VALUE, of_both(key))) for key in keys]
    return step.add(Derive(step.place, step.add(Join(step.place, streams[:1], matches, streams[1:])), columns))


def _unite(step: Step) -> str:
    streams = step.led_by(step.settings.get("primaryTable"))
    return step.add(Union(step.place, streams, subtracts=step.settings.type == "except"))


TRANSFORMATIONS: dict[str, Callable[[Step], str]] = {
    **dict.fromkeys(("table-input", "multi-table-input"), _table_input),
    "sql": _sql,
    **dict.fromkeys(("fixed-flow", "generate-sequence"), _constants),
    "distinct": _distinct,
    "aggregate": _aggregate,
    "join": _join,
    "calculator": _calculator,
    **dict.fromkeys(("window-calculation", "rank", "lead-lag"), _window),
    "convert-type": _convert,
    "rename": _rename,
    "first-last": _first_last,
    "map-values": _map_values,
    "filter": _filter,
    "split-field": _split,
    "flatten-variant": _flatten,
    "extract-nested-data": _extract_nested,
    "transpose-columns": _transpose,
    "detect-changes": _detect_changes,
    **dict.fromkeys(("unite", "intersect", "except", "replicate"), _unite),
}
