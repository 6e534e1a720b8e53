"""Takes the data out of a dbt project's code, which has to be stored until it can be rendered."""

import re
from collections.abc import Collection, Iterable, Iterator
from typing import Any

from lineage_pipeline.sdk.redaction import MASK, PYTHON_STRING, is_personal_value, is_sensitive, mask
from lineage_pipeline.sdk.source_text import Replacement, SourceText
from lineage_pipeline.sdk.sql.dialects import Dialect
from lineage_pipeline.sdk.sql.literals import SOME_NUMBER, Template, replacements
from lineage_pipeline.sdk.sql.scripts import body_of
from lineage_pipeline.sdk.tree import Tree

_ARGUMENTS = rf"(?:{PYTHON_STRING}|[^()])*+"
_IN_PYTHON = re.compile(
    rf"\bdbt\.(?:ref|source|config)\({_ARGUMENTS}(?:\({_ARGUMENTS}\){_ARGUMENTS})*+\)|"
    rf"(?P<string>{PYTHON_STRING})|(?P<comment>#[^\n]*)|(?P<number>(?<![\w.])\d{{3,}}(?![\w.]))",
    re.DOTALL,
)
# A word, a name, a number or a date. Whether any other value is data is worth a look at the models that use it.
_PLAIN_VALUE = re.compile(
    r"[a-z_][a-z_.-]*\d*|[A-Z_][A-Za-z_.]*\d*|[\d:. -]{0,10}|\d{4}-[\d:. T-]+|.*\{\{.*", re.DOTALL
)


def sql_without_data(text: SourceText, dialect: Dialect) -> SourceText:
    return masked(text.substituted(replacements(text, Template(str(text), dialect).edits())))


def masked(text: SourceText) -> SourceText:
    """Without its secrets. What stands before and after those of a line keeps its places."""
    clean = mask(str(text))

    def changes() -> Iterator[Replacement]:
        for start, old, new in zip(text.line_starts, text.split("\n"), clean.split("\n"), strict=True):
            if old != new:
                before = _shared_start(old, new)
                after = _shared_start(old[before:][::-1], new[before:][::-1])
                yield start + before, start + len(old) - after, new[before : len(new) - after]

    return text if clean == text else text.substituted(changes())


def _shared_start(one: str, other: str) -> int:
    differences = (at for at, (ours, theirs) in enumerate(zip(one, other, strict=False)) if ours != theirs)
    return next(differences, min(len(one), len(other)))


def python_without_data(text: SourceText) -> SourceText:
    """Of a Python model only the calls to `dbt` are read."""

    def withheld(found: re.Match[str]) -> str:
        if found.lastgroup == "string":
            quotes = found[0][:3] if found[0][:3] in ('"""', "'''") else found[0][0]
            breaks = ("\n" if len(quotes) == 3 else "\\\n") * found[0].count("\n")
            return (
                quotes + MASK + breaks + quotes
                if len(found[0]) > 1 and found[0][slice(*body_of(found[0]))]
                else found[0]
            )
        return {"comment": "", "number": SOME_NUMBER}.get(found.lastgroup or "", found[0])

    return masked(text.sub(_IN_PYTHON, withheld))


def variables_without_data(variables: dict[str, Any], tree: Tree, folder: str, dialect: Dialect) -> dict[str, Any]:
    """A variable is data if its name or its value says so, or if the project only prints it where data stands."""
    scopes = [variables, *(value for value in variables.values() if isinstance(value, dict))]
    doubtful = {name for scope in scopes for name, value in scope.items() if _is_doubtful(value) or is_sensitive(name)}
    printed, needed = set[str](), set[str]()
    for path in (*tree.below(folder, ".sql"), *tree.below(folder, ".yml")) if doubtful else ():
        text = tree.text(path) or ""
        if "var" in text and any(name in text for name in doubtful):
            as_data, otherwise = Template(text, dialect).settings()
            printed |= as_data
            needed |= otherwise

    def withheld(name: str, value: Any) -> Any:
        if name in printed - needed:
            return _masked(value)
        if isinstance(value, dict):
            return {key: withheld(key, inner) for key, inner in value.items()}
        is_data = is_sensitive(name) and name not in needed and _is_doubtful(value)
        return _masked(value) if is_data or any(map(is_personal_value, _strings(value))) else value

    return {name: withheld(name, value) for name, value in variables.items()}


def printed_as_data(literals: Iterable[str], package_code: Collection[str]) -> tuple[str, ...]:
    """The words of the variables and macro arguments that rendering has put into these literals, which are data.

    The template's own words in them were masked when it was read. A package's constants are nobody's data.
    """
    words = {word for literal in literals for word in re.findall(r"[^\W_]{3,}", literal)} - {SOME_NUMBER}
    return tuple(sorted(word for word in words if not any(word in code for code in package_code)))


def _is_doubtful(value: object) -> bool:
    return not all(map(_PLAIN_VALUE.fullmatch, _strings(value)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
    elif isinstance(value, str | int):
        yield str(value)


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner) for inner in value]
    return MASK if _is_doubtful(value) or (isinstance(value, str) and "{{" not in value) else value
