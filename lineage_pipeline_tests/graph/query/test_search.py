import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from lineage_pipeline_tests.graph.conftest import SHOP

MODEL = "Xenova/all-MiniLM-L6-v2"


def found(answer):
    return [".".join(filter(None, (row["name"], row["column"]))) for row in answer["results"]]


def test_words_are_found_in_names_descriptions_and_code(scan, ask):
    scan(SHOP)
    searches = (["first", "name"], ["typed", "supporting"], ["md5"], ['" OR *( NEAR'], ["signup", "--kind=dataset"])
    assert [set(found(ask("search", *words))) for words in searches] == [
        {"public.users.FirstName", "public.everything.FirstName"},
        {"public.users.note", "public.everything.note"},
        {"gold.sql"},
        set(),
        {"public.signups"},
    ]


def test_the_index_follows_the_graph_and_repairs_itself(scan, ask):
    scan(SHOP)
    assert ask("search", "md5")["index"]["status"] == "unconfigured"
    [file] = Path(os.environ["LINEAGE_CACHE_DIR"]).glob("*search*")
    with closing(sqlite3.connect(file)) as index, index:
        index.execute("DELETE FROM words WHERE rowid IN (SELECT id FROM entries WHERE name = 'gold.sql')")
    repaired = ask("search", "md5")
    assert (found(repaired), repaired["index"]["entries_added"]) == (["gold.sql"], 1)
    file.write_text("damaged" * 100)
    assert found(ask("search", "md5")) == ["gold.sql"]
    scan({"gold.sql": "CREATE VIEW gold AS SELECT id FROM users"})
    assert found(ask("search", "md5")) == []


def test_a_broken_model_falls_back_to_words(scan, ask, tmp_path, monkeypatch):
    scan(SHOP)
    monkeypatch.setenv("LINEAGE_EMBEDDING_MODEL", str(tmp_path))
    answer = ask("search", "md5")
    assert (found(answer), answer["mode"], answer["index"]["status"]) == (["gold.sql"], "words", "systemic_failure")


@pytest.mark.server
def test_search_by_meaning(scan, ask, monkeypatch):
    monkeypatch.setenv("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download(MODEL, "onnx/model.onnx")
    except Exception as error:
        pytest.skip(f"needs a model: {type(error).__name__}")
    scan({"t.sql": "CREATE TABLE staff (salary int, city text, hired_on date)"})
    monkeypatch.setenv("LINEAGE_EMBEDDING_MODEL", MODEL)
    monkeypatch.setattr("lineage_pipeline.graph.query.search.searching._EMBEDDED_IN_ONE_SEARCH", 2)
    assert ask("search", "wages")["index"]["status"] == "unverified"
    answer = ask("search", "wages", "--repair")
    assert (found(answer)[0], answer["index"]["status"], answer["index"]["vectors_added"]) == (
        "public.staff.salary",
        "ok",
        2,
    )


def test_what_more_jobs_read_comes_first(scan, ask):
    tables = {f"{name}.sql": f"CREATE TABLE {name}_sales (total int)" for name in ("archived", "net", "old")}
    readers = {f"v{number}.sql": f"CREATE VIEW v{number} AS SELECT total AS t FROM net_sales" for number in range(3)}
    scan(tables | readers | {"sales.sql": "CREATE TABLE sales (x int)"})
    assert [row["name"] for row in ask("search", "sales", "--kind=dataset")["results"]] == [
        f"public.{name}" for name in ("sales", "net_sales", "archived_sales", "old_sales")
    ]
    assert ask("search", "total")["results"][0]["name"] == "public.net_sales"
