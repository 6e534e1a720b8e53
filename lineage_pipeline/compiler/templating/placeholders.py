"""Placeholders that a program or a client fills by plain substitution: `${x}`, `$(x)`, `{x}`, `&x`, `:x`, `@x@`."""

import re
from collections.abc import Mapping
from functools import cache

from lineage_pipeline.compiler.templating.holes import Holes

_NAME = r"[A-Za-z_]\w*"
_ANYWHERE = rf"\$\{{(?:\w+:(?![-=]))?(?P<shell>[\w.]+)[^{{}}\n]*\}}|\$\((?P<sqlcmd>{_NAME})\)"
# As autoconf, CMake and PostgreSQL's extensions have it: `@extschema@`.
_AUTOCONF = rf"(?<![\w@])@(?P<autoconf>{_NAME}(?::\w+)?)@(?![@'`\"%])"
_FORMAT = r"(?<!\{)\{(?P<format>[\w.]*)(?:![rs])?\}(?!\})"
_BY_FAMILY = {
    "oracle": r"&&?(?P<client>\w+)\.?",
    "snowflake": rf"&\{{?(?P<client>{_NAME})\}}?|<%\s*(?P<cli>[\w.]+)\s*%>",
    "postgres": rf'(?<![:\w\]]):(?P<client>"{_NAME}"|{_NAME}(?=\.)|(?<=\.:){_NAME})',
}
_IF_GIVEN = rf"(?<![:@\w])[:@$](?P<given>{_NAME})|%\((?P<percent>{_NAME})\)s"
_INERT = r"--[^\n]*|/\*.*?\*/"
_STRING = r"'(?:[^'\n]++|'')*+'"
# Each branch starts with a literal, which lets the search skip ahead.
_ANY_MARK = re.compile(r'\{|&|\$\(|<%|@[\w:]+@|:"|\.:|:(?<![:\w]:)\w+\.')


def fill_placeholders(text: str, variables: Mapping[str, str], holes: Holes, family: str) -> str:
    """Each placeholder becomes its value, or a hole. Lines keep their numbers."""
    if not variables and not _ANY_MARK.search(text):
        return text
    values = {name.lower(): " ".join(value.splitlines()) for name, value in variables.items() if isinstance(value, str)}

    def fill(found: re.Match[str], in_string: bool = False) -> str:
        kind = found.lastgroup
        if kind is None:
            return found[0]
        if kind == "string":
            return _pattern(family, in_string=True).sub(lambda inner: fill(inner, in_string=True), found[0])
        name = found[kind].strip('"')
        if name.lower() in values:
            return values[name.lower()]
        # Braces, colons and ampersands in a string are mostly just that.
        if kind in ("given", "percent") or (in_string and kind not in ("shell", "sqlcmd")):
            return found[0]
        return holes.add(name)

    return _pattern(family).sub(fill, text)


@cache
def _pattern(family: str, in_string: bool = False) -> re.Pattern[str]:
    placeholders = [_ANYWHERE, _AUTOCONF, _FORMAT, *filter(None, [_BY_FAMILY.get(family)]), _IF_GIVEN]
    around = [] if in_string else [_INERT, rf"(?P<string>{_STRING})"]
    return re.compile("|".join([*around, *placeholders]), re.DOTALL)
