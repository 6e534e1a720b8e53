"""Steps that read or write tables. In a key or a value, `name`, `field` and `rename` differ in meaning by step."""

from collections.abc import Sequence
from functools import partial

from lineage_pipeline.formats.etl.kettle.code import unknown_fields
from lineage_pipeline.formats.etl.kettle.step import Step
from lineage_pipeline.sdk.dataflow import Action, Filter, Join, Query, Read, Table, Write, input_column
from lineage_pipeline.sdk.datasets.queries import SqlRunner, code_text
from lineage_pipeline.sdk.expressions import VALUE
from lineage_pipeline.sdk.frames.formulas import Formula, computed
from lineage_pipeline.sdk.text import Text

_Pairs = Sequence[tuple[Text, Text]]


def table_input(step: Step) -> str:
    sql = step.get("sql")
    if path := step.filled("sql_from_file"):
        sql = code_text(step.recorder, path, step.place) or step.recorder.hole("sql", path.place)
    rows = step.add(Read(step.place, Query(step.environment.filled(sql), step.connection)))
    return step.add(Join(step.place, [rows], lookups=[step.input])) if step.input else rows  # It fills each `?`.


def database_join(step: Step) -> str:
    rows = step.add(Read(step.place, Query(step.filled("sql"), step.connection)))
    keys = step.columns("parameter/field/name", stream=step.input)
    return step.add(Join(step.place, [step.input, rows], keys, suffix="_1"))


def execute_sql(step: Step) -> str:
    step.add(Action(step.place, partial(SqlRunner(step.recorder, step.place, step.connection).run, step.filled("sql"))))
    return step.input


def call_procedure(step: Step) -> str:
    """Fields are its arguments, by position. What it gives back is not followed."""
    name, arguments = step.filled("procedure"), step.pairs("lookup/arg", "name", "direction")
    binds = [
        (Formula() if direction == "OUT" else input_column(field)).named(f"argument{position}")
        for position, (field, direction) in enumerate(arguments)
    ]
    listed = ", ".join(f":{bind.name}" for bind in binds)
    before, after = ("EXEC ", f" {listed}") if step.connection.dialect == "tsql" else ("CALL ", f"({listed})")
    call = name.substituted([(0, 0, before), (len(name), len(name), after)])
    rows = step.add(Write(step.place, step.input, Query(call, step.connection), binds))
    returned = [*step.values("result/name"), *(field for field, direction in arguments if "OUT" in direction)]
    return unknown_fields(step, returned) if returned else rows


def table_output(step: Step) -> str:
    pairs = step.pairs("fields/field", "column_name", "stream_name") if step.get("specify_fields") != "N" else []
    return step.add(Write(step.place, step.input, _table(step), _stored(pairs) or None))


def bulk_load(step: Step) -> str:
    """Here `stream_name` is the table's column."""
    pairs = step.pairs("mapping", "stream_name", "field_name")
    return step.add(Write(step.place, step.input, _table(step), _stored(pairs) or None))


def change_by_keys(step: Step) -> str:
    """An insert or update, an update or a delete."""
    table = _table(step, unused=step.values("lookup/key/field"))
    matched = step.add(Filter(step.place, step.input, step.columns("lookup/key/name", "lookup/key/name2")))
    step.add(Write(step.place, matched, table, _stored(step.pairs("lookup/value", "name", "rename"))))
    return step.input


def database_lookup(step: Step) -> str:
    keys, values = step.pairs("lookup/key", "field", "name"), step.pairs("lookup/value", "name", "rename")
    return _look_up_in_table(step, keys, values)


def stream_lookup(step: Step) -> str:
    return _look_up_in_stream(step, step.pairs("lookup/key", "field", "name"))


def fuzzy_match(step: Step) -> str:
    """It also gives the value that matched, and how closely."""
    column, field = step.get("lookupfield"), step.get("mainstreamfield")
    rows = _look_up_in_stream(step, [(column, field)], [(column, name) for name in step.values("outputmatchfield")])
    compared = [input_column(field), input_column(column, step.stream(step.get("from")))]
    return step.extend(rows, [computed(name, (VALUE, compared), name=name) for name in step.values("outputvaluefield")])


def dimension(step: Step) -> str:
    """It gives the technical key. It also stores its keys and fields, or else gives the fields too."""
    keys, fields = step.pairs("fields/key", "lookup", "name"), step.pairs("fields/field", "lookup", "name")
    returned = step.pairs("fields/return", "name", "rename")
    if step.kind == "DimensionLookup" and not step.is_on("update"):
        return _look_up_in_table(step, keys, [*returned, *fields])
    # A field with no name in the stream is a date or a flag that the step fills itself.
    stored = [(column, field) for column, field in (*keys, *fields) if field.place != column.place]
    dates = [(column, field) for column in step.values("fields/date/from") for field in step.values("fields/date/name")]
    step.add(Write(step.place, step.input, _table(step), _stored([*stored, *dates])))
    return step.extend(
        _look_up_in_table(step, keys, returned), [], [field for _, field in keys if step.is_on("replace")]
    )


def _table(step: Step, unused: Sequence[Text] = ()) -> Table:
    name = step.filled("table", "lookup/table")
    if step.is_on("tablename_in_field"):
        name = step.recorder.hole(step.get("tablename_field"), step.place)
    return Table(name, step.connection, schema=step.filled("schema", "lookup/schema"), unused_columns=unused)


def _stored(pairs: _Pairs) -> list[Formula]:
    return [input_column(field).named(column) for column, field in pairs]


def _look_up_in_table(step: Step, keys: _Pairs, values: _Pairs) -> str:
    columns = {str(column): column for column, _ in (*values, *keys)}
    return _look_up(step, step.input, step.add(Read(step.place, _table(step), list(columns.values()))), keys, values)


def _look_up_in_stream(step: Step, keys: _Pairs, more_values: _Pairs = ()) -> str:
    looked_up = step.get("from")
    rows = step.merged(origin for origin in step.origins if origin != looked_up)
    values = [*more_values, *step.pairs("lookup/value", "name", "rename")]
    return _look_up(step, rows, step.stream(looked_up), keys, values)


def _look_up(step: Step, rows: str, looked_up: str, keys: _Pairs, values: _Pairs) -> str:
    """Each pair is a column of what is `looked_up`, and a field of the `rows`. A test for null has no field."""
    matches = []
    for column, field in keys:
        sides = [input_column(column, looked_up), *([input_column(field)] if field.place != column.place else [])]
        matches.append(computed(Text(f"{column} = {field}", column.place), (VALUE, sides)))
    joined = step.add(Join(step.place, [rows], matches, lookups=[looked_up]))
    return step.append(joined, [input_column(column, looked_up).named(field) for column, field in values])
