"""The built-in functions that go through collections, such as `zip`, `sorted` and `map`."""

from dataclasses import dataclass
from itertools import islice, product

from lineage_pipeline.formats.code.python.containers import MOST_ELEMENTS
from lineage_pipeline.formats.code.python.frames.column_names import ColumnNames
from lineage_pipeline.formats.code.python.functions import Function, Partial
from lineage_pipeline.formats.code.python.values import (
    COMPLETE,
    MISSING,
    Call,
    CompleteList,
    Count,
    Either,
    Thing,
    Unknown,
    Value,
    listed,
    strings,
)
from lineage_pipeline.sdk.text import Text

_LONGEST_RANGE = 50


def _list(call: Call) -> Value:
    if not call.args:
        return []
    known = call.machine.elements(call.args[0], call)
    if isinstance(given := call.get(0), Either) and known:
        return given.each(lambda option: _list(call.given(option)), call)
    return given if known is None else CompleteList(known) if isinstance(given, COMPLETE) else list(known)


def _sorted(call: Call) -> Value:
    """Only names are put in order. By a key, they stay as they are."""
    members = _list(call)
    if isinstance(members, list) and strings(members) is not None and "key" not in call.kwargs:
        members.sort(key=str, reverse=call.get(None, "reverse") is True)
    return members


def _reversed(call: Call) -> Value:
    if isinstance(members := _list(call), list):
        members.reverse()
    return members


def _sum(call: Call) -> Value:
    """Of lists, as in `sum(groups, [])`."""
    is_of_lists = isinstance(start := call.get(1, "start"), list)
    return _chain(call.given(start, *call.machine.some_elements(call.get(0), call))) if is_of_lists else MISSING


def _any_or_all(call: Call) -> Value:
    """One test may decide it. All of them do so only if none stands for unknown elements."""
    outcomes, deciding = listed(call.get(0)), call.name == "any"
    if any(outcome is deciding for outcome in outcomes):
        return deciding
    return not deciding if outcomes and all(isinstance(outcome, bool) for outcome in outcomes) else MISSING


def _chain(call: Call) -> Value:
    groups = call.machine.some_elements(call.get(0), call) if call.name == "from_iterable" else call.args
    chained = (element for group in groups for element in call.machine.some_elements(group, call))
    return list(islice(chained, MOST_ELEMENTS + call.machine.definitions))


def _product(call: Call) -> Value:
    rows = product(*(call.machine.some_elements(group, call) for group in call.args))
    return [list(row) for row in islice(rows, MOST_ELEMENTS + call.machine.definitions)]


def _filter(call: Call) -> Value:
    test, known = call.get(0), call.machine.elements(call.get(1), call)
    if known and test is None:
        return [element for element in known if element is not None and element != ""]
    if not known or not isinstance(test, Function):
        return MISSING if known is None else call.get(1)
    return CompleteList(element for element in known if call.invoke(test, element) not in (False, None))


def _range(call: Call) -> Value:
    if not call.args or len(call.args) > 3 or not all(type(arg) is int for arg in call.args) or 0 in call.args[2:]:
        return MISSING
    numbers = range(*call.args)[: _LONGEST_RANGE + 1]
    is_years = 1900 < numbers.start < 2200 or len(numbers) <= 4
    return list(numbers) if is_years and len(numbers) <= _LONGEST_RANGE else MISSING


def _enumerate(call: Call) -> Value:
    known = call.machine.elements(call.get(0), call)
    start = call.get(1, "start")
    if not known:
        return [[Unknown("index"), element] for element in call.machine.some_elements(call.get(0), call)]
    number = int if any(isinstance(element, Unknown) for element in known) else Count
    return [[number(index), element] for index, element in enumerate(known, start if type(start) is int else 0)]


def _next(call: Call) -> Value:
    """Of a file that is read in chunks, each has the file's columns."""
    if isinstance(given := call.get(0), list) and given and (call.name == "next" or isinstance(given[0], Text)):
        return given[0] if len(given) == 1 else call.machine.item(given, Unknown("index"), call)
    return call.get(0).any_element(call) if getattr(call.get(0), "in_chunks", False) else MISSING


def _zip(call: Call) -> Value:
    columns = [call.machine.elements(arg, call) for arg in call.args]
    length = min((len(column) for column in columns if column), default=1)
    filled = (
        known or call.machine.some_elements(value, call) * length
        for known, value in zip(columns, call.args, strict=True)
    )
    return [list(row) for row in zip(*filled, strict=False)]


def _map(call: Call) -> Value:
    function = call.get(0)
    if isinstance(names := call.get(1), ColumnNames):
        return names.method("map", call.given(function))
    if isinstance(function, Unknown) and function.path.partition(".")[0] == "str" and isinstance(names, list):
        function = _Step("method", function.name) if function.parent else function
    elif not isinstance(function, Function | Partial | _Step) or not call.args[1:]:
        return MISSING
    if call.name == "submit":
        return call.machine.invoke(function, call.given(*call.args[1:], **call.kwargs))
    rows = call.machine.some_elements(call.get(1), call) if call.name == "starmap" else _zip(call.given(*call.args[1:]))
    return [call.invoke(function, *call.machine.some_elements(row, call)) for row in rows]


def _getter(call: Call) -> Value:
    return _Step(call.name.removesuffix("getter"), call.get(0)) if len(call.args) == 1 else MISSING


@dataclass(eq=False)
class _Step(Thing):
    """A function that takes one step from its argument, as `itemgetter("name")` and `str.lower` do."""

    kind: str
    key: Value

    def call(self, call: Call) -> Value:
        if self.kind == "method":
            return call.machine.method(call.get(0), self.key, call.given())
        return (call.machine.item if self.kind == "item" else call.machine.attribute)(call.get(0), self.key, call)


def _reduce(call: Call) -> Value:
    elements = [*call.args[2:], *call.machine.some_elements(call.get(1), call)]
    function = call.get(0)
    if isinstance(function, Unknown):  # as DataFrame.union
        name = function.name
        result = elements[0]
        for element in elements[1:]:
            result = (
                call.machine.method(result, name, call.given(element))
                if name != "merge"
                else call.invoke(function, result, element)
            )
        return result
    return call.machine.method(elements, "reduce", call.given(function))


HELPERS = (
    ("list tuple set frozenset iter ArrayList util.ArrayList", _list),
    ("sorted", _sorted),
    ("reversed", _reversed),
    ("sum", _sum),
    ("any all", _any_or_all),
    ("itertools.chain chain.from_iterable", _chain),
    ("itertools.product", _product),
    ("filter", _filter),
    ("range", _range),
    ("enumerate", _enumerate),
    ("next max min", _next),
    ("zip", _zip),
    ("map *.map *.starmap *.imap *.imap_unordered *.submit", _map),
    ("operator.itemgetter operator.attrgetter", _getter),
    ("functools.reduce", _reduce),
)
