"""A Jinja environment that reaches nothing outside the template, and does a bounded amount of work."""

import re
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import wraps
from typing import Any

from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from lineage_pipeline.compiler.templating.unknown import Assumptions, Unknown

MOST_STEPS = 200_000
LONGEST_TEXT = 5_000_000
_LARGEST_NUMBER = 10**30
_HUGE_WIDTH = re.compile(r"[%{][^%{}\s]{0,20}\d{7}")


class TooMuchWork(Exception):
    pass


class Sandbox(SandboxedEnvironment):
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(self, assumptions: Assumptions, most_steps: int = MOST_STEPS) -> None:
        extensions = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
        super().__init__(extensions=extensions, keep_trailing_newline=True, optimized=False)
        self.assumptions = assumptions
        self._steps = 0
        self._most_steps = most_steps
        # Random text would make one scan differ from the next.
        del self.globals["lipsum"], self.filters["random"]
        self.filters = {name: self._guarded(name, function) for name, function in self.filters.items()}
        self.filters.update(counted=self._counted, bounded=self._bounded)

    def restart(self, assumptions: Assumptions) -> None:
        self.assumptions, self._steps = assumptions, 0

    def getattr(self, obj: Any, attribute: str) -> Any:
        return obj[attribute] if isinstance(obj, Unknown) else super().getattr(obj, attribute)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        __self._step()
        named = {name: value for name, value in kwargs.items() if name not in ("_loop_vars", "_block_vars")}
        if isinstance(__obj, Unknown):
            return __obj(*args, **named)
        unknown = next((argument for argument in args if isinstance(argument, Unknown)), None)
        if unknown is not None and __obj is __self.globals["range"]:
            return unknown
        _check_growth(getattr(__obj, "__name__", ""), (getattr(__obj, "__self__", None), *args, *named.values()))
        return __self._bounded(super().call(__context, __obj, *args, **kwargs))

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self._step()
        if operator == "**" and isinstance(right, int) and right > 100:
            raise TooMuchWork
        if (
            operator == "*"
            and isinstance(left, Sized) != isinstance(right, Sized)
            and _size(left) * _size(right) > LONGEST_TEXT
        ):
            raise TooMuchWork
        if operator == "%":
            _check_growth("format", (left,))
        return self._bounded(super().call_binop(context, operator, left, right))

    def _guarded(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            self._step()
            if (unknown := next((argument for argument in args if isinstance(argument, Unknown)), None)) is not None:
                return unknown
            _check_growth(name, (*args, *kwargs.values()))
            return self._bounded(function(*args, **kwargs))

        return guarded

    def _counted(self, items: Iterable[Any], width: int) -> Iterator[Any]:
        """The items of a loop. An unknown collection has one."""
        for item in items:
            self._step()
            yield tuple(item[at] for at in range(width)) if width and isinstance(item, Unknown) else item

    def _bounded(self, value: Any) -> Any:
        if _size(value) > (_LARGEST_NUMBER if isinstance(value, int) else LONGEST_TEXT):
            raise TooMuchWork
        if isinstance(value, str):
            self._steps += len(value) // 1000
        return value

    def _step(self) -> None:
        self._steps += 1
        if self._steps > self._most_steps:
            raise TooMuchWork


def _size(value: object) -> int:
    return abs(value) if isinstance(value, int) else len(value) if isinstance(value, str | list | tuple) else 1


def _check_growth(name: str, arguments: tuple[object, ...]) -> None:
    """A few functions multiply the sizes of their arguments, so their result is bounded before it is made."""
    if name == "format" and any(isinstance(argument, str) and _HUGE_WIDTH.search(argument) for argument in arguments):
        raise TooMuchWork
    if name in ("replace", "join", "center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice"):
        *_, second, first = sorted([1, 1, *map(_size, arguments)])
        if first > LONGEST_TEXT or first * second > 20 * LONGEST_TEXT:
            raise TooMuchWork
