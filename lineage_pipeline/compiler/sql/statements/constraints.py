"""The columns that keys, indexes, checks and storage options name. They move no data, so they are only references."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec.structs import replace

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.columns import is_constraint
from lineage_pipeline.compiler.sql.statements.queries import select_of
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, Unreadable, find_any, keywords, outermost, split
from lineage_pipeline.core.plan.query import Name, Read, Ref, Select
from lineage_pipeline.core.plan.steps import Mention, MentionQuery, Step

_MOST_WORDS = 20_000
_AFTER_KEY = keywords("ASC DESC NULLS WITH WITHOUT COLLATE")
_BEFORE_SETTINGS = keywords("WITH STORAGE OPTIONS DEFAULT PARAMETERS TYPE")
# The words before a table's keys, as in `PARTITION BY RANGE (a)`, `SORTKEY (a, b)` and `CLUSTER BY a, b`.
_LAYOUTS = keywords("PARTITION PARTITIONED SUBPARTITION CLUSTER CLUSTERED SORTED DISTRIBUTED ORDER SAMPLE ZORDER")
_KEY_LISTS = keywords("DISTKEY SORTKEY INDEX KEY")
_METHODS = keywords("RANGE LIST HASH LINEAR KEY COLUMNS")
_AFTER_LAYOUT = _LAYOUTS | keywords("OPTIONS AS SETTINGS TTL PRIMARY COMMENT ENGINE TBLPROPERTIES LOCATION WITH")


def key_steps(table: Name, listed: Tokens, reading: Reading) -> list[Step]:
    """`a, b DESC, lower(c)`: columns or expressions of the table, each perhaps with options."""
    columns: list[Ref] = []
    steps: list[Step] = []
    for part in split(listed):
        key = part[: find_any(part, _AFTER_KEY, 1)]
        has_length = len(key) == 4 and key[1].key == "(" and key[2].kind is Kind.NUMBER  # MySQL's `name(10)`
        if key[0].is_name and (has_length or (len(key) < 3 and key[-1].is_name)):
            columns.append(reading.ref(key[1] if key[0].key == "PERIOD" and len(key) == 2 else key[0]))
        else:
            steps += expression_steps(table, key, reading)
    return [Mention(table.line, table, tuple(columns), names_table=False), *steps] if columns else steps


def expression_steps(table: Name, tokens: Tokens, reading: Reading) -> list[Step]:
    """An expression over the table's columns."""
    if not any(token.is_name for token in tokens):
        return []
    quiet, line = reading.for_references(), tokens[0].line

    def parsed() -> list[Step]:
        select = select_of(tokens, quiet)
        if not isinstance(select, Select):
            raise Unreadable("it is no expression")
        return [MentionQuery(line, replace(select, input=Read(table, is_target=True)))]

    return quiet.guarded(tokens, parsed) or word_steps([table], tokens, reading)


def word_steps(tables: Sequence[Name], tokens: Tokens, reading: Reading) -> list[Step]:
    """In code that does not parse, any word may be a column of one of its tables.

    The words are stored until the tables' columns are known, so none is kept that could be a value: one in double
    quotes, a secret, or any in a statement with rows or with a stray quote.
    """
    if any(token.key in ("'", '"', "VALUES") for token in tokens):
        return []
    if any(first.key == "FORMAT" and second.is_name for first, second in pairwise(tokens)):  # ClickHouse's rows follow.
        return []
    words = (token for token in tokens if token.is_name and token.text[0] != '"' and not token.shown)
    names = [word for word in words if not any(word.text in secret for secret in reading.file.secrets)]
    distinct = {table.parts: table for table in tables}.values()
    if len(names) * len(distinct) > _MOST_WORDS:
        return []
    refs = tuple(map(reading.ref, names))
    return [Mention(table.line, table, refs, names_table=False, perhaps_columns=True) for table in distinct]


def constraint_steps(table: Name, definition: Tokens, reading: Reading) -> list[Step]:
    """`definition` is that of a constraint or an index, or that of a column, which may have constraints too."""
    lists_keys = is_constraint(definition) or definition[0].key == "DEFAULT"
    if not lists_keys and not any(token.key in ("CHECK", "REFERENCES") for token in definition):
        return []
    cursor, steps = Cursor(definition), list[Step]()
    while not cursor.done:
        before = cursor.peek(-1).key
        if cursor.accept("REFERENCES") and cursor.token.is_name:
            parent = mentioned_name(cursor, reading)
            steps += [Mention(parent.line, parent), *key_steps(parent, cursor.group(), reading)]
        elif cursor.key == "(":
            listed = cursor.group()
            if before in ("CHECK", "WHERE"):
                steps += expression_steps(table, listed, reading)
            elif lists_keys and before not in _BEFORE_SETTINGS:
                steps += key_steps(table, listed, reading)
        elif cursor.take().key == "FOR" and lists_keys and before != "PERIOD" and cursor.key != "REPLICATION":
            steps += key_steps(table, [cursor.take()], reading)  # T-SQL's `DEFAULT 0 FOR a`
    return steps


def layout_steps(table: Name, options: Tokens, reading: Reading) -> list[Step]:
    """The keys by which a table is partitioned, clustered, distributed or sorted, or its rows are secured."""
    steps: list[Step] = []
    for at in outermost(options):
        cursor = Cursor(options, at + 1)
        if options[at].key in _LAYOUTS and cursor.accept("BY"):
            while cursor.peek().key in ("(", *_METHODS) and cursor.accept_any(*_METHODS):
                pass
            listed = cursor.group() if cursor.key == "(" else cursor.until(*_AFTER_LAYOUT)
            steps += key_steps(table, listed, reading)
        elif options[at].key in _KEY_LISTS and cursor.key == "(":
            steps += key_steps(table, cursor.group(), reading)
        elif options[at].key == "ROW" and (cursor.accept("ACCESS", "POLICY") or cursor.accept("FILTER")):
            cursor.until("ON", ",")
            steps += key_steps(table, cursor.group(), reading) if cursor.accept("ON") else ()
    return steps


def mentioned_name(cursor: Cursor, reading: Reading) -> Name:
    """Read a table's name that no edge will cite."""
    name = reading.written_name(cursor)
    reading.draft.needs[name.parts] = None
    return name
