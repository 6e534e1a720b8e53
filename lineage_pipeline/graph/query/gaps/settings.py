"""The settings that would remove a cause's gaps. What only the user can know is left as `<a blank>`."""

import re
from collections.abc import Sequence
from typing import Any

from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.graph.query.gaps.causes import NOT_RECOGNISED, Cause

_CONFIG, _ALIASES = ".lineage/config.yaml", ".lineage/aliases.yaml"
_SQL_WORDS = {"select", "insert", "merge"}
_DBT_CLOUD_JOB = re.compile(r"dbt Cloud job ([^\s,]+)")
_GLOB_CHARACTER = re.compile(r"[*{}\[\]]")


def settings_for(cause: Cause, gaps: Sequence[Gap]) -> dict[str, dict[str, Any]]:
    """By the file that they go in. Empty where no setting helps."""
    own = [gap for gap in gaps if gap.code is cause.code]
    if cause.variable:
        return {_CONFIG: {"variables": {cause.variable: "<value>"}}}
    if not own:
        return {}
    match cause.code:
        case GapCode.STATEMENT_UNREADABLE if cause.text.startswith("statements that do not parse as"):
            return _rule(own, dialect="<dialect>")
        case GapCode.LANGUAGE_UNSUPPORTED if cause.text.endswith(NOT_RECOGNISED):
            like_sql = [gap for gap in own if _SQL_WORDS.intersection(gap.spells or ())]
            return _rule(like_sql, format="<sql or skip>")
        case GapCode.ENCODING_AMBIGUOUS:
            return _rule(own, encoding="<encoding>")
        case GapCode.HEADER_AMBIGUOUS:
            return _rule(own, format="csv_with_header")
        case GapCode.FORMAT_AMBIGUOUS:
            return _rule(own, format="<format>")
        case GapCode.LINK_NOT_STATED if found := _DBT_CLOUD_JOB.search(cause.text):
            return {_CONFIG: {"links": [{"dbt_cloud_job": found[1], "runs": {"dbt": "<project folder>"}}]}}
        case GapCode.TABLE_AMBIGUOUS if table := own[0].dataset:
            return {_ALIASES: {"aliases": [{"from": {"name": table.name}, "to": {"name": "<full name>"}}]}}
    return {}


def _rule(gaps: Sequence[Gap], **keys: str) -> dict[str, dict[str, Any]]:
    files = sorted({"/" + _GLOB_CHARACTER.sub("?", gap.file) for gap in gaps})
    return {_CONFIG: {"rules": [{"files": files, **keys}]}} if files else {}
