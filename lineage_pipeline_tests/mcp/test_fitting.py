"""Whatever the graph holds, an answer fits an agent's context and says what it lacks."""

import msgspec
import pytest

import lineage_pipeline
from lineage_pipeline.mcp.fitting import MOST_BYTES, fitted
from lineage_pipeline_tests.trees import write_tree

COLUMNS = [f"column_{number}" for number in range(900)]
WIDE = {
    "t.sql": f"CREATE TABLE t ({', '.join(f'{column} int' for column in COLUMNS)})",
    "v.sql": f"CREATE VIEW v AS SELECT {', '.join(f'column_0 + 1 AS {column}' for column in COLUMNS[:150])} FROM t",
}


@pytest.fixture(scope="module")
def wide(tmp_path_factory):
    with lineage_pipeline.analyze(write_tree(tmp_path_factory.mktemp("wide"), WIDE), "postgres").queries() as queries:
        yield queries


@pytest.mark.parametrize("question", ["impact", "downstream"])
def test_pages_end_early_and_add_up(wide, question):
    pages, offset = [], 0
    while offset is not None:
        pages.append(fitted(getattr(wide, question)("t.column_0", limit=100, offset=offset), offset))
        offset = pages[-1]["next_offset"]
    assert sorted(row["column"] for page in pages for row in page["results"]) == sorted(COLUMNS[:150])
    assert max(len(msgspec.json.encode(page)) for page in pages) <= MOST_BYTES


def test_what_has_no_pages_is_cut_and_counted(wide):
    whole = wide.show("t")
    answer = fitted(whole, 0)
    assert len(msgspec.json.encode(answer)) <= MOST_BYTES
    assert answer.keys() == whole.keys() | {"left_out"}
    assert answer["left_out"] == {"columns": len(COLUMNS) - len(answer["columns"])}


def test_a_small_answer_stays_as_it_is(wide):
    assert fitted(wide.show("t.column_1"), 0) == wide.show("t.column_1")
