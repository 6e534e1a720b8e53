import sqlite3
from contextlib import closing

from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline_tests.trees import commit_tree, write_tree

COMMENTED = """\
# The estate.
sources:
  # The first.
  one:
    type: folder
    path: one  # Beside this file.

  # The second.
  two: {type: folder, path: two}
"""


def test_init_writes_a_file_once(operator):
    assert [operator.run("init").code for _ in range(2)] == [0, 64]
    assert operator.ask("source", "list") == []
    assert "no sources yet" in operator.run("sweep").err


def test_each_added_source_fails_on_its_own(operator):
    operator.run("init")
    write_tree(operator.folder / "etl", {})
    commit_tree(operator.folder / "models.git", {"a.sql": ""})
    given = ["etl", "missing", "models.git", "ext::sh -c x.git", "https://u:hunter2@example.com/r.git", "gone.git"]
    result = operator.run("source", "add", *given)
    assert (result.code, result.out, len(result.err.splitlines())) == (64, "Added etl\nAdded models\n", 4)
    assert "hunter2" not in result.err
    assert [(source["name"], source["type"]) for source in operator.ask("source", "list")] == [
        ("etl", "folder"),
        ("models", "git"),
    ]
    assert "reads this repository already" in operator.run("source", "add", "./models.git/", "--name", "twin").err
    commit_tree(operator.folder / "other.git", {"a.sql": ""})
    assert "it has no branch dev" in operator.run("source", "add", "other.git", "--branch", "dev").err


def test_a_sqlite_file_needs_no_type(operator):
    operator.run("init")
    with closing(sqlite3.connect(operator.folder / "app.db")) as database:
        database.execute("CREATE TABLE orders (id int)")
    write_tree(operator.folder / "scripts.db", {"a.sql": ""})
    assert operator.run("source", "add", "app.db", "scripts.db").code == 0
    assert [source["type"] for source in operator.ask("source", "list")] == ["sqlite", "folder"]


def test_edits_keep_comments(operator):
    path = write_tree(operator.folder, {"lineage.yaml": COMMENTED}) / "lineage.yaml"
    operator.run("source", "update", "two", "--dialect", "mysql")
    assert path.read_text() == COMMENTED.replace("two}", "two, dialect: mysql}")
    assert operator.run("source", "update", "two", "--dialect", "klingon").code == 64
    operator.run("source", "update", "two", "--dialect", "")
    assert path.read_text() == COMMENTED
    operator.run("source", "remove", "one")
    assert path.read_text().endswith("  # The second.\n  two: {type: folder, path: two}\n")
    assert path.read_text().startswith("# The estate.\n")


def test_update_sets_any_key(operator):
    path = write_tree(operator.folder, {"lineage.yaml": COMMENTED}) / "lineage.yaml"
    links = "links=[{job: a.py, runs: {script: b.py}}]"
    assert (
        operator.run("source", "update", "two", "--set=budget.seconds=600", "--set", links, "--config=c.yaml").code == 0
    )
    source = workspace_in(operator.folder).source("two")
    assert (source.budget.seconds, len(source.settings.links), source.settings.config.name) == (600, 1, "c.yaml")
    for wrong in "colour=red", "budget.seconds=soon", "path.below=1", "links=[", "owner", "history_days=3":
        assert operator.run("source", "update", "two", "--set", wrong).code == 64
    assert operator.run("source", "update", "two", "--set=budget.seconds=", "--set=links=", "--config=").code == 0
    assert path.read_text() == COMMENTED


def test_update_sets_a_connectors_keys(operator):
    settings = "connections: {snow: {url: 'https://example.com'}}\nsources: {dw: {type: snowflake, connection: snow}}"
    write_tree(operator.folder, {"lineage.yaml": settings})
    flags = "--select=A", "--select=B", "--warehouse=SMALL", "--history-days=7"
    assert operator.run("source", "update", "dw", *flags).code == 0
    service = workspace_in(operator.folder).source("dw").settings
    assert (service.select, service.warehouse, service.history_days) == (("A", "B"), "SMALL", 7)
