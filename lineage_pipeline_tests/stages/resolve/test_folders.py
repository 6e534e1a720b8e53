"""A job that reads a folder or a pattern is linked to the files that other jobs write there."""

import pytest

import lineage_pipeline
from lineage_pipeline.compiler.identity.files import located_file
from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.edges import Edge, EdgeKind
from lineage_pipeline.core.model.nodes import Dataset, DatasetKind, Evidence, NodeId
from lineage_pipeline.stages.resolve.assembly.folders import files_taken
from lineage_pipeline_tests.trees import write_tree

JOINED = [
    ("s3://lake/day/sums.csv", "s3://lake/day"),
    ("s3://lake/day/sums.csv", "s3://lake/day/*"),
    ("s3://lake/day/sums.csv", "s3://lake/day/s*.csv"),
    ("s3://lake/day/sums.csv", "s3://lake/d*/sums.csv"),
    ("s3://lake/day/sums.csv", "s3://lake/"),
    ("s3://lake/day/east/sums.csv", "s3://lake/day"),
    ("s3://lake/day/east/sums.csv", "s3://lake/day/*"),
    ("s3://lake/day/east/a/sums.csv", "s3://lake/day/**/*.csv"),
    ("s3://lake/day/sums.csv", "s3://lake/day/**/*.csv"),
    ("s3://lake/day/{run_date}/sums.csv", "s3://lake/day/{ds}"),
    ("s3://lake/day/sums_{shop}.csv", "s3://lake/day/sums_*.csv"),
    ("s3://lake/day.parquet/land=NO", "s3://lake/day.parquet"),
    ("s3://lake/day", "s3://lake/day/land=NO"),
    ("s3://lake/day", "s3://lake/day/part-00000-ab12.csv"),
    ("s3://lake/day/east", "s3://lake/day/*/*.csv"),
    ("/data/day/sums.csv", "/data/day/*.csv"),
    ("sums_east.csv", "sums_*.csv"),
]
APART = [
    ("s3://lake/day/sums.csv", "s3://lake/day/*.json"),
    ("s3://lake/day/sums.csv", "s3://lake/da"),
    ("s3://lake/days/sums.csv", "s3://lake/day"),
    ("s3://pond/day/sums.csv", "s3://lake/day"),
    ("s3://lake/day/sums.csv", "s3://lake/day/other.csv"),
    ("s3://lake/day/sums.csv", "s3://lake/day/{ds}.csv"),
    ("s3://lake/day/{shop}/sums.csv", "s3://lake/day/east"),
    ("s3://lake/day/done/sums.csv", "s3://lake/day/*.csv"),
    ("s3://lake/day/_counts.csv", "s3://lake/day"),
    ("s3://lake/day/_counts.csv", "s3://lake/day/*.csv"),
    ("s3://lake/day/.old/sums.csv", "s3://lake/day/**/*.csv"),
    ("s3://lake/day", "s3://lake/day/sums.csv"),
    ("s3://lake/day/land=NO", "s3://lake/day/land=SE"),
    ("s3://lake/", "s3://lake/part-0.csv"),
    ("https://example.org/shops/sums", "https://example.org/shops"),
    ("/tmp/sums.csv", "/tmp/*.csv"),
    ("sums.csv", "*.csv"),
]


def _script(read, written):
    return f"import pandas\npandas.read_csv('{read}', usecols=['n']).to_csv('{written}')"


def _names(answer):
    return {result["dataset"] for result in answer["results"]}


@pytest.mark.parametrize(("written", "read"), JOINED + APART)
def test_which_reads_take_a_written_file(written, read):
    file, folder = (located_file("shop", path).id for path in (written, read))
    job, at = NodeId("shop", "job.py"), Evidence("shop", "job.py", 1, "")
    edges = [Edge(job, EdgeKind.WRITES, file, LITERAL, at), Edge(job, EdgeKind.READS, folder, LITERAL, at)]
    datasets = {node: Dataset(node, DatasetKind.FILE) for node in (file, folder)}
    assert files_taken(datasets, edges) == ({folder: [file]} if (written, read) in JOINED else {})


def test_answers_go_from_a_file_to_its_folders_readers_and_back(tmp_path):
    files = {
        "put.py": _script("gs://a/in.csv", "s3://lake/day/sums.csv"),
        "beside.py": _script("gs://a/other.csv", "s3://lake/days/sums.csv"),
        "get.py": _script("s3://lake/day", "gs://b/out.csv"),
    }
    with lineage_pipeline.analyze(write_tree(tmp_path, files)).queries() as queries:
        assert _names(queries.upstream("out.csv.n")) == {"day", "day/sums.csv", "in.csv"}
        assert _names(queries.downstream("in.csv.n")) == {"day/sums.csv", "out.csv"}
        assert _names(queries.downstream("other.csv.n")) == {"days/sums.csv"}


def test_a_folders_readers_follow_the_edits_of_its_writers(tmp_path):
    files = {
        "get.py": "import pandas\npandas.read_csv('s3://lake/day').to_csv('s3://lake/all.csv')",
        "last.py": "import pandas\npandas.read_csv('s3://lake/all.csv').to_csv('s3://lake/last.csv')",
        "part.py": _script("s3://lake/week/land=NO", "gs://b/out.csv"),
        "other.py": _script("gs://a/other.csv", "gs://b/other.csv"),
        "put.py": "",
    }
    edits = [
        ("put.py", _script("gs://a/in.csv", "s3://lake/day/sums.csv"), {"day/sums.csv", "all.csv", "last.csv"}),
        ("other.py", _script("gs://a/other.csv", "s3://lake/day"), {"day/sums.csv", "all.csv", "last.csv"}),
        ("put.py", _script("gs://a/in.csv", "s3://lake/week"), {"week", "out.csv"}),
        ("part.py", "", {"week"}),
    ]
    root = write_tree(tmp_path, files)
    with lineage_pipeline.open_project(root) as project:
        for path, text, reached in edits:
            write_tree(root, {path: text})
            project.refresh([path])
            with lineage_pipeline.analyze(root).queries() as cold:
                assert project.queries().stats() == cold.stats()
            assert _names(project.queries().downstream("in.csv.n")) == reached
