"""A unit that fails still shows its tables, counts as not read, and misleads no reader."""

from dataclasses import replace

import msgspec
import pytest

from lineage_pipeline.api import Lineage
from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.runtime.resources import resources_in_memory
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.core.workers.pool import OUT_OF_TIME, Failure
from lineage_pipeline.outputs.row_summaries import RowSummaries
from lineage_pipeline.outputs.summary import summarise
from lineage_pipeline.sdk.testing import load_cases
from lineage_pipeline.stages.driver.folder import scan_folder
from lineage_pipeline.stages.resolve.linking.task import LinkTask
from lineage_pipeline_tests.cases import DATA
from lineage_pipeline_tests.trees import write_tree

CRASH = Failure(GapCode.WORKER_FAILED, "the worker crashed")
PROJECT = {
    "dbt_project.yml": "name: shop\nmodels: {shop: {marts: {+schema: marts}}}",
    "models/sources.yml": "sources: [{name: raw, tables: [{name: orders}]}]",
    "models/staged.sql": "select id, total from {{ source('raw', 'orders') }}",
    "models/marts/sales.sql": "{% set n = 'v2' %}{{ config(alias='sales_' ~ n) }}\nselect * from {{ ref('staged') }}",
    "models/report.sql": "select total from {{ ref('sales') }}",
}
AROUND_SALES = {
    ("models/marts/sales.sql", "reads", "public.staged"),
    ("models/marts/sales.sql", "writes", "marts.sales_v2"),
    ("models/report.sql", "reads", "marts.sales_v2"),
}


class FailingPool(InlinePool):
    """Fails the requests for which `fails(task's name, request)` holds."""

    def __init__(self, fails, failure):
        super().__init__()
        self._fails, self._failure = fails, failure

    def run(self, task, requests, answer=None):
        requests = list(requests)
        for index, result in super().run(task, requests, answer):
            request = requests[index]
            if task.__name__ == "link_unit":
                request = bytes(msgspec.json.decode(request, type=LinkTask).request)
            yield index, self._failure if self._fails(task.__name__, request) else result


def scan(root, files, fails=lambda *_: False, failure=CRASH, dialect="postgres"):
    resources = resources_in_memory(Limits.from_environment())
    return scan_folder(
        Folder(write_tree(root, files), dialect=dialect), replace(resources, pool=FailingPool(fails, failure))
    )


def first_try(task, path):
    """The request for an outline ends in `true`, or is another task's."""
    return lambda name, request: name == task and path.encode() in request and not request.endswith(b"true]")


def table_edges(graph):
    return {(edge.job.name, edge.kind, edge.node.name) for edge in graph.edges if edge.kind in ("reads", "writes")}


def placed_gaps(graph):
    return {(gap.code, gap.file, gap.job and gap.job.name, gap.dataset and gap.dataset.name) for gap in graph.gaps}


@pytest.mark.parametrize("task", ["read", "link_unit"])
def test_a_model_that_fails_keeps_its_target_and_its_parents(tmp_path, task):
    found = scan(tmp_path, PROJECT, first_try(task, "marts/sales.sql"))
    graph, path = found.generation.whole.graph, "models/marts/sales.sql"
    assert {edge for edge in table_edges(graph) if edge[0] == path or "sales" in edge[2]} == AROUND_SALES
    assert [edge for edge in graph.column_edges if edge.job.name == path] == []
    assert placed_gaps(graph) == {("worker_failed", path, path, "marts.sales_v2")}
    assert [(file.path, file.reason) for file in graph.files if file.status == "gap"] == [(path, CRASH.reason)]
    summary = summarise(RowSummaries.of(found.generation))
    assert (summary.status, summary.counters.files_read, summary.counters.files_with_gap) == ("PARTIAL", 4, 1)

    queries = Lineage(found).queries()
    assert [gap["code"] for gap in queries.show("sales_v2")["gaps"]] == ["worker_failed"]
    assert [(gap["code"], gap["near"]) for gap in queries.impact("staged.total")["gaps"]] == [("worker_failed", True)]


@pytest.mark.parametrize(
    ("tasks", "failure"),
    [
        (("read", "read_outline"), CRASH),
        (("link_unit",), CRASH),
        (("read",), OUT_OF_TIME),
        (("link_unit",), OUT_OF_TIME),
    ],
)
def test_with_no_outline_a_reader_is_told_that_the_file_was_not_read(tmp_path, tasks, failure):
    found = scan(tmp_path, PROJECT, lambda name, request: name in tasks and b"marts/sales.sql" in request, failure)
    assert [(gap.code, gap.file, gap.reason) for gap in found.generation.whole.graph.gaps] == [
        (failure.code, "models/marts/sales.sql", failure.reason),
        (failure.code, "models/report.sql", "sales may be defined in models/marts/sales.sql, which was not read"),
    ]


def test_sources_in_a_file_that_failed_are_still_declared(tmp_path):
    graph = scan(tmp_path, PROJECT, first_try("read", "sources.yml")).generation.whole.graph
    assert {(gap.code, gap.file) for gap in graph.gaps} == {("worker_failed", "models/sources.yml")}


@pytest.mark.parametrize(
    ("content", "code"),
    [
        ("code,name\n" + "a,b\n" * 300_000, "file_too_large"),
        ("version https://git-lfs.github.com/spec/v1", "file_unreadable"),
    ],
    ids=["large", "pointer"],
)
def test_a_seed_that_cannot_be_read_is_still_a_seed(tmp_path, monkeypatch, content, code):
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "1")
    files = {"dbt_project.yml": "name: shop\nseeds: {+schema: lists}", "seeds/codes.csv": content}
    graph = scan(tmp_path, files | {"models/a.sql": "select code from {{ ref('codes') }}"}).generation.whole.graph
    assert ("models/a.sql", "reads", "lists.codes") in table_edges(graph)
    assert placed_gaps(graph) == {(code, "seeds/codes.csv", "seeds/codes.csv", "lists.codes")}


@pytest.mark.parametrize("task", ["read", "link_unit"])
def test_a_script_that_fails_keeps_its_tables_and_its_routines(tmp_path, task):
    files = {
        "load.sql": (
            "SET search_path = mart;\n"
            "CREATE TABLE totals AS WITH paid AS (SELECT * FROM raw.orders) SELECT sum(total) AS t FROM paid;\n"
            "CREATE PROCEDURE tidy() LANGUAGE sql AS $$ INSERT INTO log.runs (t) SELECT t FROM mart.totals $$;"
        ),
        "nightly.sql": "CALL mart.tidy();",
    }
    graph = scan(tmp_path, files, first_try(task, '"load.sql"')).generation.whole.graph
    assert table_edges(graph) == {
        ("load.sql", "reads", "raw.orders"),
        ("load.sql", "writes", "mart.totals"),
        ("load.sql#tidy", "reads", "mart.totals"),
        ("load.sql#tidy", "writes", "log.runs"),
    }
    assert placed_gaps(graph) == {
        ("worker_failed", "load.sql", "load.sql", "mart.totals"),
        ("worker_failed", "load.sql", "load.sql#tidy", "log.runs"),
    }
    # After a failed reading the statements are not parsed again, so their tables are less sure.
    tiers = {edge.basis.confidence for edge in graph.edges if edge.job.name.startswith("load.sql")}
    assert tiers == {"speculative" if task == "read" else "inferred"}


@pytest.mark.slow
def test_a_sweep_prefers_the_last_whole_reading_to_an_outline(lineage, tmp_path, monkeypatch):
    write_tree(tmp_path, {"lineage.yaml": "sources: {shop: {type: folder, path: shop, dialect: postgres}}"})
    write_tree(tmp_path / "shop", PROJECT)
    lineage("sweep")
    before = (tmp_path / "lineage-out/column_edges.csv").read_text()
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.01")
    write_tree(tmp_path / "shop", {"models/staged.sql": "-- padding\n" * 2000 + PROJECT["models/staged.sql"]})
    lineage("sweep")
    assert "file_too_large" in (tmp_path / "lineage-out/errors.jsonl").read_text()
    assert "raw.orders,total" in before
    assert (tmp_path / "lineage-out/column_edges.csv").read_text() == before


@pytest.mark.parametrize("path", sorted(DATA.glob("*.yaml")), ids=lambda path: path.stem)
@pytest.mark.slow
def test_an_outline_invents_no_table_edge(tmp_path, path):
    for case in load_cases(path):
        whole = scan(tmp_path / case.id, case.files, dialect=case.dialect).generation.whole.graph
        outlined = scan(tmp_path / case.id, {}, first_try("link_unit", ""), dialect=case.dialect).generation.whole.graph
        # An outline cannot tell a filter's table from a copy's source, so a name may not join its fuller one.
        shorter = {(job, kind, name.partition(".")[2]) for job, kind, name in table_edges(whole)}
        assert table_edges(outlined) - table_edges(whole) - shorter == set(), case.id


def test_a_program_that_fails_has_no_tables_but_its_gap_counts_in_every_answer(tmp_path):
    files = {
        "tables.sql": "CREATE TABLE staff (ssn text); COMMENT ON COLUMN staff.ssn IS '@pii'; CREATE TABLE feed (a int)",
        "export.py": "def export(cursor): cursor.execute('INSERT INTO feed SELECT ssn FROM staff')",
    }
    found = scan(tmp_path, files, lambda name, request: name == "read" and b"export.py" in request)
    assert table_edges(found.generation.whole.graph) == set()
    queries = Lineage(found).queries()
    impact = queries.impact("staff.ssn")
    assert (impact["partial"], [gap["code"] for gap in impact["gaps"]]) == (True, ["worker_failed"])
    check = queries.check(forbid_pii=["*.feed"])
    assert (check["passed"], [failure["evidence"]["file"] for failure in check["failures"]]) == (False, ["export.py"])
