"""Values whose name stands apart from them, as ETL tools and COBOL have it."""

import re
from collections.abc import Iterator

from lineage_pipeline.redaction.names import TRIGGERS, Naming, classify
from lineage_pipeline.redaction.secret import Rule, Secret, SecretKind

_LONGEST_NAME = 60
_NAME_END = re.compile(r"[\w-]{0,60}")
_NAME_START = re.compile(r"[\w-]*$")
_VALUE = r"(?P<value>[^\"<&\r\n]{1,500})"
# What must stand before the name, and what leads from it to the value.
_FORMS = [
    (re.compile(before + "$", re.IGNORECASE), re.compile(after, re.IGNORECASE))
    for before, after in (
        ("<", r"[^<>]{0,200}><!\[CDATA\[(?!#[\w.$]+#\])(?P<value>[^\]\r\n]{1,500})"),
        (r'name="%{0,2}', rf'"[^<>]{{0,400}}?\s(?:value|rawValue)="(?!context\.|true"|false")(?:&quot;)?{_VALUE}'),
        (r'"name":\s?"', rf'",\s?"elements":[^\]]{{0,40}}?"values":[^\]}}]{{0,60}}?"value":\s?"(?!\$\{{){_VALUE}'),
        (r"\b\d\d\s+", r"\s+PIC(?:TURE)?\s[^.]{1,80}?\bVALUE\s+(?:IS\s+)?['\"](?P<value>[^'\"\r\n]{1,200})"),
    )
]
_MOVED = re.compile(r"\bMOVE\s+['\"](?P<value>[^'\"\r\n]{1,200})['\"]\s+TO\s+$", re.IGNORECASE)


def _read_labelled(text: str, at: int) -> Iterator[Secret]:
    head, tail = _NAME_START.search(text, max(at - _LONGEST_NAME, 0), at), _NAME_END.match(text, at)
    if not head or not tail or classify(text[head.start() : tail.end()]) is not Naming.SECRET:
        return
    start = head.start()
    found = [
        after.match(text, tail.end()) for before, after in _FORMS if before.search(text, max(start - 12, 0), start)
    ]
    for each in filter(None, (*found, _MOVED.search(text, max(start - 260, 0), start))):
        yield Secret(*each.span("value"), SecretKind.ASSIGNMENT)


RULES = (Rule(TRIGGERS, _read_labelled),)
