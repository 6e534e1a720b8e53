"""Scans a case's project and lists where the result differs from the case."""

import json
import traceback
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from lineage_pipeline.compiler.templating.holes import LEAKED_MARKER
from lineage_pipeline.core.model.gaps import Gap
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.sdk.manifest import function_of
from lineage_pipeline.sdk.mistakes import keeping_errors
from lineage_pipeline.sdk.testing.case import Case
from lineage_pipeline.sdk.testing.matching import Difference, compare, fits
from lineage_pipeline.sdk.testing.notation import edge_facts, event_sets, exact_names, graph_sets, name_of

# The whole scanner is built on the SDK, so the runner reaches it as a manifest reaches a reader: by its public name.
_ANALYZE = "lineage_pipeline:analyze"


@dataclass(frozen=True)
class Verdict:
    """The case passes if there are no `problems`. `gaps` are all that the scan reported, expected or not.

    `errors` are those that plug-ins raised, of which a gap only gives the type and the line.
    """

    differences: dict[str, Difference]
    problems: list[str]
    gaps: tuple[Gap, ...]
    errors: tuple[BaseException, ...] = ()

    def __str__(self) -> str:
        gaps = [f"(gap {gap.code} {gap.file}:{gap.line}: {gap.reason})" for gap in self.gaps]
        tracebacks = ["".join(traceback.format_exception(error)).rstrip() for error in self.errors]
        return "\n".join(self.problems + gaps + tracebacks)


def check(case: Case) -> None:
    """Raises `AssertionError` with all that is missing or extra, unless the case passes."""
    with TemporaryDirectory() as folder:
        verdict = judge(case, Path(folder))
    if verdict.problems:
        raise AssertionError(f"{case.id}: {case.why}\n{verdict}")


def judge(case: Case, folder: Path) -> Verdict:
    """Writes the case's files below `folder`, and scans them in this process with the installed plug-ins."""
    (project := folder / "project").mkdir(parents=True, exist_ok=True)
    for path, text in case.files.items():
        (project / path).parent.mkdir(parents=True, exist_ok=True)
        (project / path).write_bytes(text.encode())
    with keeping_errors() as errors:
        lineage = function_of(_ANALYZE)(project, case.dialect)
    events, graph = lineage.events(), lineage.graph
    differences = _compare_sets(case, event_sets(events) | graph_sets(graph))
    problems = [f"missing {key}: {item}" for key, found in differences.items() for item in found.missing]
    problems += [f"extra {key}: {item}" for key, found in differences.items() for item in found.extra]
    problems += [*_wrong_edge_facts(case, graph), *_wrong_nodes(case, graph), *_bad_citations(case, graph)]
    problems += _wrong_references(case, graph)
    output = json.dumps([events, msgspec.to_builtins(graph)])
    problems += [f"must be absent: {text}" for text in case.absent if json.dumps(text)[1:-1] in output]
    if (marker := LEAKED_MARKER.search(output)) and not any(map(LEAKED_MARKER.search, case.files.values())):
        problems.append(
            f"an internal marker is in the output: {output[max(marker.start() - 60, 0) : marker.end() + 30]}"
        )
    return Verdict(differences, problems, graph.gaps, tuple(errors))


def _compare_sets(case: Case, found: dict[str, set[str]]) -> dict[str, Difference]:
    allowed: dict[str, list[str]] = {str(key): items for key, items in case.allowed.items()}
    allowed |= {"columns": case.optional, "reads": case.writes + case.allowed.get("reads", [])}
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
        found = [
            [column.name.lower() for column in dataset.schema.columns]
            for dataset in graph.datasets
            if fits(name, name_of(dataset.id))
        ]
        if found != [[column.lower() for column in wanted]]:
            yield f"schema of {name}: {found}, not {wanted}"
    records = {record.path: record for record in graph.files}
    for field, stated in ("dialect", case.dialects), ("format", case.formats):
        for path, value in stated.items():
            if (actual := getattr(records.get(path), field, None)) != value:
                yield f"{field} of {path}: {actual}, not {value}"
    if case.names is not None and exact_names(graph) != set(case.names):
        yield f"names: {sorted(exact_names(graph))}, not {sorted(case.names)}"


def _wrong_references(case: Case, graph: Graph) -> Iterator[str]:
    for name, wanted in case.editable.items():
        found = {
            f"{reference.file}:{reference.line}:{reference.position}"
            for reference in graph.references
            if reference.editable and fits(name, f"{name_of(reference.dataset)}.{reference.column}".rstrip("."))
        }
        if found != set(filter(None, wanted.split(", "))):
            yield f"editable references of {name}: {sorted(found)}, not {wanted}"


def _bad_citations(case: Case, graph: Graph) -> Iterator[str]:
    cited = [*(edge.evidence for edge in graph.edges), *(edge.evidence for edge in graph.column_edges)]
    for file, line in sorted({(evidence.file, evidence.line) for evidence in cited}):
        if not 1 <= line <= len(case.files.get(file, "").splitlines()):
            yield f"an edge cites {file}:{line}, which does not exist"
