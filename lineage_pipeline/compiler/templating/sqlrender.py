"""OHDSI SqlRender's conditions: `{@version == "2"} ? {this} : {that}`, and `{DEFAULT @schema = cdm}`."""

import re
from collections.abc import Mapping
from itertools import islice, product

from lineage_pipeline.core.text.source_text import SourceText

MOST_RENDERINGS = 12
CONDITION = re.compile(r"\{(?P<test>[^{}]*@[^{}]*)\}\s*\?\s*\{|\{DEFAULT\s+@(?P<name>\w+)\s*=(?P<value>[^{}]*)\}")
_OTHERWISE = re.compile(r"\s*:\s*\{")
_COMPARISON = re.compile(
    r"\s*\(*\s*(?P<negated>!?)\s*@(?P<name>\w+)\s*(?:(?P<operator>==|!=|<>|in\b)(?P<values>.*))?", re.I | re.S
)
_VALUE = re.compile(r"""["']([^"']*)["']|([\w.]+)""")
_BRACE = re.compile(r"[{}]")


def render_sqlrender(text: SourceText, variables: Mapping[str, str]) -> list[SourceText]:
    """One text for each value that the conditions compare an unknown parameter with."""
    choices: dict[str, dict[str, None]] = {}
    for condition in CONDITION.finditer(text):
        for found in filter(None, map(_COMPARISON.match, re.split("[|&]", condition["test"] or ""))):
            values = _values(found) if found["operator"] else ["true", "false"]
            choices.setdefault(found["name"], {}).update(dict.fromkeys(values))
    # With one value alone, what stands for "anything else" would never be read.
    options = [
        [variables[name]] if name in variables else [*values, "\0"][: max(len(values), 2)]
        for name, values in choices.items()
    ]
    ways = islice(product(*options), MOST_RENDERINGS)
    renderings = (_render(text, dict(zip(choices, way, strict=True))) for way in ways)
    return list({(rendering, rendering.runs): rendering for rendering in renderings}.values())


def _values(comparison: re.Match[str]) -> list[str]:
    return [quoted or bare for quoted, bare in _VALUE.findall(comparison["values"])]


def _holds(test: str, values: Mapping[str, str]) -> bool:
    def compares(part: str) -> bool:
        if (found := _COMPARISON.match(part)) is None:
            return True
        value = values[found["name"]]
        if found["operator"]:
            return (value in _values(found)) != (found["operator"] in ("!=", "<>"))
        return (value.lower() not in ("false", "0")) != bool(found["negated"])

    return any(all(map(compares, alternative.split("&"))) for alternative in test.split("|"))


def _render(text: SourceText, values: Mapping[str, str]) -> SourceText:
    """Takes out the conditions, their braces and the sides that do not hold. Line breaks stay, as they end comments."""
    dropped: list[tuple[int, int]] = []
    ahead: list[tuple[int, int]] = []  # What follows each side that is being read, innermost last.
    at = 0
    while (condition := CONDITION.search(text, at, ahead[-1][0] if ahead else len(text))) or ahead:
        if condition is None:
            dropped.append(ahead.pop())
            at = dropped[-1][1]
            continue
        at, side_end, end = _chosen_side(text, condition, values)
        dropped.append((condition.start(), at))
        ahead.append((side_end, end))
    return text.substituted((start, end, "\n" * text.count("\n", start, end)) for start, end in dropped)


def _chosen_side(text: str, condition: re.Match[str], values: Mapping[str, str]) -> tuple[int, int, int]:
    """The start and the end of the side that holds, which may be empty, and the end of the last side."""
    if not condition["test"]:
        return condition.end(), condition.end(), condition.end()
    first_end = _closing(text, condition.end())
    otherwise = _OTHERWISE.match(text, first_end)
    end = _closing(text, otherwise.end()) if otherwise else first_end
    if _holds(condition["test"], values):
        return condition.end(), first_end - 1, end
    return (otherwise.end(), end - 1, end) if otherwise else (end, end, end)


def _closing(text: str, start: int) -> int:
    """The position after the brace that closes the one before `start`."""
    depth = 1
    for brace in _BRACE.finditer(text, start):
        if (depth := depth + (1 if brace[0] == "{" else -1)) == 0:
            return brace.end()
    return len(text) + 1
