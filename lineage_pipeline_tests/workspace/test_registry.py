import sqlite3
from contextlib import closing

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
