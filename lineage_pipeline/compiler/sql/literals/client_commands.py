"""Finds the data in client commands such as psql's `\\set`: variable values and script arguments."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from lineage_pipeline.compiler.sql.literals.edits import Edit
from lineage_pipeline.compiler.sql.literals.statements import StatementMasker
from lineage_pipeline.compiler.sql.tokens import Kind, Tokens
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import is_like_a_password, is_sensitive, looks_like_data

_VARIABLE = re.compile(r"(?:\\set|:setvar|!?def(?:ine)?)\s+(?P<name>\w+)\s*=?\s*(?P<value>.+)", re.IGNORECASE)
_NAMING = re.compile(r"(?:\.import(?:\s+--\S+)*\s+\S+|\.run\s+file\s*=?|@@?|\S+)\s*\S*", re.IGNORECASE)
# psql fills a variable with what a program in backticks prints. Those that are listed print no data.
RUNS_A_PROGRAM = re.compile(r"`(?!\s*(?:date|echo|pwd|whoami|hostname|printenv|dirname|basename)\b)[^`]+`")
_NAME_OR_PATH = re.compile(r"(?:\w+://)?[\w{}/][\w{}$#@./=-]*")
_WORD = re.compile(r"\w+")
_ENGINE_SETTINGS = ("HIVE", "SPARK", "MAPRED", "MAPREDUCE", "TEZ", "PARQUET", "IO", "DFS", "FS", "YARN", "CATALOG")
_NO_SQL = (Kind.COMMAND, Kind.BATCH)
_SIGNS = (":", "&", "$", "(", "{", "HIVEVAR", "HIVECONF")


class _Variable(NamedTuple):
    """Its value starts at `offset` in the first of these tokens."""

    name: str
    value: Tokens
    offset: int
    name_tokens: Tokens = ()


def could_be_name(value: str) -> bool:
    """For a value whose variable has no name that would give a secret away."""
    is_secret = looks_like_data(value) or any(map(is_like_a_password, re.split(r"[._/]", value)))
    return _NAME_OR_PATH.fullmatch(value) is not None and not is_secret


class Uses:
    """The words, in lower case, that a script has where a name may stand, and those that it has anywhere.

    `restore` gives back the placeholders that were replaced by holes.
    """

    def __init__(self, tokens: Tokens, statements: StatementMasker, restore: Callable[[str], str] = str) -> None:
        self.as_names: set[str] = set()
        self.anywhere: set[str] = set()
        for at, token in enumerate(tokens):
            variable = _VARIABLE.match(token.text) if token.kind is Kind.COMMAND else None
            words = _WORD.findall(restore(variable["value"] if variable else token.text).lower())
            self.anywhere.update(words)
            if token.kind is Kind.STRING:
                is_name = token.start in statements.names.kept or token.start in statements.built.edits
            else:
                is_name = token.start not in statements.expressions.data and not _is_compared(tokens, at)
            if is_name:
                self.as_names.update(words)

    def could_name(self, variable: str, value: str) -> bool:
        """A variable that this script does not use may be for one that it includes, or for one that includes it."""
        if (word := variable.lower().rpartition(".")[2]) in self.anywhere:
            return word in self.as_names and not is_sensitive(variable)
        return not (is_sensitive(variable) or looks_like_data(value) or " " in value)


def command_edits(
    tokens: Tokens,
    statements: StatementMasker,
    find_edits: Callable[[str], Sequence[Edit]],
    restore: Callable[[str], str],
    *,
    is_hive: bool,
) -> Iterator[Edit]:
    """A value that is data is taken out of its token too, since the value would be stored to fill other files."""
    variables = list(_hive_variables(tokens, is_hive))
    defining = {token.start for variable in variables for token in (*variable.name_tokens, *variable.value)}
    for token in (token for token in tokens if token.kind is Kind.COMMAND):
        if found := _VARIABLE.match(token.text):
            variables.append(_Variable(found["name"], [token], found.start("value")))
        elif token.text.lower().startswith("\\copy"):
            offset = token.start + 1
            yield from (Edit(offset + start, offset + end, new) for start, end, new in find_edits(token.text[1:]))
        elif (naming := _NAMING.match(token.text)) and naming.end() < len(token.text.rstrip("; ")):
            yield Edit(token.start + naming.end() + 1, token.start + len(token.text))
    if not variables:
        return
    uses = Uses([token for token in tokens if token.start not in defining], statements, restore)
    for name, value, offset, _ in variables:
        if name.lower().rpartition(".")[2] not in uses.as_names:
            yield Edit(value[0].start + offset, value[-1].start + len(value[-1].text))
        if not uses.could_name(name, "".join(token.text for token in value)[offset:].strip("'\"; ")):
            for token in value:
                token.text = token.text[:offset] + (f"`{MASK}`" if RUNS_A_PROGRAM.search(token.text) else MASK)


def hive_variable(statement: Tokens, *, is_hive: bool) -> tuple[Tokens, Tokens] | None:
    """The name and the value of `SET hivevar:name=value`. In Hive and Spark, `SET my.name=value` is one too."""
    has_prefix = len(statement) > 2 and statement[1].key in ("HIVEVAR", "HIVECONF") and statement[2].key == ":"
    start = 3 if has_prefix else 1
    equals = next((at for at in range(start + 1, len(statement) - 1) if statement[at].key == "="), 0)
    name = statement[start:equals]
    if not name or any(token.spaced for token in name[1:]):
        return None
    return (name, statement[equals + 1 :]) if has_prefix or (is_hive and name[0].key not in _ENGINE_SETTINGS) else None


def _hive_variables(tokens: Tokens, is_hive: bool) -> Iterator[_Variable]:
    """In a script that declares variables of its own, a plain SET assigns to those."""
    is_hive = is_hive and not any(token.key in ("DECLARE", "PROCEDURE") for token in tokens)
    for at, first in enumerate(tokens):
        if first.key == "SET":
            starts_statement = at == 0 or tokens[at - 1].key == ";" or tokens[at - 1].kind in _NO_SQL
            end = next((end for end in range(at, len(tokens)) if tokens[end].key == ";"), len(tokens))
            if found := hive_variable(tokens[at:end], is_hive=is_hive and starts_statement):
                yield _Variable("".join(token.text for token in found[0]), found[1], 0, found[0])


def _is_compared(tokens: Tokens, at: int) -> bool:
    """As `who` is in `login = :who`, but not `area` in `id = :area.f()`."""
    before = next((token.key for token in reversed(tokens[max(at - 5, 0) : at]) if token.key not in _SIGNS), "")
    return before in ("=", "<", ">", "LIKE") and "." not in [token.key for token in tokens[at + 1 : at + 3]]
