"""Placeholders that a program or a client fills by plain substitution: `${x}`, `$(x)`, `{x}`, `&x`, `:x`, `@x@`."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.text.source_text import Replacement, SourceText
from lineage_pipeline.core.text.span import Span

_NAME = r"[A-Za-z_]\w*"
_ANYWHERE = rf"\$\{{(?:\w+:(?![-=]))?(?P<shell>[\w.]+)[^{{}}\n]*\}}|\$\((?P<sqlcmd>{_NAME})\)"
# As autoconf, CMake and PostgreSQL's extensions have it: `@extschema@`.
_AUTOCONF = rf"(?<![\w@])@(?P<autoconf>{_NAME}(?::\w+)?)@(?![@'`\"%])"
_FORMAT = r"(?<!\{)\{(?P<format>[\w.]*)(?:![rs])?\}(?!\})"
_BY_FAMILY = {
    # SQL*Plus drops one dot after a variable. A script that writes `&owner.orders` is filled by a tool that keeps it.
    "oracle": r"&&?(?P<client>\w+)(?:\.(?=\.)|(?i:(?<!schema)(?<!owner)(?<!schema_name))\.)?",
    "snowflake": rf"&\{{?(?P<client>{_NAME})\}}?|<%\s*(?P<cli>[\w.]+)\s*%>",
    # psql also fills one at the end of a name, as in `tides_:port`.
    "postgres": rf'(?:(?<![:\w\]])|(?<=_)):(?P<client>"{_NAME}"|{_NAME}(?=\.)|(?<=[._]:){_NAME}\b(?!["\]]))',
}
_IF_GIVEN = rf"(?<![:@\w])[:@$](?P<given>{_NAME})|%\((?P<percent>{_NAME})\)s"
_INERT = r"--[^\n]*|/\*.*?\*/"
_STRING = r"'(?:[^'\n]++|'')*+'"
# Each branch starts with a literal, which lets the search skip ahead.
_ANY_MARK = re.compile(r'\{|&|\$\(|<%|@[\w:]+@|:"|\.:|_:\w|:(?<![:\w]:)\w+\.')


def fill_placeholders(text: SourceText, variables: Mapping[str, str], holes: Holes, family: str) -> SourceText:
    """Each placeholder becomes its value, or a hole. Either is cited at the placeholder."""
    if not variables and not _ANY_MARK.search(text):
        return text
    given = {
        name.lower(): name for name in variables
    }  # Only a value that is put in is looked up, and so counts as used.

    def replacements(start: int, end: int, *, in_string: bool) -> Iterator[Replacement]:
        for found in _pattern(family, in_string).finditer(text, start, end):
            kind = found.lastgroup
            if kind == "string":
                yield from replacements(*found.span(), in_string=True)
            elif (
                kind
                and (name := found[kind].strip('"')).lower() in given
                and isinstance(value := variables[given[name.lower()]], str)
            ):
                yield *found.span(), put_in(value, text.span(*found.span()))
            # Braces, colons and ampersands in a string are mostly just that.
            elif kind in ("shell", "sqlcmd") or (kind not in (None, "given", "percent") and not in_string):
                yield *found.span(), holes.add(name)

    return text.substituted(replacements(0, len(text), in_string=False))


def put_in(value: str, placeholder: Span) -> str:
    """A value on one line, without its secrets. If it knows where it is written, its names can be edited there."""
    line = mask(" ".join(value.splitlines()))
    return value.cited_at(placeholder) if isinstance(value, SourceText) and line == value else line


@cache
def _pattern(family: str, in_string: bool = False) -> re.Pattern[str]:
    placeholders = [_ANYWHERE, _AUTOCONF, _FORMAT, *filter(None, [_BY_FAMILY.get(family)]), _IF_GIVEN]
    around = [] if in_string else [_INERT, rf"(?P<string>{_STRING})"]
    # Looking at the first character spares most places a try of each alternative.
    return re.compile("(?=[-/'$@{&<:%])(?:" + "|".join([*around, *placeholders]) + ")", re.DOTALL)
