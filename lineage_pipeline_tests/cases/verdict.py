"""Scans a case's project and lists where the result differs from the case."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from lineage_pipeline import analyze
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline_tests.cases.case import Case
from lineage_pipeline_tests.cases.findings import edge_facts, event_sets, exact_names, graph_sets, name_of
from lineage_pipeline_tests.cases.matching import Difference, compare, fits
from lineage_pipeline_tests.trees import write_tree


@dataclass(frozen=True)
class Verdict:
    differences: dict[str, Difference]
    problems: list[str]
    gaps: tuple[Gap, ...]

    def __str__(self) -> str:
        gaps = [f"(gap {gap.code} {gap.file}:{gap.line}: {gap.reason})" for gap in self.gaps]
        return "\n".join(self.problems + gaps)


def judge(case: Case, folder: Path) -> Verdict:
    lineage = analyze(write_tree(folder / "project", case.files), case.dialect)
    events, graph = lineage.events(), lineage.graph
    differences = _compare_sets(case, event_sets(events) | graph_sets(graph))
    problems = [f"missing {key}: {item}" for key, found in differences.items() for item in found.missing]
    problems += [f"extra {key}: {item}" for key, found in differences.items() for item in found.extra]
    problems += [*_wrong_edge_facts(case, graph), *_wrong_nodes(case, graph), *_bad_citations(case, graph)]
    output = json.dumps([events, msgspec.to_builtins(graph)])
    problems += [f"must be absent: {text}" for text in case.absent if json.dumps(text)[1:-1] in output]
    return Verdict(differences, problems, graph.gaps)


def _compare_sets(case: Case, found: dict[str, set[str]]) -> dict[str, Difference]:
    allowed = {**case.allowed, "columns": case.optional, "reads": case.writes + case.allowed.get("reads", [])}
    return {
        key: compare([item for item in wanted if not _is_star(item)], allowed.get(key, ()), items)
        for key, items in found.items()
        if (wanted := getattr(case, key)) is not None
    }


def _is_star(item: str) -> bool:
    """Other tools state a star over an unknown table as an edge."""
    return any(name.endswith(".*") for name in item.split(" -> ")) and " -> " in item


def _wrong_edge_facts(case: Case, graph: Graph) -> Iterator[str]:
    for key, facts in edge_facts(graph).items():
        for edge, wanted in getattr(case, key).items():
            found = {value for label, values in facts.items() if fits(edge, label) for value in values}
            if found != set(wanted.split(", ")):
                yield f"{key} of {edge}: {sorted(found)}, not {wanted}"


def _wrong_nodes(case: Case, graph: Graph) -> Iterator[str]:
    for name, wanted in case.schemas.items():
        found = [[c.name.lower() for c in d.schema.columns] for d in graph.datasets if fits(name, name_of(d.id))]
        if found != [[column.lower() for column in wanted]]:
            yield f"schema of {name}: {found}, not {wanted}"
    dialects = {record.path: record.dialect for record in graph.files}
    for path, wanted in case.dialects.items():
        if dialects.get(path) != wanted:
            yield f"dialect of {path}: {dialects.get(path)}, not {wanted}"
    if case.names is not None and exact_names(graph) != set(case.names):
        yield f"names: {sorted(exact_names(graph))}, not {sorted(case.names)}"


def _bad_citations(case: Case, graph: Graph) -> Iterator[str]:
    for file, line in sorted({(e.evidence.file, e.evidence.line) for e in (*graph.edges, *graph.column_edges)}):
        if not 1 <= line <= len(case.files.get(file, "").splitlines()):
            yield f"an edge cites {file}:{line}, which does not exist"
