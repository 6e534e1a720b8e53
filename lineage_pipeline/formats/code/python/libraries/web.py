"""Web requests. Only an address that ends in a data file's name is a dataset, as in a shell script."""

import re

from lineage_pipeline.formats.code.python.libraries.dbt_cloud import start_cloud_job
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, frames_in
from lineage_pipeline.sdk.files.no_data import may_be_bookkeeping
from lineage_pipeline.sdk.files.paths import DATA_ARCHIVE, DATA_FILE
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.text import Text

_VERBS = frozenset({"get", "post", "put", "patch", "request", "stream", "urlopen"})
_CLIENT = re.compile(
    r"requests(?:\.sessions)?(?:\.[Ss]ession)?|httpx(?:\.(?:Async)?Client)?|aiohttp(?:\.ClientSession)?"
    r"|urllib(?:\.request|2)?|urllib3(?:\.PoolManager)?"
)
_WEB_ADDRESS = re.compile(r"https?://")
_DBT_CLOUD_RUN = re.compile(r"/accounts/[^/]+/jobs/([^/]+)/run/?$")
# Where Azure AI Search, Elasticsearch and Solr take documents, wherever those come from.
_SEARCH_INDEX = re.compile(r"/(?:docs/(?:search\.)?index|_bulk|solr/[^/]+/update(?:/\w+)*)(?:zqhole\d+x)?$")
_CREDENTIALS = ("headers", "auth", "cookies")


def rule(callee: Unknown, call: Call) -> Value:
    if callee.name in ("openStream", "getInputStream") and (made := callee.call_of("URL")):
        return _reply("get", _address(made.get(0), call), callee, call)
    if callee.name in ("run", "run_with_advanced_retry") and callee.call_of("HttpHook"):
        return _reply("request", _address(call.get(0, "endpoint"), call), callee, call)
    if callee.name == "open" and callee.call_of("build_opener"):
        return _reply("urlopen", _address(call.get(0, "fullurl"), call), callee, call)
    if callee.name not in _VERBS or callee.parent is None:
        return MISSING
    names_verb = callee.name in ("request", "stream")
    url = call.get(int(names_verb), "url")
    # A client that the code is handed gives itself away by the address.
    if not _CLIENT.fullmatch(callee.parent.path) and not (isinstance(url, Text) and _WEB_ADDRESS.match(url)):
        return MISSING
    verb = str(call.get(0, "method")).lower() if names_verb else callee.name
    return _reply(verb, _address(url, call), callee, call)


def _reply(verb: str, address: Text, callee: Unknown, call: Call) -> Unknown:
    if verb in ("get", "urlopen") and (DATA_FILE.search(address) or DATA_ARCHIVE.search(address)):
        content = call.transfers.frame(call.transfers.file(address))
        if not may_be_bookkeeping(address):
            call.recorder.needs(content)
        return callee.after(call, frames=(content,), is_exact=True)
    sent = [*call.args, *(value for name, value in call.kwargs.items() if name not in _CREDENTIALS)]
    if verb == "post" and (job := _DBT_CLOUD_RUN.search(address)):
        start_cloud_job(address.group(job, 1), call)
    body = [call.get(None, name) for name in ("data", "json", "files")]
    if verb != "get" and (_SEARCH_INDEX.search(address) or any(not frame.unseen_sources for frame in frames_in(body))):
        reason = f"data is sent by a web request to {address}, and that address names no dataset"
        call.recorder.report(call.place, GapCode.OPERATION_UNSUPPORTED, reason)
    reason = f"data from a web request to {address} is stored, and that address names no dataset"
    gap = call.recorder.gap(call.place, GapCode.SOURCE_NOT_A_DATASET, reason)
    reply = call.relational.from_outside(frames_in(sent), gap)
    return callee.after(call, frames=(reply,), is_exact=True)


def _address(given: Value, call: Call) -> Text:
    """Without its parameters."""
    if isinstance(given, Unknown) and given.name == "Request" and given.called:
        given = given.called.get(0, "url")
    url = call.as_text(Unknown("url") if given is None else given)
    return url.part(0, len(url.partition("?")[0]))
