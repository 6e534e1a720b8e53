"""`lineage history NAME`: when the lineage of a table or a column changed, and by which commit."""

import json

import pytest

from lineage_pipeline_tests.trees import commit_tree, write_tree

SETTINGS = """
sources:
  shop: {type: git, url: shop, dialect: postgres}
  marts: {type: folder, path: marts, dialect: postgres}
"""


def orders(columns):
    return {"orders.sql": f"CREATE TABLE orders ({columns});"}


@pytest.fixture
def shop(estate, tmp_path):
    """Commits files to the source of that name, sweeps, and gives the commit."""

    def push(files):
        commit = commit_tree(tmp_path / "shop", files)
        estate.sweep(SETTINGS)
        return commit

    marts = {
        "sales.sql": "CREATE VIEW sales AS SELECT id, total * 2 AS gross FROM orders;",
        "copy.sql": "CREATE VIEW everything AS SELECT * FROM orders;",
    }
    write_tree(tmp_path / "marts", marts)
    push(orders("id int, total int"))
    return push


@pytest.fixture
def history(lineage):
    def ask(*arguments, fields=("name", "change", "detail")):
        result = lineage("history", *arguments, "--json")
        assert (result.code, result.err) == (0, "")
        return [tuple(row[field] for field in fields) for row in json.loads(result.out)]

    return ask


def test_a_column_comes_and_goes_by_its_commits(shop, history, lineage):
    assert history("orders") == []
    added = shop(orders("id int, total int, tax int"))
    shop({"notes.txt": "No lineage."})
    removed = shop(orders("id int, total int"))
    assert history("Orders.TAX", fields=("change", "detail", "commits")) == [
        ("removed", None, [removed]),
        ("edge_removed", "to public.everything.tax (identity)", [removed]),
        ("added", None, [added]),
        ("edge_added", "to public.everything.tax (identity)", [added]),
    ]
    # The star's own file was not edited.
    assert history("everything.tax", "--limit", "1", fields=("sources", "commits", "files")) == [
        (["shop"], [removed], [])
    ]
    assert history("orders.id") == []
    [heading, first, *_] = lineage("history", "orders").out.splitlines()
    assert heading.split() == ["at", "name", "change", "detail", "sources", "commits", "files"]
    assert first.split()[1:] == ["public.orders.tax", "removed", "-", "shop", removed[:8], "orders.sql"]


def test_each_change_of_one_publish_goes_to_its_own_source(shop, history, tmp_path):
    write_tree(tmp_path / "marts", {"sales.sql": "CREATE VIEW sales AS SELECT id, total * 3 AS gross FROM orders;"})
    shop({"refunds.sql": "CREATE TABLE refunds (id int);"})
    assert set(history("--changes")) == {
        ("public.refunds", "added", None),
        ("public.refunds.id", "added", None),
        ("public.sales.gross", "expression_changed", "in sales.sql"),
    }
    assert history("sales", fields=("sources", "commits", "files")) == [(["marts"], [], ["sales.sql"])]
    assert history("refunds.id", fields=("sources", "files")) == [(["shop"], ["refunds.sql"])]


def test_a_removal_says_what_it_breaks(shop, history):
    shop(orders("id int"))
    assert history("orders.total")[:2] == [
        ("public.orders.total", "removed", None),
        ("public.orders.total", "breaks", "sales.sql"),
    ]


def test_a_table_that_has_left_the_graph_keeps_its_history(shop, history, estate, tmp_path):
    (tmp_path / "marts/copy.sql").unlink()
    estate.sweep()
    assert history("postgres://default/public.everything")[0] == ("public.everything", "removed", None)


def test_a_moved_file_changes_no_column_and_a_source_that_is_down_nothing(shop, history, estate, tmp_path):
    (tmp_path / "marts/sales.sql").rename(tmp_path / "marts/moved.sql")
    estate.sweep()
    moved = history("--changes")
    assert set(moved) == {
        ("public.orders", "edge_removed", "sales.sql reads it"),
        ("public.orders", "edge_added", "moved.sql reads it"),
        ("public.sales", "edge_removed", "sales.sql writes it"),
        ("public.sales", "edge_added", "moved.sql writes it"),
    }
    (tmp_path / "shop").rename(tmp_path / "away")
    estate.sweep()
    assert history("--changes") == moved


def test_a_sources_name_still_gives_its_cycles_and_a_wrong_name_is_an_error(shop, history, lineage):
    shop({"shop.sql": "CREATE TABLE shop (id int);"})
    assert history("shop", fields=("status",)) == [("complete",), ("complete",)]
    assert history("shop", "--changes")[0] == ("public.shop", "added", None)
    wrong = lineage("history", "ordres")
    assert (wrong.code, "public.orders" in wrong.err) == (64, True)


def test_the_history_is_read_in_pages_and_survives_a_damaged_store(shop, history, tmp_path, monkeypatch):
    shop(orders("id int, total int, tax int"))
    whole = history("--changes")
    monkeypatch.setattr("lineage_pipeline.core.state.history._PAGE", 1)
    (tmp_path / ".lineage/state/lineage-store.sqlite").write_bytes(b"damaged" * 1000)
    assert (history("--changes"), len(whole)) == (whole, 4)
