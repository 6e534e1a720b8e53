"""Remembers the calls that give nothing, such as `get_secret("db_host")`, which need not be followed again."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import replace

from lineage_pipeline.formats.code.python.functions import Function
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import Text

_TRIES = 4


class IdleCalls:
    """A call is idle once it has, several times and never otherwise, recorded no step and given an unknown value."""

    def __init__(self) -> None:
        self._counts: Counter[Hashable] = Counter()
        self._results: dict[Hashable, Unknown] = {}
        self._busy: set[Hashable] = set()

    @staticmethod
    def key(function: Function, args: tuple[Value, ...], call: Call) -> Hashable | None:
        """Only a call of a module's function with nothing but strings, known or not, has one."""
        if function.scope.parent or call.recorder.muted:
            return None
        values = (*args, *call.kwargs.values())
        return (function.node, values, tuple(call.kwargs)) if values and all(map(_is_plain, values)) else None

    def result(self, key: Hashable) -> Value:
        """MISSING while the call has to be followed."""
        if self._counts[key] < _TRIES or key in self._busy:
            return MISSING
        return _copy(self._results[key])

    def note(self, key: Hashable, result: Value, *, has_recorded: bool) -> None:
        if has_recorded or type(result) is not Unknown or result.frames or result.sink:
            self._busy.add(key)
        else:
            self._counts[key] += 1
            self._results[key] = _copy(result)


def _is_plain(value: Value) -> bool:
    is_bare = type(value) is Unknown and not (value.parent or value.called or value.frames or value.sink)
    return is_bare or type(value) is Text


def _copy(value: Unknown) -> Unknown:
    return replace(value, assigned=dict(value.assigned))
