"""Finds where dbt's YAML names tables and columns: in entries, generic tests, constraints and unit tests.

    - name: orders                                       # defines orders
      columns:
        - name: customer_id                              # defines orders.customer_id
          data_tests:
            - relationships: {to: ref('users'), field: id}   # reads users and users.id

Only names and conditions are kept. The rest of a test may be data.
"""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from lineage_pipeline.formats.dbt.declarations import Entry, Settings, literal_calls, strings_in
from lineage_pipeline.formats.dbt.documents import listed, mapping, named, tests_of
from lineage_pipeline.formats.dbt.withholding import masked, sql_without_data
from lineage_pipeline.sdk.model import ReferenceRole
from lineage_pipeline.sdk.source_text import SourceText
from lineage_pipeline.sdk.sql.dialects import dialect_named

# The arguments of dbt's own tests, and of those in dbt_utils, dbt_expectations and Elementary.
_NAMES_COLUMNS = re.compile(
    r"(?:\w+_)?(?:col|cols|column|columns|field|fields)(?:_(?:name|names|list|a|b|set))?|"
    r"(?:\w+_)?(?:group|partition|order|sort)_by|dimensions",
    re.IGNORECASE,
)
_HOLDS_CONDITION = re.compile(r"where|filter|(?:\w+_)?(?:expression|condition)")
_GROUPING_KEYS = ("arguments", "config")
_NAME_NO_COLUMNS = ("quote_columns",)
_OF_BOTH_TABLES = ("compare_columns", "exclude_columns")
_STARTS_WITH_OPERATOR = re.compile(r"\s*(?:[<>=!]|(?:is|in|not\s+in|between|like|not\s+like)\b)", re.IGNORECASE)
_PLAIN_NAME = re.compile(r"""[^\W\d][\w$]*(?:\.\w+)*|"[^"]+"|`[^`]+`""")
_CONDITION_PREFIX = "select 1 where "


def described(table: Entry, entry: Settings) -> Iterator[Entry]:
    """The entry of a model, a seed or a snapshot, with its tests."""
    columns = tuple(column["name"] for column in named(entry.get("columns")))
    alias = next(iter(_placed([mapping(entry.get("config")).get("alias")])), None)
    yield replace(table, role=ReferenceRole.DEFINITION, columns=_placed(columns), alias=alias)
    yield from tested(table, entry)


def tested(table: Entry, entry: Settings) -> Iterator[Entry]:
    """What the tests and the constraints of a table and of its columns name."""
    table = replace(table, names_table=False)
    if required := _required_columns(entry):
        yield replace(table, role=ReferenceRole.DEFINITION, columns=_placed(required), is_test=True)
    for owner in entry, *named(entry.get("columns")):
        for constraint in listed(owner.get("constraints")):
            yield from _named_in(table, mapping(constraint))
        for test in map(mapping, tests_of(owner)):
            yield from _named_in(table, _arguments(test))


def _required_columns(entry: Settings) -> list[object]:
    """dbt passes over a column that is only described, but not one under a test or an enforced contract."""
    has_contract = str(mapping(mapping(entry.get("config")).get("contract")).get("enforced")).lower() == "true"
    return [
        column["name"]
        for column in named(entry.get("columns"))
        if _PLAIN_NAME.fullmatch(str(column["name"])) and (has_contract or any(map(_always_runs, tests_of(column))))
    ]


def _always_runs(test: object) -> bool:
    return str(_arguments(mapping(test)).get("enabled", True)).lower() == "true"


def _arguments(test: Settings) -> Settings:
    return _flat(test if "test_name" in test or len(test) != 1 else mapping(*test.values()))


def _flat(test: Settings) -> Settings:
    """Newer projects put a test's arguments under `arguments`, and its `where` under `config`."""
    flat = {key: value for key, value in test.items() if key not in _GROUPING_KEYS}
    for key in _GROUPING_KEYS:
        flat |= _flat(mapping(test[key])) if key in test else {}
    return flat


def watched(table: Entry, *levels: Settings) -> Iterator[Entry]:
    """The columns that tell how fresh a source's table is. The source may name them for all its tables."""
    settings: Settings = {}
    for level in levels:
        settings |= level | mapping(level.get("config"))
    arguments = {"loaded_at_field": settings.get("loaded_at_field")} | mapping(settings.get("freshness"))
    return _named_in(replace(table, names_table=False), arguments)


def unit_tested(test: Settings) -> Iterator[Entry]:
    """A unit test names its model and its inputs, and their columns in its rows."""
    if isinstance(model := test.get("model"), SourceText):
        own = Entry("ref", (masked(model),))
        yield replace(own, columns=_columns_of_rows(mapping(test.get("expect"))))
        for given in map(mapping, listed(test.get("given"))):
            tables = [replace(own, names_table=False)] if given.get("input") == "this" else _called(given.get("input"))
            yield from (replace(table, columns=_columns_of_rows(given)) for table in tables)


def _columns_of_rows(fixture: Settings) -> tuple[SourceText, ...]:
    rows = fixture.get("rows")
    if fixture.get("format") == "csv" and isinstance(rows, SourceText):
        header = rows.stripped().partition("\n")[0]
        return _placed(rows.stripped().part(*cell.span()) for cell in re.finditer(r"\w+", header))
    return _placed(key for row in listed(rows) for key in mapping(row))


def _named_in(table: Entry, arguments: Settings) -> Iterator[Entry]:
    """Where an argument names a second table, `field`, `to_columns` and `compare_...` are that table's."""
    values = (value for key, value in arguments.items() if key != "description" and not _HOLDS_CONDITION.fullmatch(key))
    others = [other for value in values for other in _called(value)]
    own: list[tuple[str, Any]] = []
    theirs: list[tuple[str, Any]] = []
    for key, value in arguments.items():
        is_theirs = others and (key == "field" or key.startswith(("to_", "compare_", "ref_")))
        if is_theirs or key in _OF_BOTH_TABLES:
            theirs.append((key, value))
        if not is_theirs or key in _OF_BOTH_TABLES:
            own.append((key, value))
    if (entry := _with_arguments(table, own)).columns or entry.conditions:
        yield entry
    yield from ([_with_arguments(others[0], theirs)] if len(others) == 1 else others)


def _with_arguments(table: Entry, arguments: Iterable[tuple[str, Any]]) -> Entry:
    texts = [
        text
        for key, value in arguments
        if key not in _NAME_NO_COLUMNS and (_NAMES_COLUMNS.fullmatch(key) or _HOLDS_CONDITION.fullmatch(key))
        for text in strings_in(value)
        if isinstance(text, SourceText)
    ]
    names, conditions = names_and_expressions(texts)
    return replace(table, columns=_placed(names), conditions=tuple(map(_condition, conditions)))


def names_and_expressions(texts: Iterable[SourceText]) -> tuple[list[SourceText], list[SourceText]]:
    """Where a column is asked for, people also write `a, b` or `lower(a)`."""
    names, expressions = [], []
    for text in texts:
        parts = [text.part(*part.span()).stripped() for part in re.finditer(r"[^,]+", text)]
        if all(map(_PLAIN_NAME.fullmatch, parts)):
            names += parts
        else:
            expressions.append(text)
    return names, expressions


def _condition(text: SourceText) -> SourceText:
    """Without its data. Under a column, a test may leave out the column: `>= 0`."""
    if _STARTS_WITH_OPERATOR.match(text):
        text = text.substituted([(0, 0, "1 ")])
    statement = sql_without_data(text.substituted([(0, 0, _CONDITION_PREFIX)]), dialect_named(None))
    return statement.part(len(_CONDITION_PREFIX))


def _called(value: object) -> list[Entry]:
    calls = (call for text in strings_in(value) if isinstance(text, SourceText) for call in literal_calls(masked(text)))
    return [Entry(call.function, (*call.names[:-1], call.name), call.version) for call in calls]


def _placed(names: Iterable[object]) -> tuple[SourceText, ...]:
    return tuple(masked(name) for name in names if isinstance(name, SourceText))
