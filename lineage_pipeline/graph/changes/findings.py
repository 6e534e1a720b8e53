"""What the gate finds in a change, and whether the accepted file lets it pass."""

from collections.abc import Iterable
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import NamedTuple

from lineage_pipeline.core.config.accepted_file import Acceptance
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.graph.changes.scan import Code
from lineage_pipeline.graph.store.lookup import Place


class Rule(StrEnum):
    """In the order of the report, which puts causes before their effects."""

    DOES_NOT_PARSE = "does_not_parse"
    DATASET_REMOVED = "dataset_removed"
    COLUMN_REMOVED = "column_removed"
    JOB_STILL_RUN = "job_still_run"
    UNKNOWN_TABLE = "unknown_table"
    UNKNOWN_COLUMN = "unknown_column"
    UNKNOWN_ROUTINE = "unknown_routine"
    UNKNOWN_MACRO = "unknown_macro"
    COLUMN_COUNT = "column_count"
    CYCLE = "cycle"
    JOB_REMOVED = "job_removed"
    UNCHECKED_NAME = "unchecked_name"
    STALE_DESCRIPTION = "stale_description"
    NOT_COMPARED = "not_compared"

    @property
    def breaks(self) -> bool:
        return self not in (Rule.JOB_REMOVED, Rule.UNCHECKED_NAME, Rule.STALE_DESCRIPTION, Rule.NOT_COMPARED)


_RANKS = {rule: rank for rank, rule in enumerate(Rule)}


class Finding(NamedTuple):
    """`name` is what the code `at` that place names, and `place` its node, if it has one. `job` is that code's.

    A removal that no code runs into is at no place, and `was_in` the file that had what is removed.
    """

    rule: Rule
    message: str
    name: str = ""
    at: Code | None = None
    job: NodeId | None = None
    place: Place | None = None
    was_in: str = ""

    @property
    def file(self) -> str:
        return self.at.file if self.at else ""

    def __str__(self) -> str:
        return f"{self.message} ({self.at.file}:{self.at.line})" if self.at else self.message


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """A file that repeats a mistake is told of the first."""
    by_rank = sorted(findings, key=lambda found: (_RANKS[found.rule], found.name, found.file, found.at or ()))
    distinct: dict[tuple[str, str], Finding] = {}
    for finding in by_rank:
        distinct.setdefault((finding.message, finding.file), finding)
    return list(distinct.values())


def acceptance_of(finding: Finding, acceptances: Iterable[Acceptance]) -> Acceptance | None:
    """Both the name and the file must agree, so accepting a removal does not hide the code that it breaks."""
    fitting = (
        entry for entry in acceptances if _fits(finding.name, entry.name, ".") and _fits(finding.file, entry.file, "/")
    )
    return next(fitting, None)


def _fits(text: str, pattern: str | None, separator: str) -> bool:
    """A pattern may leave out the leading parts. Only its `*` is special."""
    if not text or not pattern:
        return not text and not pattern
    glob = pattern.lower().replace("[", "[[]").replace("?", "[?]")
    return fnmatchcase(text.lower(), glob) or fnmatchcase(text.lower(), f"*{separator}{glob}")
