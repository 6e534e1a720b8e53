"""What release 0.1.0 stored opens whole, and loses nothing but the data that it should not have kept."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from lineage_pipeline import open_scanner
from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.nodes import Column, Dataset, DatasetKind, NodeId, Schema
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.stages.redact.old_values import without_old_values
from lineage_pipeline.workspace.changes import lineage_history
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline.workspace.triggers import open_triggers
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.stored_bytes import found_below, found_in
from lineage_pipeline_tests.trees import write_tree
from lineage_pipeline_tests.upgrades import estate as released
from lineage_pipeline_tests.upgrades.releases import lineage_of, next_release

FIXTURES = Path(__file__).with_name("written_by_0_1_0")
PUBLISHED = msgspec.convert(json.loads((FIXTURES / "export.json").read_text())["graph"], Graph)


def dump(name, folder):
    return (FIXTURES / name).read_text().replace("<catalog>", released.sink_name(folder))


def restore_sqlite(name, file, folder):
    file.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA secure_delete = OFF")  # As most builds of SQLite have it.
        database.executescript(dump(name, folder))


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.server)])
def workspace(request, tmp_path, monkeypatch):
    """The folder as 0.1.0 left it. The catalog is up again."""
    settings = {"lineage.yaml": (FIXTURES / "lineage.yaml").read_text(), "catalog/sent.ndjson": ""}
    write_tree(tmp_path, released.FILES | released.ADDED_LATER | settings)
    if request.param == "sqlite":
        restore_sqlite("store.sqlite.sql", tmp_path / ".lineage/state/lineage-store.sqlite", tmp_path)
    else:
        url = request.getfixturevalue("postgres").new_database()
        run_sql(url, dump("store.postgres.sql", tmp_path))
        monkeypatch.setenv("LINEAGE_DATABASE_URL", url)
    return tmp_path


def sent(workspace):
    return [json.loads(line) for line in (workspace / "catalog/sent.ndjson").read_text().splitlines()]


def removals(workspace):
    return [event for event in sent(workspace) if "_deleted" in json.dumps(event)]


def test_the_sensors_can_read_its_sweeps_and_take_no_source_for_new(workspace):
    with open_triggers(workspace_in(workspace)) as triggers:
        assert {(triggers.due(name), triggers.obstacle(name)) for name in triggers.workspace.sources} == {(None, None)}


def test_the_history_goes_on_from_its_graph(workspace, estate):
    def added():
        rows = lineage_history(workspace_in(workspace), None, 999)
        return {row["name"]: row["after_upgrade"] for row in rows if row["change"] in ("added", "removed", "breaks")}

    for name in "first", "second":
        write_tree(workspace / "etl", {f"{name}.sql": f"CREATE TABLE mart.{name} ()"})
        estate.sweep()
    assert added() == {"mart.first": True, "mart.second": False}


def test_an_offline_source_and_objects_out_of_scope_keep_their_lineage_across_releases(workspace, estate):
    shutil.rmtree(workspace / "warehouse")
    for _ in range(3):
        estate.sweep()
        assert lineage_of(estate.graph) == lineage_of(PUBLISHED)
        assert estate.gaps == {("source_stale", ""), ("language_unsupported", "report.sas")}
        assert [source.name for source in estate.graph.sources if source.stale] == ["warehouse"]
        assert removals(workspace) == []
        estate.sweep()
        assert lineage_of(estate.graph) == lineage_of(PUBLISHED)
        next_release(workspace)


def test_a_whole_graph_tells_catalogs_to_remove_only_what_is_gone(workspace, estate):
    estate.sweep()
    assert (lineage_of(estate.graph), estate.graph.partial) == (lineage_of(PUBLISHED), False)
    assert removals(workspace) == []
    (workspace / "etl/archive/fixes.sql").unlink()
    estate.sweep()
    assert [event["job"]["name"] for event in removals(workspace)] == ["archive/fixes.sql"]


def test_new_code_sees_the_columns_and_tags_of_kept_tables(workspace, estate):
    shutil.rmtree(workspace / "warehouse")
    code = "CREATE VIEW both_ AS SELECT * FROM paid JOIN old_orders USING (id) WHERE who <> 'primrose'"
    write_tree(workspace, {"etl/new.sql": code})
    estate.sweep()
    assert {fact for fact in estate.facts if "-> public.both_" in fact} == {
        "public.paid.id -> public.both_.id",
        "public.paid.cents -> public.both_.cents",
        "public.paid.who -> public.both_.who",
        "public.old_orders.price -> public.both_.price",
    }
    assert found_below(workspace / "lineage-out", ["primrose"]) == set()


def test_the_data_that_it_kept_is_gone_once_the_store_is_opened(workspace, estate, request):
    def stored():
        if (workspace / ".lineage/state/lineage-store.sqlite").exists():
            return {value for value, _ in found_below(workspace / ".lineage", released.DATA)}
        url, folder = os.environ["LINEAGE_DATABASE_URL"], Path(run_sql(postgres_url(), "SHOW data_directory")[0][0])
        [(oid,)] = run_sql(url, "CHECKPOINT; SELECT oid FROM pg_database WHERE datname = current_database()")
        rows = run_sql(url, "SELECT payload FROM lineage.results UNION ALL SELECT value FROM lineage.cache_entries")
        in_rows = found_in(b"".join(bytes(value) for (value,) in rows), released.DATA)  # Long values are compressed.
        return in_rows | {value for value, _ in found_below(folder / "base" / str(oid), released.DATA)}

    def postgres_url():
        return request.getfixturevalue("postgres_url")

    assert stored() == set(released.DATA)
    with open_database(workspace_in(workspace)):
        assert stored() == set()
    shutil.rmtree(workspace / "warehouse")
    estate.sweep()
    assert stored() == set()
    assert found_below(workspace / "lineage-out", released.DATA) == set()
    assert found_below(workspace / "catalog", released.DATA) == set()
    assert {edge.evidence.snippet for edge in estate.graph.edges if edge.job.name == "export.py"} == {
        'cursor.execute("INSERT INTO totals (id) SELECT id FROM orders WHERE status = %s", ("***",))'
    }
    # What is no data stays as readable as it was.
    edges = [edge for edge in estate.graph.column_edges if edge.job.name == "paid.sql"]
    assert {edge.expression for edge in edges} == {"id", "amount * 100", "nickname", "status = 'paid'"}
    assert {edge.evidence.snippet for edge in edges} == {
        "SELECT id, amount * 100 AS cents, nickname AS who FROM orders WHERE status = 'paid';"
    }


def test_items_outbox_ledger_audit_and_paid_answers_survive(workspace, estate, operator):
    assert operator.ask("usage")["totals"] == {"calls": 1, "tokens": 321}
    [change] = operator.ask("scope", "etl", "--audit")
    assert (change["who"], change["after"]["patterns"]) == ("operator", list(released.OUT_OF_SCOPE))
    assert len(operator.ask("history")) == 6
    with open_database(workspace_in(workspace)) as database:
        keys = [released.MODEL_ANSWER[0], released.OTHER_CACHE_ENTRY[0]]
        assert StoredCache(database, clock=lambda: 0).get_many(keys) == dict([released.MODEL_ANSWER])
    with open_scanner("pushed", workspace) as scanner:
        scanner.end()  # The scan that was left open.
        assert scanner.open("erp") == "page 7"
        assert len(scanner.items()) == 3
        assert scanner.touch(released.PUSHED + released.STAGED) == []  # They are still known by what was pushed.
        scanner.end()
    shutil.rmtree(workspace / "warehouse")
    estate.sweep()
    [waiting] = [event for event in sent(workspace) if event.get("job", {}).get("name") == "seed.sql"]
    assert waiting["job"]["facets"]["sql"]["query"] == "INSERT INTO orders (id, nickname) VALUES\n  (***, '***');"


@pytest.mark.slow
@pytest.mark.parametrize("workspace", ["sqlite"], indirect=True)
def test_the_command_publishes_all_although_no_source_can_be_read(workspace, operator):
    for source in "warehouse", "etl":
        shutil.rmtree(workspace / source)
    operator.run("sweep")
    exported = msgspec.convert(json.loads(operator.run("export").out)["graph"], Graph)
    assert lineage_of(exported) == lineage_of(PUBLISHED)


@pytest.mark.parametrize("workspace", ["sqlite"], indirect=True)
def test_kept_rows_outlive_damage_to_the_store(workspace, estate):
    shutil.rmtree(workspace / "warehouse")
    estate.sweep()
    (workspace / ".lineage/state/lineage-store.sqlite").write_bytes(b"damaged" * 1000)
    estate.sweep()
    assert lineage_of(estate.graph) == lineage_of(PUBLISHED)


@pytest.fixture
def tied(tmp_path):
    """The second workspace as 0.1.0 left it, and settings that leave out what is `old`."""
    write_tree(tmp_path, released.TIES)
    restore_sqlite("ties.sqlite.sql", tmp_path / ".lineage/state/lineage-store.sqlite", tmp_path)
    return released.TIES_SETTINGS.replace("dialect", "scope: {mode: exclude, patterns: [old, '*__old.sql']}, dialect")


def test_what_its_kept_files_did_to_others_stays(tied, estate, tmp_path):
    found = []
    for _ in range(2):
        estate.sweep(tied)
        found.append((lineage_of(estate.graph), estate.gaps))
        next_release(tmp_path)
    estate.sweep(released.TIES_SETTINGS)
    assert found == [(lineage_of(estate.graph), estate.gaps)] * 2


def test_edits_beside_its_kept_files_show(tied, estate, tmp_path):
    edits = {"code/new.sql": "CREATE VIEW v AS SELECT * FROM pets", "lake/new.sql": "COPY INTO more FROM @landing/more"}
    write_tree(tmp_path, edits)
    estate.sweep(tied)
    assert [column.name for column in estate.node("public.v").schema.columns] == ["id", "name", "born"]
    assert [gap.source for gap in estate.graph.gaps if gap.code == "dependency_not_read"] == ["lake"]


def test_its_kept_rows_have_references(tied, estate):
    estate.sweep(tied)
    found = {
        (ref.dataset.name, ref.column, ref.line) for ref in estate.graph.references if ref.file.endswith("base.sql")
    }
    assert found == {(table, column, 1) for table in ("raw.bills", "public.base") for column in ("", "id", "fee")}


def test_the_cache_of_analyze_loses_its_data_too(tmp_path):
    restore_sqlite("store.sqlite.sql", tmp_path / "lineage-store.sqlite", tmp_path)
    with closing(sqlite3.connect(tmp_path / "lineage-store.sqlite")) as database:
        database.executescript("PRAGMA secure_delete = OFF; DELETE FROM results; DELETE FROM documents")
    assert found_below(tmp_path, released.DATA)
    with SqliteDatabase(tmp_path):
        assert found_below(tmp_path, released.DATA) == set()


@pytest.mark.parametrize("form", ["graph.sqlite", "export"])
def test_its_outputs_answer_questions_with_no_rescan(form, operator, tmp_path):
    if form == "export":
        assert operator.run("import", FIXTURES / "export.json").code == 0
    else:
        restore_sqlite("graph.sqlite.sql", tmp_path / "lineage-out/graph.sqlite", tmp_path)
    text = operator.run("export").out
    exported = msgspec.convert(json.loads(text)["graph"], Graph)
    assert found_in((FIXTURES / "export.json").read_bytes(), released.DATA)
    assert found_in((text + operator.run("export", "--format=neo4j").out).encode(), released.DATA) == set()
    if form == "export":
        assert found_below(tmp_path / "lineage-out", released.DATA) == set()
    assert lineage_of(exported) == lineage_of(PUBLISHED)
    assert (exported.files, exported.gaps) == (PUBLISHED.files, PUBLISHED.gaps)
    reached = {(row["dataset"], row["column"]) for row in operator.ask("downstream", "orders.nickname")["results"]}
    assert reached == {("public.paid", "who"), ("public.paid_copy", "who")}
    for question in (["impact", "orders.amount"], ["pii"], ["stats"], ["show", "paid"], ["search", "paid"]):
        assert operator.ask(*question)
    assert operator.ask("gaps")["count"] == len(PUBLISHED.gaps)
    assert [row["dataset"] for row in operator.ask("rebuild", "paid")["results"]] == ["public.paid", "public.paid_copy"]
    assert all(row["doubts"] for row in operator.ask("unused")["results"])  # It cannot show tests and keys.
    assert operator.run("diff", "lineage-out", "lineage-out").code == 0


def test_a_first_row_that_it_took_for_a_header_costs_no_other_table_its_columns():
    row = Schema((Column("ada@example.org"), Column("status")), complete=True)
    file = Dataset(NodeId("file", "people.csv"), DatasetKind.FILE, row)
    graph = without_old_values(msgspec.structs.replace(PUBLISHED, datasets=(file, *PUBLISHED.datasets))).whole.graph
    emptied = (file.id, file.kind, Schema((), complete=False), file.annotations)
    assert lineage_of(graph) == lineage_of(PUBLISHED) | {emptied}
