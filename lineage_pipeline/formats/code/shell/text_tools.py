"""Works out what `sed`, `tr` and `cut` make of a text that is known, such as a table's name or a SQL template."""

import re
from collections.abc import Callable

from lineage_pipeline.formats.code.shell.invocation import Invocation
from lineage_pipeline.sdk.datasets.queries import names_sql_file
from lineage_pipeline.sdk.sql.detection import mentions_sql
from lineage_pipeline.sdk.templating import around_holes, outside_holes
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, separated

_SUBSTITUTION = re.compile(
    r"\s*s(?P<mark>[^\w\s\\])(?P<old>(?:\\.|(?!(?P=mark))[^\\])+)(?P=mark)"
    r"(?P<new>(?:\\.|(?!(?P=mark))[^\\])*)(?P=mark)(?P<flags>[giI]*)\s*(?:;|$)"
)
_ESCAPED = re.compile(r"\\(\W)")
# A pattern of single characters, which takes no time to match.
_SIMPLE_PATTERN = re.compile(r"(?P<start>\^?)(?P<middle>(?:\\[^\w(){}+?|<>]|[^\\*\[])*?)(?P<end>(?<!\\)\$)?")
_CHARACTER = re.compile(r"\\?.")
_LOWER, _UPPER = ("a-z", "[a-z]", "[:lower:]"), ("A-Z", "[A-Z]", "[:upper:]")
_AWK_FIELD = re.compile(r"\s*\{\s*print\s+\$([1-9])\s*;?\s*\}\s*")


def filtered(text: Text, command: Invocation) -> Text:
    """Where the change is not understood, SQL is taken to keep its tables, and other text is unknown."""
    recorder, tool = command.recorder, _TOOLS.get(command.name)
    if recorder.holes.is_whole(text):
        return text
    if tool and (result := tool(text, command)) is not None:
        return result
    is_code = text.whole_file or names_sql_file(text) or mentions_sql(text)
    if is_code and not _picks_parts(command):
        return text
    return recorder.hole(command.name, command.place, recorder.frames_in_text(text))


def _picks_parts(command: Invocation) -> bool:
    """As a script does that looks for a version or a directive in a file of SQL."""
    switches = "".join(word for word in command.words if re.fullmatch("-[a-zA-Z]+", word))
    return {"sed": "n" in switches, "grep": "v" not in switches, "cut": True}.get(command.name, False)


def _sed(text: Text, command: Invocation) -> Text | None:
    options = command.options("-e --expression -f")
    if options.has("-n -f -E -r"):
        return None
    for script in options.all("-e --expression") or options.plain[:1]:
        position = 0
        while position < len(script):
            found = _SUBSTITUTION.match(script, position)
            if found is None or (replaced := _substituted(text, script, found)) is None:
                return None
            text, position = replaced, found.end()
    return text


def _substituted(text: Text, script: Text, found: re.Match[str]) -> Text | None:
    old, new = _SIMPLE_PATTERN.fullmatch(found["old"]), script.group(found, "new")
    if old is None or re.search(r"&|\\\w", _ESCAPED.sub("", new)):
        return None
    middle = _CHARACTER.sub(
        lambda character: "." if character[0] == "." else re.escape(character[0][-1]), old["middle"]
    )
    flags = re.MULTILINE | (re.IGNORECASE if "i" in found["flags"].lower() else 0)
    matches = list(outside_holes(text, re.finditer(old["start"] + middle + (old["end"] or ""), text, flags)))
    if "g" not in found["flags"]:
        first_of_line = {text.rfind("\n", 0, match.start()): match for match in reversed(matches)}
        matches = list(reversed(first_of_line.values()))
    new = new.sub(_ESCAPED, lambda escaped: escaped[1])
    return text.substituted(((*match.span(), new) for match in matches), CONSTANT_ELSEWHERE) if matches else text


def _tr(text: Text, command: Invocation) -> Text | None:
    old, new, *others = *command.words[1:], "", ""
    if (old in _LOWER and new in _UPPER) or (old in _UPPER and new in _LOWER):
        return text.changed(around_holes(text, str.upper if new in _UPPER else str.lower))
    if old == "-d" and new in ("\\r", "\\n"):
        return text
    if len(old) == len(new) == 1 and not any(others):
        return text.changed(around_holes(text, lambda plain: plain.replace(old, new)))
    return None


def _cut(text: Text, command: Invocation) -> Text | None:
    options = command.options("-d -f --delimiter --fields")
    return _field(text, options.get("-d --delimiter") or "\t", options.get("-f --fields") or "", command)


def _awk(text: Text, command: Invocation) -> Text | None:
    options = command.options("-F")
    program = _AWK_FIELD.fullmatch("".join(options.plain[:1]))
    return _field(text, options.get("-F") or " ", program[1], command) if program else None


def _field(text: Text, separator: str, number: str, command: Invocation) -> Text | None:
    """Of each line. A hole may hold the separator, so no field is counted across one."""
    if len(separator) != 1 or not number.isdecimal() or command.recorder.holes.occurs_in(text):
        return None
    field = re.compile(r"\S+" if separator == " " else f"(?:^|(?<={re.escape(separator)}))[^{re.escape(separator)}]*")
    lines = [[line.group(found) for found in field.finditer(line)] for line in text.lines()]
    if not all(0 < int(number) <= len(fields) for fields in lines):
        return None
    return separated("\n", [fields[int(number) - 1] for fields in lines])


def _grep(text: Text, command: Invocation) -> Text | None:
    """It often leaves out a list's comments, which are gone already."""
    options = command.options("")
    return text if options.has("-v") and "".join(options.plain[:1]).startswith(("^#", "^$", "#")) else None


_TOOLS: dict[str, Callable[[Text, Invocation], Text | None]] = {
    "sed": _sed,
    "tr": _tr,
    "cut": _cut,
    "awk": _awk,
    "grep": _grep,
    **dict.fromkeys(("sort", "uniq", "iconv"), lambda text, _: text),
}
