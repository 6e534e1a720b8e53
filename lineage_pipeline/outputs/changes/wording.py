"""The sentences that the forms of a change report share."""

import json

from lineage_pipeline.core.config.accepted_file import ACCEPTED_FILE
from lineage_pipeline.graph.changes.findings import Rule
from lineage_pipeline.graph.query.answers import Answer

HOW_TO_ACCEPT = f"If this is meant, commit these lines in {ACCEPTED_FILE.as_posix()}"
ROLES = {
    "dashboard": "Dashboards",
    "mart": "Marts",
    "semantic": "Metrics and semantic models",
    "intermediate": "On the way",
}


def verdict(answer: Answer) -> str:
    if count := len(answer["breaking"]):
        sentence = f"Breaking: {count:,} {'problem' if count == 1 else 'problems'}."
    elif answer["exit_code"]:
        sentence = "Jobs are removed."
    elif not answer["changed"]:
        sentence = "No change in the code that could be checked." if findings(answer, "warning") else "No change."
    elif answer["new_gaps"] or findings(answer, "warning"):
        sentence = "Nothing breaks in the code that could be checked."
    else:
        sentence = "Nothing else breaks." if findings(answer, "accepted") else "Nothing breaks."
    return f"{sentence} A scan was PARTIAL, so this may be wrong." if answer["partial"] else sentence


def findings(answer: Answer, level: str) -> list[Answer]:
    return [finding for finding in answer["findings"] if finding["level"] == level]


def stated(finding: Answer) -> str:
    reason = f": {finding['reason']}" if finding["reason"] else ""
    return f"{finding['message']}{_place(finding)}{reason}"


def stated_gap(gap: Answer) -> str:
    return f"{gap['reason']}{_place(gap)}"


def _place(found: Answer) -> str:
    if not found["file"]:
        return ""
    return f" ({found['file']}:{found['line']})" if found["line"] else f" ({found['file']})"


def downstream_by_role(answer: Answer) -> dict[str, list[Answer]]:
    groups = {title: [row for row in answer["downstream"] if row["role"] == role] for role, title in ROLES.items()}
    return {title: rows for title, rows in groups.items() if rows}


def changes_by_title(answer: Answer) -> dict[str, list[str]]:
    return {key.replace("_", " ").capitalize(): items for key, items in answer["changes"].items() if items}


def lines_to_accept(answer: Answer) -> list[str]:
    """Only removals are offered, since the other problems are better mended. JSON is YAML too."""
    removals = (Rule.DATASET_REMOVED, Rule.JOB_REMOVED)
    return [
        f"  - {{name: {json.dumps(finding['name'], ensure_ascii=False)}}}"
        for finding in answer["findings"]
        if finding["rule"] in removals and finding["level"] != "accepted" and not finding["file"]
    ]
