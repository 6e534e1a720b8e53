import subprocess
import sys

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree

VIEW = "-- Größe\nCREATE VIEW größen AS\nSELECT id\nFROM orders;\n"


def test_a_folder_becomes_events_and_gaps(tmp_path):
    lineage = lineage_pipeline.analyze(str(write_tree(tmp_path, {"a.sql": VIEW, "b.sas": "x"})), dialect="postgres")
    [event] = [event for event in lineage.events() if "job" in event]
    assert [dataset["name"] for dataset in event["inputs"] + event["outputs"]] == ["public.orders", "public.größen"]
    assert [(gap.file, gap.code) for gap in lineage.gaps] == [("b.sas", "language_unsupported")]


def test_an_empty_folder_has_no_events(tmp_path):
    assert lineage_pipeline.analyze(tmp_path).events() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_encodings_give_the_same_edges(tmp_path, encoding):
    clean = lineage_pipeline.analyze(write_tree(tmp_path, {"a.sql": VIEW})).graph.column_edges
    write_tree(tmp_path, {"a.sql": VIEW.replace("\n", "\r\n").encode(encoding)})
    assert lineage_pipeline.analyze(tmp_path).graph.column_edges == clean != ()


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(lineage_pipeline.LineageError, match="nowhere: cannot scan this folder: No such file"):
        lineage_pipeline.analyze(tmp_path / "nowhere")
    with pytest.raises(lineage_pipeline.LineageError, match="klingon"):
        lineage_pipeline.analyze(tmp_path, "klingon")


@pytest.mark.parametrize(
    ("statement", "loaded"),
    [
        ("from lineage_pipeline.cli import main; main(['--version'])", set()),
        ("import lineage_pipeline; lineage_pipeline.analyze('.').events()", {"sqlglot"}),
    ],
)
def test_it_writes_nothing_and_loads_only_what_it_needs(tmp_path, statement, loaded):
    write_tree(tmp_path, {"a.sql": VIEW})
    program = f"{statement}; import sys; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env={"HOME": tmp_path}, text=True)
    assert {"dagster", "git", "sqlalchemy", "sqlglot"}.intersection(modules.split()) == loaded
    assert [path.name for path in tmp_path.iterdir()] == ["a.sql"]
