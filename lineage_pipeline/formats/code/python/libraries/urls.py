"""Takes URLs apart and puts them together, and fills the dates that are formatted into names."""

import re

from lineage_pipeline.formats.code.python.functions import Class, Instance
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.text import FORMATTED, Text, joined

_URL = re.compile(r"(?P<scheme>\w+)://(?P<netloc>[^/]*)(?P<path>[^?#]*)")
_DIRECTIVES = re.compile(r"%-?[a-zA-Z](?:[-_:T ]?%-?[a-zA-Z])*")


def rule(callee: Unknown, call: Call) -> Value:
    given = call.get(0)
    if callee.name == "urljoin" and len(call.args) == 2:
        return _joined(call.as_text(given), call.as_text(call.get(1)), call)
    if not isinstance(given, Text):
        return MISSING
    if callee.name in ("urlparse", "urlsplit") and (url := _URL.match(given)) and "@" not in url["netloc"]:
        parts = {name: given.group(url, name) for name in _URL.groupindex}
        return Instance(Class("ParseResult", [], {}), parts)
    if callee.name == "strftime" and re.search("[a-z]{2}", _DIRECTIVES.sub("", given)):
        dates = ((*found.span(), call.recorder.hole("date", call.place)) for found in _DIRECTIVES.finditer(given))
        return given.substituted(dates, FORMATTED)
    return MISSING


def _joined(base: Text, relative: Text, call: Call) -> Text:
    if _URL.match(relative):
        return relative
    url = _URL.match(base)
    if url and relative.startswith("/"):
        return joined([base.part(0, url.end("netloc")), relative])
    # An unknown end of the base is taken to have its slash.
    keeps_end = url is None or not url["path"] or call.recorder.holes.is_whole(base.rpartition("/")[2])
    folder = base.part(0, len(base.rstrip("/")) if keeps_end else base.rfind("/"))
    return joined([folder, Text("/", call.place), relative.part(relative.startswith("/"))])
