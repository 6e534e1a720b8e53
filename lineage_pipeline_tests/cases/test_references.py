"""Over all cases: the source at every editable reference spells its name, however the file is encoded."""

import codecs
import re
from collections import Counter
from pathlib import PurePosixPath

import pytest

from lineage_pipeline import analyze
from lineage_pipeline.core.model.references import is_name_of
from lineage_pipeline.sdk.testing import load_cases
from lineage_pipeline_tests.cases import DATA
from lineage_pipeline_tests.trees import write_tree

CASES = [case for path in sorted(DATA.glob("*.yaml")) for case in load_cases(path)]
# The fewest editable references in the files of each suffix, so that a reader cannot pass by marking none.
FLOORS = {
    ".sql": 4000,
    ".bteq": 15,
    ".pkb": 10,
    ".prc": 10,
    ".trg": 10,
    ".py": 550,
    ".ipynb": 50,
    ".java": 30,
    ".scala": 28,
    ".sh": 80,
    ".cbl": 70,
    ".xml": 40,
    ".yaml": 110,
    ".csv": 10,
    ".dtsx": 20,
    ".item": 80,
    ".dsx": 30,
    ".transformation": 5,
    ".tmdl": 200,
    ".bim": 40,
    ".json": 25,
}
ENCODINGS = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "UTF-8 with a mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16 with a mark and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}
# A tab, a letter of two bytes and one beyond the basic plane: each is one character.
COMMENT = "/*\té𝄞*/ "
CLAUSE = re.compile(r"^ *(?=(?:SELECT|INSERT|UPDATE|FROM|JOIN|WHERE|CREATE) )", re.MULTILINE | re.IGNORECASE)


def scan(case, folder, files=None):
    return analyze(write_tree(folder / "project", files or case.files), case.dialect).graph


def misspelt(files, graph):
    """The editable references whose place holds something else than their name."""
    lines = {path: text.replace("\r\n", "\n").replace("\ufeff", "").split("\n") for path, text in files.items()}
    for reference in graph.references:
        if reference.editable:
            written = lines[reference.file][reference.line - 1][reference.position - 1 : reference.end_position - 1]
            name = reference.column.lower()
            if not (written.lower() == name if name else written and is_name_of(reference.dataset, written)):
                yield f"{reference.file}:{reference.line}:{reference.position} holds {written!r}, not {reference}"


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cases")
    return {case.id: scan(case, folder / str(number)) for number, case in enumerate(CASES)}


@pytest.mark.slow
def test_every_editable_reference_spells_its_name(graphs):
    assert [f"{case.id}: {problem}" for case in CASES for problem in misspelt(case.files, graphs[case.id])] == []


def test_each_kind_of_file_has_editable_references(graphs):
    editable = (reference for graph in graphs.values() for reference in graph.references if reference.editable)
    counts = Counter(PurePosixPath(reference.file).suffix.lower() for reference in editable)
    assert {suffix: counts[suffix] for suffix, floor in FLOORS.items() if counts[suffix] < floor} == {}


def test_templates_and_dbt_have_editable_references(graphs):
    counts = Counter()
    for case in CASES:
        is_dbt = any(path.endswith("dbt_project.yml") for path in case.files)
        for reference in (reference for reference in graphs[case.id].references if reference.editable):
            before = case.files[reference.file].split("\n")[reference.line - 1][: reference.position]
            counts["inside a tag"] += before.count("{{") + before.count("{%") > before.count("}}") + before.count("%}")
            counts[f"dbt's {PurePosixPath(reference.file).suffix}"] += is_dbt
    floors = {"inside a tag": 60, "dbt's .sql": 200, "dbt's .yml": 30, "dbt's .csv": 4}
    assert {kind: counts[kind] for kind, floor in floors.items() if counts[kind] < floor} == {}


def test_every_place_lies_within_its_file(graphs):
    outside = []
    for case in CASES:
        graph = graphs[case.id]
        for place in (*graph.references, *(edge.evidence for edge in (*graph.edges, *graph.column_edges))):
            lines = case.files[place.file].split("\n")
            start, end = (place.line, place.position), (place.end_line, place.end_position)
            fits = (0 < line <= len(lines) and position <= len(lines[line - 1]) + 1 for line, position in (start, end))
            if not (next(fits) and (not place.position or (start <= end and next(fits)))):
                outside.append((case.id, place))
    assert outside == []


@pytest.mark.parametrize("turn", range(len(ENCODINGS)), ids=ENCODINGS)
@pytest.mark.slow
def test_line_endings_and_encodings_move_no_reference(turn, graphs, tmp_path):
    """Each case is tried in one of the encodings."""
    encode = list(ENCODINGS.values())[turn]
    for number, case in enumerate(CASES[turn :: len(ENCODINGS)]):
        references = graphs[case.id].references
        with_names = {reference.file for reference in references if reference.editable}
        files = {path: encode(text) for path, text in case.files.items() if path in with_names and "\r" not in text}
        if files:
            assert scan(case, tmp_path / str(number), case.files | files).references == references, case.id


@pytest.mark.slow
def test_tabs_and_other_scripts_before_a_name_count_as_one_character_each(graphs, tmp_path):
    moved = 0
    for number, case in enumerate(CASES):
        files = {path: CLAUSE.sub(rf"\g<0>{COMMENT}", text) for path, text in case.files.items()}
        if files != case.files:
            graph = scan(case, tmp_path / str(number), files)
            assert list(misspelt(files, graph)) == [], case.id
            lines = {path: text.split("\n") for path, text in files.items()}
            moved += sum(COMMENT in lines[at.file][at.line - 1] for at in graph.references if at.editable)
    assert moved > FLOORS[".sql"] / 2
