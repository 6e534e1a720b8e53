import json
import shutil

import pytest

from lineage_pipeline_tests.trees import commit_tree, git, write_tree

BASE = {
    "t.sql": "CREATE TABLE t (a int, b int, c int)",
    "v.sql": "CREATE VIEW v AS\nSELECT a + 1 AS next\nFROM t WHERE b > 0",
    "look.sql": "SELECT next FROM v",
}
EDITS = {
    "reformatted": ({"v.sql": "-- Tidy.\r\ncreate view v as select a+1 as next\r\n from t where b>0;"}, 0, set()),
    "expression": ({"v.sql": BASE["v.sql"].replace("+ 1", "+ 2")}, 0, {"jobs_changed", "expressions_changed"}),
    "unused column": ({"t.sql": "CREATE TABLE t (a int, b int)"}, 0, {"columns_removed"}),
    "filter column": ({"t.sql": "CREATE TABLE t (a int, c int)"}, 1, {"columns_removed", "column_edges_removed"}),
    "table that is read": ({"t.sql": "-- Gone."}, 1, {"datasets_removed"}),
    "job": ({"look.sql": "-- Gone."}, 2, {"jobs_removed", "edges_removed"}),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.slow
def test_folders_and_events_give_the_same_verdict(scan, lineage, edit):
    files, code, kinds = EDITS[edit]
    base, head = scan(BASE, "base"), scan(BASE | files, "head")
    of_folders = lineage("diff", base, head, "--json")
    of_events = lineage("diff", base / "openlineage.json", head / "openlineage.json", "--json")
    found = {kind for kind, items in json.loads(of_events.out)["changes"].items() if items}
    assert (of_folders.code, of_events.code, found) == (code, code, kinds)
    assert json.loads(of_folders.out)["changed"] == bool(kinds)


def test_a_star_that_becomes_a_list_may_drop_a_column_in_use(scan, lineage):
    files = {"t.sql": "CREATE TABLE t AS SELECT * FROM unknown", "v.sql": "CREATE VIEW v AS SELECT b FROM t"}
    base = scan(files, "base")
    heads = [scan(files | {"t.sql": f"CREATE TABLE t AS SELECT {name} FROM unknown"}, name) for name in "ab"]
    breaks = [json.loads(lineage("diff", base, head, "--json").out)["breaking"] for head in heads]
    assert breaks == [[{"message": "public.t.b is removed, and v.sql still uses it", "file": "v.sql", "line": 1}], []]


@pytest.mark.slow
def test_a_history_through_since(lineage, tmp_path):
    root = tmp_path / "repository"
    commit_tree(root, {f"sql/{path}": text for path, text in BASE.items()})

    def since(edit, *flags):
        write_tree(root / "sql", BASE | EDITS[edit][0])
        git(root, "commit", "--all", "--message", edit)
        git(root, "tag", "--force", "first", git(root, "rev-list", "--max-parents=0", "HEAD"))
        return lineage(
            "analyze", root / "sql", "--since=first", "--dialect=postgres", "--no-vendor", "--parallel=1", *flags
        )

    assert [since(edit).code for edit in ("reformatted", "expression", "job")] == [0, 0, 2]
    broken = since("filter column", "--format=github")
    message = "public.t.b is removed, and v.sql still uses it"
    assert (broken.code, broken.out.splitlines()[0]) == (1, f"::error file=sql/v.sql,line=3,title=Lineage::{message}")
    assert f"- {message} (sql/v.sql:3)" in (tmp_path / "lineage-out/changes.md").read_text()
    assert git(root, "status", "--porcelain") == ""
    assert [lineage("analyze", root, f"--since={ref}").code for ref in ("nowhere", "--all")] == [64, 64]


def test_a_partial_scan_is_refused(scan, lineage, monkeypatch):
    base = scan(BASE, "base")
    monkeypatch.setenv("LINEAGE_HARD_FILE_LIMIT_MB", "0.001")
    head = scan(BASE | {"look.sql": BASE["look.sql"] + " " * 2000}, "head")
    sides = [(base, head), (base / "openlineage.json", head / "openlineage.json"), (base, head, "--allow-partial")]
    assert [lineage("diff", *pair).code for pair in sides] == [70, 70, 2]
    assert "t.sql: it is not OpenLineage" in lineage("diff", base, "trees/base/t.sql").err


def test_an_export_comes_back_whole(scan, lineage, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    first = scan(BASE | {"e.R": "x <- 1"})
    write_tree(
        tmp_path,
        {"graph.json": lineage("export").out, "later.json": '{"format": "lineage-graph", "format_version": 2}'},
    )
    shutil.rmtree(tmp_path / "trees")
    assert [lineage("import", file, "--output-dir=again").code for file in ("graph.json", "later.json")] == [0, 64]
    names = ("graph.sqlite", "openlineage.json", "column_edges.csv", "errors.jsonl")
    assert [name for name in names if (first / name).read_bytes() != (tmp_path / "again" / name).read_bytes()] == []


def test_exports_for_other_tools(scan, lineage):
    scan(BASE | {"odd.sql": 'CREATE VIEW "x""\\u0022" AS SELECT next FROM v'})
    mermaid = lineage("export", "--format=mermaid", "--around=t", "--depth=1").out
    assert mermaid.splitlines()[1:] == [
        '  d0[("public.t")]',
        '  d1[("public.v")]',
        '  j0(["v.sql"])',
        "  d0 --> j0",
        "  j0 --> d1",
    ]
    cypher = lineage("export", "--format=neo4j").out
    assert [cypher.count(clause) for clause in ("MERGE (n:Dataset", "MERGE (n:Job", ":READS", ":WRITES", ":FEEDS")] == [
        3,
        3,
        3,
        2,
        3,
    ]
    assert r'name: "public.x\"\\" + "u0022"' in cypher


def test_installed_dbt_packages_are_no_change(lineage, tmp_path):
    project = {"dbt_project.yml": "name: p", "models/a.sql": "select {{ kit.key() }} from {{ ref('b') }}"}
    commit_tree(root := tmp_path / "repository", project | {".gitignore": "dbt_packages/"})
    package = {
        "dbt_project.yml": "name: kit",
        "macros/key.sql": "{% macro key() %}k{% endmacro %}",
        "models/b.sql": "select k from t",
    }
    write_tree(root / "dbt_packages/kit", package)
    result = lineage("analyze", root, "--since=HEAD", "--no-vendor", "--parallel=1")
    assert (result.code, result.out.splitlines()[-1], "2 jobs" in result.out) == (0, "No change.", True)
