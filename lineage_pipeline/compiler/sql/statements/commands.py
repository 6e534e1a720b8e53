"""Reads client commands, such as psql's `\\i`, sqlcmd's `:r` and SQL*Plus's `@`."""

import re

from lineage_pipeline.compiler.sql.draft import SqlString
from lineage_pipeline.compiler.sql.literals.client_commands import RUNS_A_PROGRAM, could_be_name
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.saved_rows import REDIRECTS, is_export, redirect
from lineage_pipeline.compiler.sql.statements.side_mentions.names import table_in_text
from lineage_pipeline.compiler.sql.tokens import Token
from lineage_pipeline.core.plan.query import Change, Read, Select, Star, Write, WriteMode
from lineage_pipeline.core.plan.steps import Fill, Include, Mention, Run, Step, Use
from lineage_pipeline.core.redaction import MASK, mask

_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|[^\s;"'])+""")
_INCLUDES = {
    "\\i",
    "\\ir",
    "\\include",
    "\\include_relative",
    ":r",
    "@",
    "start",
    "source",
    "\\.",
    ".read",
    "!source",
    "!load",
}
_FILLS = {"\\set", ":setvar", "define", "def", "!define"}
# They set how psql works, and fill no name.
_PSQL_SETTINGS = {
    "ON_ERROR_STOP",
    "ON_ERROR_ROLLBACK",
    "AUTOCOMMIT",
    "ECHO",
    "ECHO_HIDDEN",
    "QUIET",
    "VERBOSITY",
    "SHOW_CONTEXT",
}
_ACTS = {"\\gexec", "\\!", ".import", ".export", ".os", ".shell", ".system", "!system", "host"}
_SAVES_ONE_RESULT = {"\\g", ".once"}
_DESCRIBES = re.compile(r"\\(?:d[tvmp]?|sv|z)s?\+?|\.schema|desc")
_PSQL_VARIABLE = re.compile(r"(?<![:\w]):(\w+)")


def client_command(token: Token, reading: Reading) -> list[Step]:
    line = reading.line(token.line)
    text = re.sub(r"^@@?", "@ ", mask(reading.file.holes.restore(token.text)))
    name, *arguments = (re.sub("[\"']", "", word) for word in _WORD.findall(text.replace("=", " ", 1)))
    name = name.lower()
    if name == "\\copy":
        inner, cursor = reading.inside(SqlString(reading.text_of(token).text.part(1)))
        return inner.statements(cursor)
    if name == ".run" and len(arguments) > 1:
        name, arguments = "@", arguments[1:]
    if name in _INCLUDES and arguments:
        path = _PSQL_VARIABLE.sub(r"{\1}", arguments[0]).replace("\\", "/")
        reading.draft.includes[path] = None
        positional = enumerate(arguments[1:] if name in ("@", "start") else (), 1)  # SQL*Plus's `&1`, `&2`.
        fills = (Fill(line, str(number), value if could_be_name(value) else MASK) for number, value in positional)
        return [*fills, Include(line, path)]
    if name == "\\set" and RUNS_A_PROGRAM.search(text):
        return reading.not_followed(token.line, "the program that fills this variable")
    if name in _FILLS and len(arguments) > 1 and arguments[0] not in _PSQL_SETTINGS:
        return [Fill(line, arguments[0], _PSQL_VARIABLE.sub(r"{\1}", "".join(arguments[1:])))]
    if name in ("\\c", "\\connect") and arguments and re.fullmatch(r":?[\w{}][\w{}-]*", arguments[0]):
        return [Use(line, _PSQL_VARIABLE.sub(r"{\1}", arguments[0]))]
    if name == ".import" and reading.family != "teradata" and len(arguments) > 1:
        rows = Select(Read(reading.location(arguments[-2], line)), (Star(line),))
        table = reading.needed(parts := reading.dotted(arguments[-1]), line, reading.places.name(token, parts[-1]))
        return [Run(line, Change((Write(table, WriteMode.INSERT, rows),)))]
    if _DESCRIBES.fullmatch(name) and arguments and (described := table_in_text(arguments[0], token, reading)):
        return [Mention(line, described, if_declared=name == "desc")]  # SQL*Plus describes packages too.
    if name in REDIRECTS:
        return redirect(name, _PSQL_VARIABLE.sub(r"{\1}", "".join(arguments[:1])), line, reading)
    saves_rows = name in _SAVES_ONE_RESULT and arguments and is_export(arguments[0])
    return reading.not_followed(token.line, name) if saves_rows or (name in _ACTS and arguments != ["RESET"]) else []
