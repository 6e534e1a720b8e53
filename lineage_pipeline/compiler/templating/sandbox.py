"""A Jinja environment that reaches nothing outside the template, and does a bounded amount of work."""

import re
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import wraps
from typing import Any

from jinja2 import pass_context
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from lineage_pipeline.compiler.templating.holes import around_holes, may_cut
from lineage_pipeline.compiler.templating.jinja_source import JinjaSource
from lineage_pipeline.compiler.templating.tracing import NOWHERE, as_text, concatenated, printed, retraced, split_from
from lineage_pipeline.compiler.templating.unknown import Assumptions, Unknown
from lineage_pipeline.core.text.source_text import SourceText

MOST_STEPS = 200_000
LONGEST_TEXT = 5_000_000
_LARGEST_NUMBER = 10**30
_HUGE_WIDTH = re.compile(r"[%{][^%{}\s]{0,20}\d{7}")
# The filters that hand on the text of their arguments.
_TEXT_FILTERS = ("join", "upper", "lower", "title", "capitalize", "trim", "replace", "indent", "format", "string")
# The methods and filters that could cut into a hole.
_CUTTING = frozenset({
    "replace", "strip", "lstrip", "rstrip", "split", "rsplit", "partition", "rpartition", "removeprefix",
    "removesuffix", "trim", "truncate", "reverse", "first", "last",
})  # fmt: skip


class TemplateOverBudget(Exception):
    pass


class _Printing:
    """Jinja prints a value with `str()`, which gives a `SourceText` back only from another object."""

    def __init__(self, text: SourceText) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


class Sandbox(SandboxedEnvironment):
    """`sources` are the templates whose output has places."""

    concat = staticmethod(concatenated)
    intercepted_binops = frozenset({"+", "*", "**", "%"})

    def __init__(self, assumptions: Assumptions, most_steps: int = MOST_STEPS) -> None:
        extensions = ["jinja2.ext.do", "jinja2.ext.loopcontrols"]
        super().__init__(extensions=extensions, keep_trailing_newline=True, optimized=False, finalize=_finalize)
        self.sources: dict[int, JinjaSource] = {}
        self.assumptions = assumptions
        self._steps = 0
        self._most_steps = most_steps
        # Random text would make one scan differ from the next.
        del self.globals["lipsum"], self.filters["random"]
        self.filters = {name: self._guarded(name, function) for name, function in self.filters.items()}
        self.filters.update(counted=self._counted, sliced=self._sliced, concatenated=self._concatenated)
        self.filters.update(written=_written, quoted=_quoted, printed=_printed, included=_included)

    def restart(self, assumptions: Assumptions) -> None:
        self.assumptions, self._steps = assumptions, 0

    def getattr(self, obj: Any, attribute: str) -> Any:
        if isinstance(obj, SourceText) and attribute.startswith("format"):
            obj = str(obj)  # Jinja's own `format` could not make another.
        return obj[attribute] if isinstance(obj, Unknown) else super().getattr(obj, attribute)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        return (not isinstance(obj, str) or hasattr(str, attr)) and super().is_safe_attribute(obj, attr, value)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        __self._step()
        named = {name: value for name, value in kwargs.items() if name not in ("_loop_vars", "_block_vars")}
        if isinstance(__obj, Unknown):
            return __obj(*args, **named)
        unknown = next((argument for argument in args if isinstance(argument, Unknown)), None)
        if unknown is not None and __obj is __self.globals["range"]:
            return unknown
        owner = getattr(getattr(__obj, "__wrapped__", __obj), "__self__", None)
        inputs = (owner, *args, *named.values())
        _check_growth(getattr(__obj, "__name__", ""), inputs)
        if __self._could_cut_hole(name := getattr(__obj, "__name__", ""), owner, args):
            result = __self._bounded(around_holes(str(owner), lambda plain: getattr(plain, name)(*args, **named)))
        else:
            result = __self._bounded(super().call(__context, __obj, *args, **kwargs))
        if isinstance(owner, SourceText) and isinstance(result, list):
            return list(split_from(owner, result))
        return retraced(result, inputs) if isinstance(owner, str) else result

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        self._step()
        if operator == "**" and isinstance(right, int) and right > 100:
            raise TemplateOverBudget
        if (
            operator == "*"
            and isinstance(left, Sized) != isinstance(right, Sized)
            and _size(left) * _size(right) > LONGEST_TEXT
        ):
            raise TemplateOverBudget
        if operator == "%":
            _check_growth("format", (left,))
        if operator == "+" and isinstance(left, str) and isinstance(right, str):
            return self._concatenated((left, right))
        result = self._bounded(super().call_binop(context, operator, left, right))
        return retraced(result, (left, right)) if operator == "%" else result

    def _guarded(self, name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(function)
        def guarded(*args: Any, **kwargs: Any) -> Any:
            self._step()
            if (unknown := next((argument for argument in args if isinstance(argument, Unknown)), None)) is not None:
                return unknown
            if name == "join":  # Its items are looked at twice.
                args = tuple(list(argument) if isinstance(argument, Iterator) else argument for argument in args)
            _check_growth(name, inputs := (*args, *kwargs.values()))
            at = int(bool(args) and hasattr(function, "jinja_pass_arg"))  # Jinja's context may come before the text.
            if len(args) > at and self._could_cut_hole(name, args[at], args[at + 1 :]):
                result = around_holes(args[at], lambda plain: function(*args[:at], plain, *args[at + 1 :], **kwargs))
            else:
                result = function(*args, **kwargs)
            result = self._bounded(result)
            return retraced(result, inputs) if name in _TEXT_FILTERS else result

        return guarded

    def _could_cut_hole(self, name: str, text: object, arguments: Iterable[object]) -> bool:
        has_hole = self.assumptions.holes.occurs_in
        if name not in _CUTTING or not isinstance(text, str) or not has_hole(text):
            return False
        return not any(isinstance(argument, str) and has_hole(argument) for argument in arguments)

    def _sliced(self, value: Any, start: Any, stop: Any, step: Any) -> Any:
        if isinstance(value, str) and not (
            may_cut(value, start, stop) and (step is None or may_cut(value, len(value), None))
        ):
            return Unknown(f"part of {self.assumptions.holes.restore(value)}", self.assumptions)
        return value[start:stop:step]

    def _concatenated(self, values: Iterable[object]) -> Any:
        self._step()
        return self._bounded(concatenated(map(as_text, values)))

    def _counted(self, items: Iterable[Any], width: int) -> Iterator[Any]:
        """The items of a loop. An unknown collection has one."""
        for item in items:
            self._step()
            yield tuple(item[at] for at in range(width)) if width and isinstance(item, Unknown) else item

    def _bounded(self, value: Any) -> Any:
        if _size(value) > (_LARGEST_NUMBER if isinstance(value, int) else LONGEST_TEXT):
            raise TemplateOverBudget
        if isinstance(value, str):
            self._steps += len(value) // 1000
        return value

    def _step(self) -> None:
        self._steps += 1
        if self._steps > self._most_steps:
            raise TemplateOverBudget


def _finalize(value: object) -> object:
    return _Printing(value) if isinstance(value, SourceText) else value


def _source(context: Context, key: int) -> JinjaSource:
    assert isinstance(context.environment, Sandbox)
    return context.environment.sources[key]


@pass_context
def _written(context: Context, _: None, source: int, token: int) -> SourceText:
    """The text between tags."""
    return _source(context, source).text(token)


@pass_context
def _quoted(context: Context, _: None, source: int, token: int) -> SourceText:
    """A string in a tag."""
    return _source(context, source).text(token).cited_at(NOWHERE)


@pass_context
def _printed(context: Context, value: object, source: int, token: int) -> SourceText:
    return printed(as_text(value), _source(context, source).tag(token))


@pass_context
def _included(context: Context, text: str, source: int, token: int) -> SourceText:
    """Evidence cites the tag, and names can be edited in the other file."""
    tag = _source(context, source).tag(token)
    return printed(text, tag).cited_at(tag)


def _size(value: object) -> int:
    return abs(value) if isinstance(value, int) else len(value) if isinstance(value, str | list | tuple) else 1


def _check_growth(name: str, arguments: tuple[object, ...]) -> None:
    """A few functions multiply the sizes of their arguments, so their result is bounded before it is made."""
    if name == "format" and any(isinstance(argument, str) and _HUGE_WIDTH.search(argument) for argument in arguments):
        raise TemplateOverBudget
    if name in ("replace", "join", "center", "ljust", "rjust", "zfill", "expandtabs", "indent", "batch", "slice"):
        *_, second, first = sorted([1, 1, *map(_size, arguments)])
        if first > LONGEST_TEXT or first * second > 20 * LONGEST_TEXT:
            raise TemplateOverBudget
