"""The command: its patch applies with Git and gives what `--write` does, in files as people save them."""

import codecs
import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lineage_pipeline import LineageError, analyze, open_graph
from lineage_pipeline.core.config.workspace import STATE_DIR
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.graph.rename.documents import Document, Edit
from lineage_pipeline_tests.trees import commit_tree, write_tree

TABLE = "CREATE TABLE orders (id int, amount int);\n"
VIEW = "CREATE VIEW big AS /* Café à côté, déjà */ SELECT amount,\n\tid FROM orders\nWHERE amount > 5"
RENAMED_VIEW = VIEW.replace("SELECT amount", "SELECT total AS amount").replace("amount >", "total >")
SHOP = {"orders.sql": TABLE, "big view.sql": VIEW}
RENAMED = {"orders.sql": TABLE.replace("amount", "total").encode(), "big view.sql": RENAMED_VIEW.encode()}
SAVED = {
    "plain": str.encode,
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "mixed endings": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "long UTF-16": lambda text: ("-- 🙂\n" * 9000 + text).encode("utf-16"),
    "Windows-1252": lambda text: text.encode("cp1252"),
}


def contents(root):
    return {file.relative_to(root).as_posix(): file.read_bytes() for file in root.rglob("*") if file.is_file()}


def patch_written_in(root, name, new_name):
    [patch] = analyze(root, "postgres").queries().rename(name, new_name, write=True)["patches"]
    return patch["patch"]


def git_apply(patch, root):
    subprocess.run(["git", "apply", "--whitespace=nowarn"], cwd=root, input=patch.encode(), check=True)


@pytest.mark.parametrize("way", SAVED)
def test_only_the_name_changes(tmp_path, way):
    files = {path: SAVED[way](text) for path, text in SHOP.items()}
    written, patched = write_tree(tmp_path / "written", files), write_tree(tmp_path / "patched", files)
    git_apply(patch_written_in(written, "orders.amount", "total"), patched)
    expected = {path: SAVED[way](text.decode()) for path, text in RENAMED.items()}
    assert (contents(written), contents(patched)) == (expected, expected)


@pytest.mark.parametrize("way", ["plain", "UTF-16"])
def test_a_patch_applies_in_a_folder_of_a_repository(tmp_path, way):
    commit_tree(tmp_path, {f"shop/{path}": SAVED[way](text) for path, text in SHOP.items()})
    [patch] = analyze(tmp_path / "shop", "postgres").queries().rename("orders.amount", "total")["patches"]
    git_apply(patch["patch"], tmp_path / "shop")
    assert contents(tmp_path / "shop") == {path: SAVED[way](text.decode()) for path, text in RENAMED.items()}


def test_the_printed_patch_applies(lineage, tmp_path):
    root = write_tree(tmp_path / "shop", {path: SAVED["CRLF"](text) for path, text in SHOP.items()})
    git_apply(lineage("rename", "orders.amount", "total", "--root", root).out, root)
    assert contents(root) == {path: SAVED["CRLF"](text.decode()) for path, text in RENAMED.items()}
    refused = lineage("rename", "orders.total", "id", "--root", root)
    assert (refused.code, refused.out, "orders.id exists" in refused.err) == (70, "", True)


def test_a_rename_that_can_edit_nothing_says_so(lineage, tmp_path):
    model = "SELECT {% for c in ['a'] %}sum({{ c }}) AS total_{{ c }}{% endfor %} FROM t"
    root = write_tree(tmp_path / "shop", {"dbt_project.yml": "name: shop", "models/sums.sql": model})
    done = lineage("rename", "sums.total_a", "paid", "--root", root)
    assert (done.out, done.err.splitlines()[:2]) == (
        "",
        ["Nothing was renamed: no place could be edited safely.", "Left for manual work: 1 place"],
    )


def test_the_answer_and_the_folder_of_a_graph(lineage, tmp_path):
    root = write_tree(tmp_path / "shop", SHOP)
    before = contents(root)
    lineage("analyze", "shop", "--dialect", "postgres", "--no-vendor")
    answer = json.loads(lineage("rename", "orders.amount", "total", "--json", "--limit", 2).out)
    assert [(row["file"], row["line"], row["position"], row["old"], row["new"]) for row in answer["results"]] == [
        ("big view.sql", 1, 51, "amount", "total AS amount"),
        ("big view.sql", 3, 7, "amount", "total"),
    ]
    assert (answer["count"], answer["next_offset"], answer["manual"], contents(root)) == (3, 2, [], before)
    with open_graph() as queries:
        assert queries.rename("orders.amount", "orders.total", root, write=True)["written"]
        with pytest.raises(LineageError, match="is in the graph, but not in the folders"):
            queries.rename("orders.amount", "sum_due", root)
    assert contents(root) == RENAMED


@pytest.mark.parametrize(
    ("name", "new_name", "says"),
    [
        ("orders.amount", "id", "collides"),
        ("orders.amount", "AMOUNT", "has that name already"),
        ("orders", "big", "collides"),
        ("orders.amount", "x'; DROP TABLE t", "may have letters"),
        ("orders", "../up", "new name alone"),
        ("orders.amount", "", "may have letters"),
        ("orders.tax", "duty", "no known column tax"),
    ],
)
def test_a_refusal_writes_nothing(tmp_path, name, new_name, says):
    before = contents(write_tree(tmp_path, SHOP))
    with pytest.raises(LineageError, match=says):
        patch_written_in(tmp_path, name, new_name)
    assert contents(tmp_path) == before


def test_a_failed_write_is_taken_back(tmp_path, monkeypatch):
    root = write_tree(tmp_path / "shop", SHOP)
    before, rename = contents(root), Path.rename

    def failing(path, target):
        if target.name == "orders.sql":
            raise OSError(28, "No space left on device", str(target))
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    with pytest.raises(LineageError, match="No file is changed"):
        patch_written_in(root, "orders.amount", "total")
    assert contents(root) == before


def test_a_move_and_a_new_file_keep_the_rest(tmp_path):
    files = {
        "dbt_project.yml": "name: shop\n",
        "models/orders.sql": "select 1 as id",
        "db/1_start/up.sql": "CREATE TABLE notes (id int);\n",
        "run.sh": "psql -c 'DELETE FROM notes'\n",
    }
    written, patched = write_tree(tmp_path / "written", files), write_tree(tmp_path / "patched", files)
    (written / "run.sh").chmod(0o755)
    for names in ("orders", "sales"), ("notes", "remarks"):
        git_apply(patch_written_in(written, *names), patched)
    assert contents(written) == contents(patched)
    assert contents(written).keys() ^ files.keys() == {
        "models/orders.sql",
        "models/sales.sql",
        "db/2_rename_notes_to_remarks/up.sql",
    }
    assert (written / "run.sh").stat().st_mode & 0o777 == 0o755


def test_a_secret_beside_an_edit_is_not_shown(lineage, tmp_path):
    secret = "CREATE USER reader PASSWORD 'Hx7-plover-92';\n"
    root = write_tree(tmp_path / "shop", {"orders.sql": secret + TABLE})
    result = lineage("rename", "orders.amount", "total", "--root", root, "--write")
    assert (result.code, "plover" in result.out + result.err) == (0, False)
    assert contents(root) == {"orders.sql": secret.encode() + RENAMED["orders.sql"]}


def test_a_column_that_is_named_like_a_secret(tmp_path):
    files = {"staff.sql": "CREATE TABLE staff (\n    password text,\n    id int\n);\n"}
    written, patched = write_tree(tmp_path / "written", files), write_tree(tmp_path / "patched", files)
    git_apply(patch_written_in(written, "staff.password", "pass_hash"), patched)
    assert (
        contents(patched)
        == contents(written)
        == {"staff.sql": files["staff.sql"].replace("password", "pass_hash").encode()}
    )


def test_references_that_need_a_flag_of_the_scan_are_listed(lineage, tmp_path):
    write_tree(tmp_path / "shop", {"orders.sql": TABLE, "tidy.sql": "DELETE FROM {{ table }} WHERE amount < 0"})
    lineage("analyze", "shop", "--dialect", "postgres", "--var", "table=orders", "--no-vendor")
    answer = json.loads(lineage("rename", "orders.amount", "total", "--json").out)
    assert {(entry["file"], entry["line"]) for entry in answer["manual"]} == {("tidy.sql", 1)}


def test_each_source_of_a_workspace_has_its_patch(lineage, tmp_path):
    settings = "sources:\n" + "".join(
        f"  {name}: {{type: folder, path: {name}, dialect: postgres}}\n" for name in ("db", "views")
    )
    write_tree(tmp_path, {"lineage.yaml": settings, "db/orders.sql": TABLE, "views/big view.sql": VIEW})
    answer = json.loads(lineage("rename", "orders.amount", "total", "--json").out)
    for patch in answer["patches"]:
        git_apply(patch["patch"], tmp_path / patch["source"])
    assert contents(tmp_path / "db") | contents(tmp_path / "views") == RENAMED


def test_a_rename_reuses_what_a_sweep_has_cached_and_adds_nothing(lineage, tmp_path, monkeypatch):
    write_tree(tmp_path / "shop", SHOP)
    write_tree(tmp_path, {"lineage.yaml": "sources:\n  shop: {type: folder, path: shop, dialect: postgres}\n"})
    before = lineage("rename", "orders.amount", "total").out
    assert not (tmp_path / STATE_DIR).exists()
    lineage("sweep")
    found, get_many = {}, StoredCache.get_many

    def noting_hits(cache, keys):
        found.update(hits := get_many(cache, keys))
        return hits

    monkeypatch.setattr(StoredCache, "get_many", noting_hits)
    monkeypatch.delattr(StoredCache, "put_many")
    assert lineage("rename", "orders.amount", "total").out == before
    assert len(found) >= 2 * len(SHOP)  # Each file's facts, and its links.


@given(st.text("ab\n", max_size=12), st.data())
def test_rounds_of_edits_add_up(original, data):
    document, expected = Document(original), original
    for _ in range(3):
        start = data.draw(st.integers(0, len(expected)))
        end, text = data.draw(st.integers(start, len(expected))), data.draw(st.text("xy", max_size=3))
        document, expected = document.edited([Edit(start, end, text)]), expected[:start] + text + expected[end:]
    assert (document.original, document.text) == (original, expected)
