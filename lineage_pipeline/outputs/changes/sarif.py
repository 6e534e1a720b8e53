"""A change report as SARIF 2.1.0, for code scanning."""

import json
import re
from hashlib import sha256
from urllib.parse import quote

from lineage_pipeline.graph.changes.findings import Rule
from lineage_pipeline.graph.query.answers import Answer

_NEW_GAP = "new_gap"
_DESCRIPTIONS = {
    Rule.DOES_NOT_PARSE: "Code does not parse",
    Rule.DATASET_REMOVED: "A dataset is removed",
    Rule.COLUMN_REMOVED: "A removed column is still used",
    Rule.JOB_STILL_RUN: "A removed or moved job is still run",
    Rule.UNKNOWN_TABLE: "Code names a table or a model that does not exist",
    Rule.UNKNOWN_COLUMN: "Code names a column that does not exist, or that is ambiguous",
    Rule.UNKNOWN_ROUTINE: "Code calls a routine that does not exist",
    Rule.UNKNOWN_MACRO: "Code calls a macro that does not exist",
    Rule.COLUMN_COUNT: "Columns do not line up",
    Rule.CYCLE: "A view or a model is built from itself",
    Rule.JOB_REMOVED: "A job is removed",
    Rule.UNCHECKED_NAME: "A new name cannot be checked",
    Rule.STALE_DESCRIPTION: "A column that does not exist is described",
    Rule.NOT_COMPARED: "Part of the repository is not compared",
    _NEW_GAP: "The lineage of new code cannot be worked out",
}
_MOST_RESULTS = 25_000  # GitHub refuses a run with more.


def as_sarif(answer: Answer) -> list[str]:
    results = [*map(_of_finding, answer["findings"])]
    results += (_result(_NEW_GAP, "note", gap["reason"], gap["file"], gap["line"]) for gap in answer["new_gaps"])
    rules = [{"id": rule, "shortDescription": {"text": text}} for rule, text in _DESCRIPTIONS.items()]
    run = {"tool": {"driver": {"name": "lineage-pipeline", "rules": rules}}, "results": results[:_MOST_RESULTS]}
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2).splitlines()


def _of_finding(finding: Answer) -> Answer:
    """GitHub shows a suppressed result all the same, so an accepted one is only a note."""
    is_accepted = finding["level"] == "accepted"
    file, level = finding["file"] or finding["was_in"], "note" if is_accepted else finding["level"]
    result = _result(finding["rule"], level, finding["message"], file, finding["line"])
    if is_accepted:
        result["suppressions"] = [{"kind": "external", "justification": finding["reason"] or "It is accepted."}]
    return result


def _result(rule: str, level: str, message: str, file: str | None, line: int | None) -> Answer:
    """The fingerprint has no line, so that an alert stays the same one when its code moves down."""
    place = {"artifactLocation": {"uri": quote(file or ".")}, "region": {"startLine": max(line or 1, 1)}}
    return {
        "ruleId": rule,
        "level": level,
        "message": {"text": _plain(message)},
        "locations": [{"physicalLocation": place}],
        "partialFingerprints": {"lineage/v1": sha256(json.dumps([rule, file, message]).encode()).hexdigest()},
    }


def _plain(text: str) -> str:
    """In a SARIF message, brackets make a link and braces a placeholder."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", text).replace("{", "{{").replace("}", "}}")
