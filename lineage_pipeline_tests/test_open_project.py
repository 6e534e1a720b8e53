"""`open_project`, as an editor uses it: with real worker processes and the cache on disk."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import lineage_pipeline
from lineage_pipeline import LineageError, UnknownName, open_project
from lineage_pipeline.graph.query import in_memory
from lineage_pipeline.sources.folder.source import FolderSource
from lineage_pipeline_tests.trees import write_tree

FILES = {
    "orders.sql": "CREATE TABLE orders (id int, amount int);",
    "models/totals.sql": "CREATE VIEW totals AS SELECT sum(amount) AS total FROM orders;",
}


@pytest.fixture
def root(tmp_path):
    return write_tree(tmp_path / "shop", FILES)


def fed_by(queries, name):
    return {(row["dataset"], row["column"]) for row in queries.downstream(name)["results"]}


def test_each_refresh_gives_the_graph_of_a_fresh_scan(root):
    edits = [
        ({"models/totals.sql": "CREATE VIEW totals AS SELECT max(id) AS last FROM orders;"}, ["models/totals.sql"]),
        ({"models/new.sql": "CREATE VIEW copy AS SELECT * FROM orders;"}, [root / "models/new.sql"]),
        ({"orders.sql": "CREATE TABLE orders (id int, day date);"}, "./orders.sql"),
        ({".lineage/config.yaml": "schema: shop"}, [".lineage/config.yaml"]),
        ({".lineage/config.yaml": "schema: store"}, [".lineage/config.yaml"]),
        ({"models/new.sql": "CREATE VIEW copy AS SELECT id FROM orders;"}, None),
    ]
    with open_project(root, dialect="postgres") as project:
        for files, paths in edits:
            before = project.graph
            write_tree(root, files)
            project.refresh(paths)
            assert before != project.graph == lineage_pipeline.analyze(root, "postgres").graph
        (root / "models/new.sql").unlink()
        project.refresh(["models/new.sql"])
        assert {dataset.id.name for dataset in project.graph.datasets} == {"store.orders", "store.totals"}


def test_queries_keep_seeing_the_generation_that_they_were_asked_for(root):
    with open_project(root, dialect="postgres") as project:
        with project.queries() as closed:
            assert fed_by(closed, "orders.amount") == {("public.totals", "total")}
        earlier = project.queries()
        write_tree(root, {"models/totals.sql": "CREATE VIEW sums AS SELECT sum(amount) AS cents FROM orders;"})
        project.refresh(["models/totals.sql"])
        assert fed_by(project.queries(), "orders.amount") == {("public.sums", "cents")}
        assert fed_by(earlier, "orders.amount") == {("public.totals", "total")}
        with pytest.raises(UnknownName):
            project.queries().impact("totals")


def test_a_refresh_that_fails_leaves_the_project_usable(root):
    with open_project(root, dialect="postgres") as project:
        before = project.graph
        write_tree(root, {".lineage/config.yaml": "dialect: [nonsense"})
        with pytest.raises(LineageError, match=r"config\.yaml"):
            project.refresh([".lineage/config.yaml"])
        assert project.graph == before
        write_tree(root, {".lineage/config.yaml": "schema: shop", "orders.sql": "CREATE TABLE orders (amount int);"})
        project.refresh(["orders.sql"])
        assert project.graph == lineage_pipeline.analyze(root, "postgres").graph
    with pytest.raises(LineageError, match="is closed"):
        project.refresh()


def test_a_file_that_a_reader_needs_and_that_changed_unannounced_is_read_too(tmp_path):
    load = "from names import TABLE\nimport psycopg2\npsycopg2.connect().cursor().execute(f'{} {{TABLE}}')\n"
    root = write_tree(tmp_path, {"names.py": "TABLE = 'first'\n", "load.py": load.format("DELETE FROM")})
    with open_project(root) as project:
        write_tree(root, {"names.py": "TABLE = 'second'\n", "load.py": load.format("TRUNCATE")})
        project.refresh(["load.py"])
        assert ({dataset.id.name for dataset in project.graph.datasets}, project.gaps) == ({"public.second"}, ())


def test_analyze_resumes_from_what_a_project_left(root, lineage, tmp_path):
    with open_project(root, dialect="postgres") as project:
        write_tree(root, {"models/totals.sql": "CREATE VIEW totals AS SELECT id FROM orders;"})
        project.refresh(["models/totals.sql"])
    assert lineage("analyze", root, "--dialect=postgres").code == 0
    rework = json.loads((tmp_path / "lineage-out/manifest.json").read_text())["rework"]
    assert (rework["extracted"], rework["linked"]) == ({"total": 2, "reworked": 0},) * 2


def test_a_root_that_is_gone_fails_every_refresh_and_keeps_the_graph(root):
    with open_project(root, dialect="postgres") as project:
        before = project.graph
        away = root.rename(root.with_name("away"))
        for paths in ["orders.sql"], None, None:
            with pytest.raises(LineageError, match="cannot scan this folder"):
                project.refresh(paths)
        assert project.graph == before
        away.rename(root)
        project.refresh([])
        assert project.graph == before


def test_a_root_that_is_a_link(root, tmp_path, monkeypatch):
    (link := tmp_path / "current").symlink_to(root)
    with open_project(link, dialect="postgres") as project:
        write_tree(root, {"orders.sql": "CREATE TABLE orders (amount int);"})
        with monkeypatch.context() as patch:
            patch.setattr(FolderSource, "list", None)  # One edit needs no walk, however its path is spelled.
            project.refresh([root / "orders.sql"])
        assert project.graph == lineage_pipeline.analyze(link, "postgres").graph
        link.unlink()
        link.symlink_to(write_tree(tmp_path / "next/shop", FILES))
        project.refresh(["orders.sql"])
        assert project.graph == lineage_pipeline.analyze(link, "postgres").graph


def test_threads_that_ask_at_once_patch_the_graph_once(root, monkeypatch):
    patched, update = [], in_memory.update

    def slow_update(database, generation):
        patched.append(generation)
        time.sleep(0.05)
        update(database, generation)

    monkeypatch.setattr(in_memory, "update", slow_update)
    with open_project(root, dialect="postgres") as project, ThreadPoolExecutor(4) as threads:
        threads.submit(project.refresh).result()
        answers = [*threads.map(lambda _: fed_by(project.queries(), "orders.amount"), range(4))]
    assert (answers, len(patched)) == ([{("public.totals", "total")}] * 4, 1)
