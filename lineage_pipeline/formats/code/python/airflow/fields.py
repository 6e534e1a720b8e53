"""Renders an operator's templated fields, as Airflow does before the task runs."""

import re

from lineage_pipeline.formats.code.python.values import Call, Either, Value, merged
from lineage_pipeline.sdk.datasets.queries import code_text, is_sql
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.templating import Default, expand, hole_label
from lineage_pipeline.sdk.text import FROM_ENVIRONMENT, TEMPLATED, Text

_TAG = re.compile(r"\{\{-?\s*(.*?)\s*-?\}\}", re.DOTALL)
BLOCK_TAG = re.compile(r"\{%[^%\n]*%\}")
_INCLUDE = re.compile(r"""\s*\{%-?\s*include\s+['"]([^'"]*)['"]\s*-?%\}\s*""")
# `dag_run.conf.get("table", "orders")`, `params.table | default("orders")` and `params.table or "orders"`.
_WITH_DEFAULT = re.compile(
    r"""(?:[\w.]+\.get\(\s*['"](?P<key>[\w.-]+)['"]\s*,|(?P<first>[\w.\[\]'"]+)\s*(?:\|\s*default\(|\sor\s))"""
    r"""\s*['"](?P<default>[^'"]+)['"]\s*\)?"""
)
_DEEPEST = 6


def rendered(value: Value, call: Call, depth: int = _DEEPEST) -> Value:
    """With the task's params filled in and holes for the rest. SQL is left for its own reader to render."""
    if isinstance(value, list) and depth:
        return [rendered(item, call, depth - 1) for item in value]
    if isinstance(value, dict) and depth:
        return {key: rendered(item, call, depth - 1) for key, item in value.items()}
    if isinstance(value, Either) and depth:
        return value.each(lambda option: rendered(option, call, depth - 1), call, with_none=True)
    if not isinstance(value, Text) or "{" not in value or is_sql(value):
        return value
    if included := _INCLUDE.fullmatch(value):
        return filled(value.part(*included.span(1)), call)
    if "{%" not in value:
        return filled(value, call)
    if " " in _TAG.sub("", BLOCK_TAG.sub("", value)).strip() or "include" in value:  # It is code, and no name.
        return value
    ways = expand(value, call.recorder.job.variables, call.recorder.holes, "").renderings
    return merged([Text(way, way.runs, value.basis.weakest(TEMPLATED)).stripped() for way in ways], call)


def filled(value: Text, call: Call) -> Text:
    variables = call.recorder.job.variables

    def printed(expression: Text) -> str:
        found = _WITH_DEFAULT.fullmatch(expression)
        key = re.sub(r"""\[['"](\w+)['"]\]""", r".\1", found["first"] or expression if found else expression)
        key = key if key in variables else hole_label(key)
        if key in variables:
            given = given.text if isinstance(given := variables[key], Default) else given
            return given if isinstance(given, Text) else str(given)
        if found and classify(found["key"] or key.rpartition(".")[2]) is not Naming.SECRET:
            return expression.group(found, "default").weakened(FROM_ENVIRONMENT)
        return call.recorder.hole(re.split(r"[\s(|]", key.lstrip("[("))[0], call.place)

    tags = _TAG.finditer(value)
    return value.substituted(((*tag.span(), printed(value.group(tag, 1))) for tag in tags), TEMPLATED)


def from_file(path: Text, call: Call) -> Text:
    """A field that names a file stands for the file's text."""
    return code_text(call.recorder, path, call.place, call.recorder.job.folders) or path
