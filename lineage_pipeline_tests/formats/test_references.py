"""The references in each format, as whole sets: a missing one fails, and so does one that cannot be edited."""

import re
from pathlib import Path

import pytest
import yaml

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree

SAMPLES = yaml.safe_load(Path(__file__).with_name("marked_references.yaml").read_text(encoding="utf-8"))
MARK = re.compile("([«‹⟦])(.*?)[»›⟧]")  # noqa: RUF001
ROLES = {"«": "read", "‹": "write", "⟦": "definition"}  # noqa: RUF001
STRENGTH = list(ROLES.values())
ENCODINGS = {
    "UTF-8": lambda text: text.encode(),
    "UTF-16 with CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
}


def unmarked(text):
    return MARK.sub(r"\2", text)


def marks_in(files):
    return {
        (path, number, len(unmarked(line[: mark.start()])) + 1, mark[2], ROLES[mark[1]])
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for mark in MARK.finditer(line)
    }


def written_at(files, place):
    lines = unmarked(files[place.file]).split("\n")[place.line - 1 : place.end_line] or [""]
    lines[-1] = lines[-1][: place.end_position - 1]
    return "\n".join(lines)[place.position - 1 :]


def name_of(reference):
    return (reference.column or reference.dataset.name.rpartition(".")[2]).lower()


def scan(folder, files, encode=str.encode):
    return analyze(write_tree(folder, {path: encode(unmarked(text)) for path, text in files.items()})).graph


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("name", SAMPLES)
def test_just_the_marked_names_can_be_edited(name, encoding, tmp_path):
    files, generated = SAMPLES[name]["files"], SAMPLES[name].get("generated", {})
    references = scan(tmp_path, files, ENCODINGS[encoding]).references
    editable = [reference for reference in references if reference.editable]
    # A constant that several statements use is marked with the strongest of its roles.
    roles = {
        (reference.file, reference.line, reference.position, written_at(files, reference)): reference.role.value
        for reference in sorted(editable, key=lambda reference: STRENGTH.index(reference.role))
    }
    assert {(*place, role) for place, role in roles.items()} == marks_in(files)
    assert [reference for reference in editable if written_at(files, reference).lower() != name_of(reference)] == []
    others = {(name_of(reference), written_at(files, reference)) for reference in references if not reference.editable}
    assert set(generated.items()) <= others


def test_files_with_the_same_text_each_have_their_own_references(tmp_path):
    same = {
        "schema.yaml": "columns: {⟦id⟧: int}",
        "a.csv": "⟦id⟧,⟦name⟧\n1,x",
        "a.py": 'cur.execute("SELECT 1 FROM «t»")',
    }
    files = {f"{folder}/{name}": text for folder in ("x", "y") for name, text in same.items()}
    rules = {".lineage/config.yaml": "rules: [{files: '*/schema.yaml', format: schema, target: t}]"}
    references = [reference for reference in scan(tmp_path, files | rules).references if reference.editable]
    assert {(at.file, at.line, at.position) for at in references} == {mark[:3] for mark in marks_in(files)}
