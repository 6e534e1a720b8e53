"""Rewrites DB2's own SQL syntax into forms that the parser accepts."""

import re

from lineage_pipeline.sdk.text import Text

_COMMENT = re.compile(r"'[^']*'|((?<![\w-])--[^\n]*|/\*.*?\*/)", re.DOTALL)
_NATIONAL = re.compile(r"""'[^']*'|"[^"]*"|(?<![\w:])([A-Za-z]\w*[#@][\w#$@]*)""")
_TABLE = re.compile(r"SQL\s+DECLARE\s+(\S+)\s+TABLE\b", re.IGNORECASE)
_UNIT = "(?:YEAR|MONTH|DAY|HOUR|MINUTE|(?:MICRO)?SECOND)"
# Locking, isolation, hints and units, which move no data and which no parser of ours takes.
_DB2_ONLY = (
    r"\bWITH\s+(?:UR|CS|RS|RR)\b(?:\s+USE\s+AND\s+KEEP\s+\w+\s+LOCKS)?|\bFOR\s+(?:FETCH|READ)\s+ONLY\b|"
    r"\bFOR\s+UPDATE\b(?:\s+OF\s+\w+(?:\s*,\s*\w+)*)?|\bOPTIMIZE\s+FOR\s+\d+\s+ROWS?\b|\bQUERYNO\s+\d+|"
    r"\bWHERE\s+CURRENT\s+OF\s+[\w#$@-]+|\bSKIP\s+LOCKED\s+DATA\b|\bFROM\s+SYSIBM\.SYSDUMMY1\b|"
    r"\bWITH\s+DEFAULT(?=\s*[,)])|(?<=\))\s*FOR\s+:?\w+\s+ROWS\b|"
    r"\b(?:NOT\s+)?ATOMIC(?:\s+CONTINUE\s+ON\s+SQLEXCEPTION|\s*\Z)|"
    rf"(?<=[\d)])\s+{_UNIT}S\b"
)
# Each pattern with what stands in its place, after the part that is `kept`.
_REWRITES = [
    (re.compile(rf"(?P<string>'[^']*')|{pattern}", re.IGNORECASE), template)
    for pattern, template in (
        (_DB2_ONLY, " "),
        (rf"(?P<kept>[+-]\s*:?\w+)\s+{_UNIT}S?\b", ""),
        (r"\bCURRENT\s+(?P<register>DATE|TIMESTAMP|TIME)\b", r"CURRENT_\g<register>"),
        (r"\bCURRENT\s+(?:SQLID|SERVER|SCHEMA|TIMEZONE)\b", "CURRENT_USER"),
        (r"\b(?:(?:NEXT|PREVIOUS)\s+VALUE|NEXTVAL|PREVVAL)\s+FOR\s+[\w.#$@]+", "NEXT_VALUE()"),
        (r"(?<=[\s')])CONCAT\b(?!\s*\()", "||"),
    )
]


def portable(sql: Text) -> Text:
    """DB2's SQL as other engines would have it."""
    sql = uncommented(sql)
    for pattern, template in _REWRITES:
        matches = (match for match in pattern.finditer(sql) if not match["string"])
        sql = sql.substituted(
            (match.start() + len(match.groupdict().get("kept", "")), match.end(), match.expand(template))
            for match in matches
        )
    national = (found for found in _NATIONAL.finditer(sql) if found[1])
    return sql.substituted((*found.span(), _quoted(sql.group(found))) for found in national)


def _quoted(name: Text) -> Text:
    return name.changed(name.lower()).substituted([(0, 0, '"'), (len(name), len(name), '"')])


def uncommented(sql: Text) -> Text:
    return sql.substituted((*found.span(), " ") for found in _COMMENT.finditer(sql) if found[1])


def declared_table(block: Text) -> Text | None:
    """`DECLARE t TABLE`, as DCLGEN writes it, turned into DDL."""
    found = _TABLE.match(block)
    return found and portable(
        block.substituted([(0, found.start(1), "CREATE TABLE "), (found.end(1), found.end(), "")])
    )
