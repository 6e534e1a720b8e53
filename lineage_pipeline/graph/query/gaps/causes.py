"""Finds the root cause of a gap: the one thing to supply or correct, which may be in another file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from lineage_pipeline.compiler.identity.holes import hole, holes_in, is_of_the_run
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import INSTALL_MACROS, SCAN_THE_CALLER, Gap, GapCode
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.graph.query.gap_reach import Reach, reach_of
from lineage_pipeline.graph.store.lookup import Store


class Cause(NamedTuple):
    """`variable` is the placeholder that a value would settle."""

    text: str
    code: GapCode
    fix: str
    variable: str | None = None

    @property
    def is_fixable(self) -> bool:
        """Whether a setting, a correction or a further source helps. The rest are the scanner's own limits."""
        if self.code is GapCode.LANGUAGE_UNSUPPORTED:
            return self.text.endswith(NOT_RECOGNISED) or "archive" in self.text
        return self.code not in _OWN_LIMITS and self.fix != SCAN_THE_CALLER


NOT_RECOGNISED = "text in a language that is not recognised"
_OWN_LIMITS = {
    GapCode.OPERATION_UNSUPPORTED,
    GapCode.STATEMENT_UNSUPPORTED,
    GapCode.EVALUATION_LIMIT,
    GapCode.DYNAMIC_SQL,
    GapCode.SOURCE_NOT_A_DATASET,
}
_ABOUT_PLACEHOLDERS = (GapCode.TEMPLATE_HOLE, GapCode.NAME_UNKNOWN)
_VARIABLE = re.compile(r"[^\W\d][\w.-]*")
# These differ from run to run, or from one round of a loop to the next, so one value would be wrong.
_OF_ONE_RUN = re.compile(
    r"(?:^|[_.])(?:year|month|week|day|hour|minute|date|time|\w*stamp|run_id|uuid|today|now|ds|ts|nodash|[ijn]|index|stem)$",
    re.IGNORECASE,
)
_DBT_VARIABLE = re.compile(r"^(?:env_)?var\('([^']+)'\) has no value")
_MACRO = re.compile(r"^the macro ([\w.]+) is not known|^\{([\w.]+)\(\)\} ")
_NEEDS_COLUMNS = re.compile(r"are not all known|(?:fields of .*|columns) are unknown|^\{columns of ")
# The first pattern that matches a reason names its cause. Any other reason is a cause of its own.
_TITLES = {
    GapCode.ROUTINE_NOT_FOUND: {r"the body of (.+?) is not known": r"the routine \1 is not among the files"},
    GapCode.LANGUAGE_UNSUPPORTED: {
        r".* is not written in SQL": "routines that are not written in SQL",
        r"an archive with code": "archives with code",
    },
    GapCode.STATEMENT_UNREADABLE: {r".*does not parse as (\w+)": r"statements that do not parse as \1"},
    GapCode.COLUMN_NOT_FOUND: {
        r"(.+) is declared without a column": r"code names columns that \1 is declared without",
        "no input has a column": "code names columns that none of its inputs has",
    },
    GapCode.COLUMN_OWNER_UNKNOWN: {".*several inputs": "columns that could belong to several inputs"},
    GapCode.TARGET_COLUMNS_UNKNOWN: {r"\d+ values meet": "values that do not line up with their target's columns"},
    GapCode.CONFLICTING_DEFINITIONS: {"(.+) has other columns here": r"\1 has conflicting definitions"},
    GapCode.SOURCE_NOT_A_DATASET: {".*web (request|server)": "data comes from web addresses"},
    GapCode.EVALUATION_LIMIT: {"calls nest too deeply": "calls nest too deeply to follow"},
    GapCode.OPERATION_UNSUPPORTED: {
        "where .* from|.*columns.* not followed|which rows or columns": "steps whose columns are not followed"
    },
    GapCode.DYNAMIC_SQL: {".* is SQL that a base class": "SQL that a base class or a framework may run"},
    GapCode.TEMPLATE_HOLE: {
        "part of the name": "parts of names are worked out at run time",
        r"\{|:\w+ stands": "parts of statements are worked out at run time",
    },
    GapCode.NAME_UNKNOWN: {
        "the file that is .* named at run time": "files are named at run time",
        "what is .* named at run time|.* so it is unknown which dataset": "tables are named at run time",
    },
}


class Causes:
    def __init__(self, store: Store, gaps: Sequence[Gap]) -> None:
        self._store = store
        self._of_job = defaultdict[NodeId | None, list[Gap]](list)
        for gap in gaps:
            self._of_job[gap.job].append(gap)
        self._uses = Counter(name for gap in gaps for name in _variables(gap))
        self._of_table: dict[NodeId, Cause] = {}

    def of(self, gap: Gap) -> Cause:
        table = self._table_without_columns(gap)
        return self._behind(table) if table else self._own(gap)

    def _own(self, gap: Gap) -> Cause:
        if variables := _variables(gap):
            name = max(sorted(variables), key=self._uses.__getitem__)
            fix = f"Give {name} a value under `variables` in .lineage/config.yaml, or scan the code that supplies it."
            return Cause(f"the variable {name} has no value", GapCode.TEMPLATE_HOLE, fix, name)
        if gap.code is GapCode.TEMPLATE_HOLE and (found := _MACRO.match(gap.reason)) and self._is_dbt(gap):
            return _missing_macro(found[1] or found[2])
        if gap.reason == NOT_RECOGNISED:
            path = PurePosixPath(gap.file)
            return Cause(f"{f'*{path.suffix}' if path.suffix else path.name}: {gap.reason}", gap.code, gap.fix)
        if gap.code is GapCode.SUBMODULE_NOT_READ:
            return Cause(f"the submodule {gap.file} is not read", gap.code, gap.fix)
        for pattern, title in _TITLES.get(gap.code, {}).items():
            if found := re.match(pattern, gap.reason):
                return Cause(
                    found.expand(title), gap.code, SCAN_THE_CALLER if gap.code in _ABOUT_PLACEHOLDERS else gap.fix
                )
        return Cause(gap.reason, gap.code, gap.fix)

    def _is_dbt(self, gap: Gap) -> bool:
        job = gap.job and self._store.job(gap.job)
        return job.extractor_id == "dbt" if job else gap.reason.startswith("the macro")

    def _table_without_columns(self, gap: Gap) -> NodeId | None:
        if not _NEEDS_COLUMNS.search(gap.reason):
            return None
        if gap.dataset or gap.job is None:
            return gap.dataset
        reads = (read.node for read in self._store.edges_of(gap.job, EdgeKind.READS))
        unknown = [node for node in reads if not self._store.dataset(node).schema.complete]
        named = (node for node in unknown if node.name.rpartition(".")[2].casefold() in gap.reason.casefold())
        return next(named, next(iter(unknown), None))

    def _behind(self, table: NodeId) -> Cause:
        """A star over a table that a star fills fails for the same cause, so the search goes upstream."""
        way: dict[NodeId, None] = {}
        while table not in self._of_table:
            way[table] = None
            gaps = list(self._gaps_of_writers(table))
            inputs = {read.node for read in self._store.edges_feeding(table)}.difference(way)
            if above := next((node for node in map(self._table_without_columns, gaps) if node in inputs), None):
                table = above
            else:
                self._of_table[table] = self._at_the_top(table, gaps)
        self._of_table |= dict.fromkeys(way, self._of_table[table])
        return self._of_table[table]

    def _gaps_of_writers(self, table: NodeId) -> Iterator[Gap]:
        for write in self._store.edges_to(table, EdgeKind.WRITES):
            yield from self._of_job.get(write.job, ())

    def _at_the_top(self, table: NodeId, gaps: Sequence[Gap]) -> Cause:
        # Only in a job that writes nothing else is a gap surely the reason.
        for gap in gaps:
            hides_columns = reach_of(gap) not in (Reach.NOTHING, Reach.STATEMENT)
            if gap.job and hides_columns and len(self._store.edges_of(gap.job, EdgeKind.WRITES)) == 1:
                return self._own(gap)
        if self._store.dataset(table).kind is DatasetKind.FILE:
            fix = "Name the columns in the code that reads it, or scan the file or the code that writes it."
        else:
            fix = "Add its CREATE TABLE to a scanned folder, or its database as a source: `lineage source add`."
        return Cause(f"the columns of {table.name} are not known", GapCode.STAR_UNRESOLVED, fix)


def _variables(gap: Gap) -> list[str]:
    """Those that `variables` can set. A label such as `part of argv` or `now()` is no variable."""
    if gap.code not in _ABOUT_PLACEHOLDERS:
        return []
    labels = [*_DBT_VARIABLE.findall(gap.reason), *holes_in(gap.reason)]
    names = filter(_VARIABLE.fullmatch, labels)
    return [name for name in names if not _OF_ONE_RUN.search(name) and not is_of_the_run(hole(name))]


def _missing_macro(name: str) -> Cause:
    package, _, _ = name.rpartition(".")
    text = f"the dbt package {package} is not installed" if package else f"the macro {name} is not known"
    return Cause(text, GapCode.TEMPLATE_HOLE, INSTALL_MACROS)
