"""The parts of one scan that `lineage diff` compares."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from posixpath import basename, dirname
from typing import NamedTuple

from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.graph.store.lookup import Place

_VERSION = re.compile(r"[Vv]?\d+(?:[._-]\d+)*")
_TOKEN = re.compile(
    r"""--[^\n]*|/\*.*?\*/|\{#.*?#\}|(?P<text>'(?:[^']|'')*'|"[^"]*")|(?P<word>\w+|[^\s;])""", re.DOTALL
)


class Code(NamedTuple):
    """A job's code as tokens. `file` is its path in the repository, and `digest` that of the file's content."""

    file: str
    line: int
    tokens: tuple[str, ...] = ()
    digest: str = ""


class Use(NamedTuple):
    """A reference to a table that no file declares, or to a column that its table is declared without."""

    job: NodeId
    place: Place
    at: Code
    defines: bool
    in_dbt: bool


class ColumnFlow(NamedTuple):
    job: NodeId
    src: Place | None
    dst: Place | None
    subtype: str


@dataclass
class ScanSnapshot:
    """The comparable parts of one scan.

    `defined` are the datasets that the code declares or writes, and `declared` gives the file that declares one.
    `named` records where a job names a column explicitly. `feeds` says what a job fills from a dataset that it reads.
    `passed` has the expressions that a flow passes in routines and ephemeral models, each with its place.
    `built_by` gives the job of each view and dbt model, and `dropped` the file whose ALTER takes a column away.
    `owners` and `sources` are those of datasets and jobs. Files go by their paths in the repository, also in `gaps`.
    """

    partial: bool
    datasets: dict[NodeId, tuple[str, ...]] = field(default_factory=dict)
    complete: set[NodeId] = field(default_factory=set)
    defined: set[NodeId] = field(default_factory=set)
    jobs: dict[NodeId, Code] = field(default_factory=dict)
    edges: set[tuple[NodeId, str, NodeId]] = field(default_factory=set)
    flows: defaultdict[ColumnFlow, set[str]] = field(default_factory=lambda: defaultdict(set))
    passed: dict[ColumnFlow, dict[str, Code]] = field(default_factory=dict)
    named: dict[tuple[NodeId, Place], Code] = field(default_factory=dict)
    feeds: dict[tuple[NodeId, NodeId], tuple[NodeId, ...]] = field(default_factory=dict)
    owners: dict[NodeId, tuple[str, ...]] = field(default_factory=dict)
    # Events have none of the rest.
    kinds: dict[NodeId, DatasetKind] = field(default_factory=dict)
    declared: dict[NodeId, str] = field(default_factory=dict)
    sources: dict[NodeId, str] = field(default_factory=dict)
    built_by: dict[NodeId, NodeId] = field(default_factory=dict)
    routines: set[NodeId] = field(default_factory=set)
    files: set[str] = field(default_factory=set)
    gaps: list[Gap] = field(default_factory=list)
    has_references: bool = False
    times_named: Counter[tuple[str, NodeId]] = field(default_factory=Counter)  # By file and table.
    unresolved: list[Use] = field(default_factory=list)
    dropped: dict[Place, str] = field(default_factory=dict)

    def ran_before_the_drop(self, place: Place, job: NodeId | None, at: Code) -> bool:
        """Whether this is an earlier migration, which found the column there. What it defined for later did not."""
        drop = self.dropped.get(place)
        if drop is None or job in self.routines or job in self.built_by.values():
            return False
        return dirname(at.file) == dirname(drop) and (
            at.file == drop
            or (len(migration_version(at.file)) > 0 and migration_version(at.file) < migration_version(drop))
        )

    def is_history(self, use: Use) -> bool:
        """A column that an ALTER drops takes its indexes, comments and grants with it."""
        if use.place in self.dropped and (use.defines or use.job not in self.jobs):
            return True
        return self.ran_before_the_drop(use.place, use.job, use.at)


def migration_version(file: str) -> list[int]:
    """`V2_10__add.sql` runs after `V2_9__fill.sql`."""
    found = _VERSION.match(basename(file))
    return [int(number) for number in re.findall(r"\d+", found[0])] if found else []


def tokens(code: str | None) -> tuple[str, ...]:
    """Without layout, comments and the letter case of words."""
    return tuple(token["text"] or token["word"].lower() for token in _TOKEN.finditer(code or "") if token.lastgroup)
