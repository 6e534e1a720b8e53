"""OHDSI SqlRender's conditions: `{@version == "2"} ? {this} : {that}`, and `{DEFAULT @schema = cdm}`."""

import re
from collections.abc import Mapping
from itertools import islice, product

MOST_RENDERINGS = 12
CONDITION = re.compile(r"\{(?P<test>[^{}]*@[^{}]*)\}\s*\?\s*\{|\{DEFAULT\s+@(?P<name>\w+)\s*=(?P<value>[^{}]*)\}")
_OTHERWISE = re.compile(r"\s*:\s*\{")
_COMPARISON = re.compile(
    r"\s*\(*\s*(?P<negated>!?)\s*@(?P<name>\w+)\s*(?:(?P<operator>==|!=|<>|in\b)(?P<values>.*))?", re.I | re.S
)
_VALUE = re.compile(r"""["']([^"']*)["']|([\w.]+)""")
_BRACE = re.compile(r"[{}]")


def render_sqlrender(text: str, variables: Mapping[str, str]) -> list[str]:
    """One text for each value that the conditions compare an unknown parameter with. Lines keep their numbers."""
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
    return list(dict.fromkeys(_render(text, dict(zip(choices, way, strict=True))) for way in ways))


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


def _render(text: str, values: Mapping[str, str]) -> str:
    at = 0
    while condition := CONDITION.search(text, at):
        start, end, kept = condition.start(), condition.end(), (condition.end(), condition.end())
        if condition["test"]:
            end = _closing(text, end)
            holds = _holds(condition["test"], values)
            kept = (condition.end(), end - 1) if holds else (end, end)
            if otherwise := _OTHERWISE.match(text, end):
                end = _closing(text, otherwise.end())
                kept = kept if holds else (otherwise.end(), end - 1)
        before, after = "\n" * text.count("\n", start, kept[0]), "\n" * text.count("\n", kept[1], end)
        text, at = text[:start] + before + text[kept[0] : kept[1]] + after + text[end:], start
    return text


def _closing(text: str, start: int) -> int:
    """The position after the brace that closes the one before `start`."""
    depth = 1
    for brace in _BRACE.finditer(text, start):
        if (depth := depth + (1 if brace[0] == "{" else -1)) == 0:
            return brace.end()
    return len(text) + 1
