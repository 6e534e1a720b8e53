"""Reads CREATE TABLE and CREATE VIEW."""

from itertools import compress, islice, pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.boundaries import opens_cte
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.arguments import description, option, pass_existence
from lineage_pipeline.compiler.sql.statements.columns import is_constraint, is_generated, read_column, split_columns
from lineage_pipeline.compiler.sql.statements.connectors import flink_table, jdbc_table, kafka_topic
from lineage_pipeline.compiler.sql.statements.constraints import constraint_steps, layout_steps
from lineage_pipeline.compiler.sql.statements.foreign_tables import (
    is_table_function,
    stand_in_steps,
    virtual_table_steps,
)
from lineage_pipeline.compiler.sql.statements.generated_columns import formula_steps
from lineage_pipeline.compiler.sql.statements.metric_views import metric_view_rows
from lineage_pipeline.compiler.sql.statements.queries import plan_of, query_statement, starts_query, yields_no_rows
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens, Unreadable, find, outermost, words
from lineage_pipeline.core.model.nodes import Column, DatasetKind, Kinship
from lineage_pipeline.core.plan.query import (
    Change,
    Cte,
    Item,
    Name,
    Plan,
    Read,
    Ref,
    Select,
    Star,
    With,
    Write,
    WriteMode,
)
from lineage_pipeline.core.plan.steps import Adopt, Define, Redirect, Run, Step

_TEMPORARY = frozenset({"TEMP", "TEMPORARY", "VOLATILE"})
_AFTER_QUERY = frozenset({"DATA", "NO", "CHECK", "READ", "CASCADED", "LOCAL", "SCHEMA"})
_TAILS = (
    ("DISTRIBUTED", "BY"),
    ("DISTRIBUTED", "RANDOMLY"),
    ("ON", "COMMIT"),
    ("PRIMARY", "INDEX"),
    ("DATA", "INITIALLY"),
    ("DEFINITION", "ONLY"),
    ("COMMENT", "IS"),
)


def create_table(cursor: Cursor, reading: Reading, kind: DatasetKind, modifiers: frozenset[str]) -> list[Step]:
    line, if_missing = reading.line(cursor.tokens[0].line), pass_existence(cursor)
    is_model = bool(modifiers & {"LIVE", "STREAMING"})
    reading.file.is_pipeline |= is_model
    before_name, name = cursor.at, reading.new_name(cursor)
    written = cursor.tokens[before_name : cursor.at]
    rest = _with_unknown_query(cursor.rest(), reading)
    start = _start_of_query(rest)
    if kind is DatasetKind.VIEW and start == len(rest) and find(rest, "AS") == 0 and find(rest, "FROM"):
        raise Unreadable("no query follows the view's AS")
    options = Cursor(rest[:start])
    if options.accept("ON", "CLUSTER"):
        options.take()
    if options.accept(","):  # Teradata's FALLBACK and JOURNAL options
        options.until("(")
    if reading.family == "clickhouse" and options.key == "REFRESH":
        options.until("TO", "(", "ENGINE")
    receiver = reading.name(options) if reading.family == "clickhouse" and options.accept("TO") else None
    definitions, after_columns = options.group(), options.rest()
    step = _listed(Define(line, name, kind, if_missing=if_missing, is_model=is_model), definitions, reading)
    step = _with_options(step, after_columns, reading)
    # Oracle's and Teradata's global temporary tables last; only their rows do not.
    lasts = "GLOBAL" in modifiers and reading.family in ("oracle", "teradata") and start == len(rest)
    is_named_so = name.parts[-1].startswith("#") or name.parts[0] in ("pg_temp", "_SESSION")
    # Of Flink's table with a connector, only the name is temporary.
    is_temporary = modifiers & _TEMPORARY and not lasts and not option(after_columns, reading, "CONNECTOR")
    step = replace(step, temporary=is_named_so or bool(is_temporary), session_rows=lasts)
    if reading.family == "spark" and reading.file.stays_in_file and _is_private_to_pipeline(kind, modifiers):
        step = replace(step, temporary=reading.file.stays_in_file(name.parts[-1]))
    if step.temporary and start == len(rest) and (remote := jdbc_table(after_columns, reading)):
        return [remote.read_by(step)]
    if start == len(rest) and (remote := flink_table(after_columns, reading)):
        return remote.named_by(step, name)
    if start == len(rest) and (topic := kafka_topic(after_columns, reading, line)):
        described = replace(step, name=topic, kind=DatasetKind.TOPIC, temporary=False, documented=True)
        return [described, Redirect(line, name, topic)]
    ties = _ties(step, name, definitions, after_columns, reading)
    if "VIRTUAL" in modifiers and find(after_columns, "USING") is not None:
        ties += virtual_table_steps(name, after_columns, reading)
    ties += (mention for part in split_columns(definitions) for mention in constraint_steps(name, part, reading))
    ties += layout_steps(name, after_columns, reading)
    if start == len(rest) and kind is DatasetKind.VIEW and (metrics := metric_view_rows(after_columns, reading)):
        return [replace(step, rows=metrics)]
    if (at := find(after_columns, "REFRESH", "USING", "(")) is not None:
        return [step, *ties, *_refresh(Cursor(after_columns, at + 2).group(), written, reading)]
    if start == len(rest) and is_table_function(after_columns, reading):
        return [step, *ties]
    if start == len(rest):
        step = _over_files(step) if step.temporary and step.locations else _copied(step, rest, reading)
        if not (step.rows or step.like) and _has_unread_query(step, after_columns):
            raise Unreadable("its query has a form that is not understood")
        return [step, *ties]
    query, without_data = _without_tail(rest[start:])
    without_data = without_data or (step.temporary and kind is DatasetKind.TABLE and yields_no_rows(query))
    rows = plan_of(query, reading)
    if "RECURSIVE" in modifiers:
        rows = _recursive(name, rows, step.columns)
    if receiver:
        return [Run(line, Change((Write(receiver, WriteMode.INSERT, rows, by_name=True),)))]
    if reading.family == "mysql" and kind is DatasetKind.TABLE and step.columns:
        fill = Change((Write(name, WriteMode.OVERWRITE, rows, by_name=True),))
        return [replace(step, complete=False), *ties, Run(line, fill)]
    is_listed = [column.name not in step.partitions or column.type for column in step.columns]
    listed, spans = tuple(compress(step.columns, is_listed)), tuple(compress(step.column_spans, is_listed))
    without_data = without_data and "MATERIALIZED" not in modifiers
    return [replace(step, rows=rows, columns=listed, column_spans=spans, without_data=without_data), *ties]


def _is_private_to_pipeline(kind: DatasetKind, modifiers: frozenset[str]) -> bool:
    """Databricks publishes neither a `LIVE VIEW` nor a pipeline's temporary or private table."""
    if kind is DatasetKind.VIEW and "LIVE" in modifiers:
        return True
    return bool(modifiers & {"TEMPORARY", "PRIVATE"} and modifiers & {"LIVE", "STREAMING", "MATERIALIZED"})


def _refresh(statement: Tokens, table: Tokens, reading: Reading) -> list[Step]:
    """The MERGE or INSERT that keeps Snowflake's dynamic table up to date calls it SELF."""
    tokens = [statement[0]]
    for before, token in pairwise(statement):
        tokens += table if token.key == "SELF" and before.key in ("INTO", "FROM", "JOIN") else [token]
    return query_statement(Cursor(tokens), reading)


def _has_unread_query(step: Define, options: Tokens) -> bool:
    """For a statement in which no query was found. Spark's `USING` gives a view its rows, and a template none."""
    if step.kind is DatasetKind.VIEW and options and find(options, "USING") is None:
        return True
    return any(token.key == "SELECT" for token in options) and find(options, "USING", "TEMPLATE") is None


def _recursive(view: Name, rows: Plan, columns: tuple[Column, ...]) -> Plan:
    own = Cte(view.parts[-1], rows, tuple(column.name for column in columns), recursive=True)
    return With((own,), everything_in(Name(view.parts[-1:], view.line)))


def _ties(step: Define, name: Name, listed: Tokens, options: Tokens, reading: Reading) -> list[Step]:
    """What ties the new table's columns to each other, and its rows to those of other tables."""
    if not listed and len(options) < 2:  # the plain `CREATE TABLE t AS`
        return []
    columns = [part for part in split_columns(listed) if part[0].key != "LIKE" and not is_constraint(part)]
    steps: list[Step] = [Adopt(step.line, name, parent, kinship) for parent, kinship in _parents(options, reading)]
    steps += history_table(name, options, reading)
    if not step.locations:  # An external table's expressions pick fields from its files.
        steps += (formula for column in columns for formula in formula_steps(name, column, reading))
        steps += stand_in_steps(name, columns, options, reading)
    return steps


def history_table(table: Name, options: Tokens, reading: Reading) -> list[Step]:
    """T-SQL's `SYSTEM_VERSIONING = ON (HISTORY_TABLE = name)`."""
    starts = (at + 2 for at, token in enumerate(options) if token.key == "HISTORY_TABLE")
    names = [reading.provided(reading.name(Cursor(options, at))) for at in starts]
    return [Adopt(name.line, name, table, Kinship.HISTORY) for name in names]


def _parents(options: Tokens, reading: Reading) -> list[tuple[Name, Kinship]]:
    if (at := find(options, "PARTITION", "OF")) is not None:
        return [(reading.name(Cursor(options, at + 2)), Kinship.PARTITION)]
    at = find(options, "INHERITS")
    parts = split_columns(Cursor(options, at + 1).group()) if at is not None else []
    return [(reading.name(Cursor(part)), Kinship.INHERITS) for part in parts]


def _over_files(step: Define) -> Define:
    """A temporary table is no dataset, so it cannot have a symlink: its readers read the files."""
    items = tuple(Item(column.name, Ref((column.name,), step.line), "", step.line) for column in step.columns)
    return replace(step, rows=Select(Read(step.locations[0]), items or (Star(step.line),)))


def _with_unknown_query(tokens: Tokens, reading: Reading) -> Tokens:
    """`AS {query}` is read as `AS SELECT * FROM {query}`, which gives the write, and a gap for what it reads."""
    if (start := find(tokens, "AS")) is None:
        return tokens
    body = [*islice((token for token in tokens[start + 1 :] if token.key not in ("(", ")")), 2)]
    if len(body) != 1 or not reading.file.holes.is_whole(body[0].text):
        return tokens
    return [*tokens[: start + 1], *words("SELECT * FROM", body[0].line), *body]


def _start_of_query(tokens: Tokens) -> int:
    for at in outermost(tokens):
        if tokens[at].key == "USING" and Cursor(tokens, at + 1).key == "TEMPLATE":
            break  # Its query describes the columns, and gives no rows.
        after_as = at > 0 and tokens[at - 1].key == "AS"
        if after_as and tokens[at].key in ("LOCKING", "LOCK"):
            return next(
                (i for i in outermost(tokens, at) if starts_query(Cursor(tokens, i)) and tokens[i].key != "TABLE"), at
            )
        if (after_as or tokens[at].key in ("SELECT", "(") or opens_cte(tokens, at)) and starts_query(
            Cursor(tokens, at)
        ):
            return at
    return len(tokens)


def _without_tail(tokens: Tokens) -> tuple[Tokens, bool]:
    """The query, and whether WITH NO DATA follows it."""
    last_keys = [token.key for token in tokens[-40:]]
    distinct = set(last_keys)
    ends = [find(tokens, *tail) for tail in _TAILS if tail[0] in distinct and tail in pairwise(last_keys)]
    for at in outermost(tokens) if "WITH" in last_keys else ():
        if at and tokens[at].key == "WITH" and at + 1 < len(tokens) and tokens[at + 1].key in _AFTER_QUERY:
            ends.append(at)
    end = min((at for at in ends if at is not None), default=len(tokens))
    return tokens[:end], any(find(tokens[end:], *tail) is not None for tail in (("NO", "DATA"), ("DEFINITION", "ONLY")))


def _listed(step: Define, tokens: Tokens, reading: Reading) -> Define:
    """What stands in the brackets after the name."""
    columns: list[Column] = []
    like, generated, spans, complete = [], [], [], bool(tokens)
    for part in split_columns(tokens):
        if part[0].key == "LIKE":
            like.append(reading.name(Cursor(part, 1)))
        elif reading.file.holes.is_whole(part[0].text):
            complete = False
        elif not is_constraint(part):
            columns.append(read_column(part, reading))
            spans.append(reading.places.name(part[0], columns[-1].name))
            if is_generated(part, reading.dialect):
                generated.append(columns[-1].name)
    step = replace(step, columns=tuple(columns), like=tuple(like), generated=tuple(generated), complete=complete)
    includes_formulas = any(find(tokens, "INCLUDING", what) is not None for what in ("ALL", "GENERATED"))
    includes_formulas |= reading.family == "mysql" or reading.dialect.name in ("clickhouse", "flink")
    return replace(step, column_spans=tuple(spans), copies_formulas=includes_formulas)


def _with_options(step: Define, tokens: Tokens, reading: Reading) -> Define:
    if (at := find(tokens, "PARTITIONED", "BY")) is not None:
        parts = split_columns(Cursor(tokens, at + 2).group())
        plain = [part for part in parts if len(part) == 1 or part[1].key != "("]
        keys = [read_column(part, reading) for part in plain]
        spans = (reading.places.name(part[0], key.name) for part, key in zip(plain, keys, strict=True) if key.type)
        step = replace(step, column_spans=(*step.column_spans, *spans))
        added = tuple(key for key in keys if key.type)
        is_moved_last = (
            reading.dialect.name != "databricks"
            and find(tokens, "USING", "DELTA") is None
            and find(tokens, "USING", "ICEBERG") is None
        )
        partitions = tuple(key.name for key in keys if key.type or is_moved_last)
        step = replace(step, columns=(*step.columns, *added), partitions=partitions)
        tokens = [*tokens[:at], *tokens[at + 2 + sum(map(len, parts)) :]]
    paths = option(tokens, reading, "LOCATION", "EXTERNAL_LOCATION", "URIS", "PATH", "FILENAME")
    locations = tuple(reading.location(path, step.line) for path in paths)
    return replace(step, description=description(tokens, reading), locations=locations)


def _copied(step: Define, tokens: Tokens, reading: Reading) -> Define:
    """A table that takes the columns of another; or, as a clone does, its rows too."""
    for at in outermost(tokens):
        cursor = Cursor(tokens, at)
        if cursor.accept("INHERITS"):
            parents = (parent for parent, _ in _parents(tokens, reading))
            return replace(step, like=(*parents, *step.like), complete=True)
        if cursor.accept("PARTITION", "OF") or cursor.accept("LIKE"):
            return replace(step, like=(reading.name(cursor),), columns=(), column_spans=(), complete=True)
        if (
            cursor.accept("CLONE")
            or cursor.accept("AS", "REPLICA", "OF")
            or (at == 0 and cursor.key == "COPY" and cursor.peek().key != "GRANTS" and cursor.take())
        ):
            return replace(step, rows=everything_in(reading.name(cursor)))
        if at == 0 and cursor.accept("AS") and cursor.token.is_name:
            if cursor.key == "EXECUTE" or cursor.peek().key == "(":
                raise Unreadable("its rows come from something that is no query")
            source = reading.name(cursor)
            with_rows = cursor.accept("WITH", "DATA")
            return (
                replace(step, rows=everything_in(source)) if with_rows else replace(step, like=(source,), complete=True)
            )
    return step


def everything_in(name: Name) -> Plan:
    return Select(Read(name), (Star(name.line, span=name.span),))
