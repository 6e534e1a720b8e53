"""The identity service across edits, sources and releases. cases/data/one_table.yaml has its rules."""

import json
import shutil
from random import Random

import pytest

import lineage_pipeline
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.trees import write_tree
from lineage_pipeline_tests.upgrades.releases import lineage_of, next_release

DDL = "create table hr.staff (id int, ssn text); create view pub.listed as select * from hr.staff;"
STATEMENTS = (
    "create table {a} (id int, {column} int)",
    "create table {a} as select * from {b}",
    "create view {a} as select id from {b}",
    "insert into {a} select * from {b}",
    "alter table {a} add {column} int",
    "grant select on {a} to reader",
    "drop table {a}",
)
PLACES = ("", "s.", "s.", "d1.s.", "d2.s.")
TABLES = ("t", "t", "u", "u", "v_${day}", "v_${ds}")
DRIVERS = ("psycopg2", "psycopg2", "snowflake.connector", "oracledb", "pymysql")
LOGINS = ("", "host='east'", "host='east', database='d1'", "host='west', database='d1'", "database='d2'")


def script(sql, login="host='db', dbname='corp'", driver="psycopg2"):
    return f"import {driver}\n{driver}.connect({login}).cursor().execute({sql!r})\n"


def random_file(random):
    def statement():
        a, b = (random.choice(PLACES) + random.choice(TABLES) for _ in "ab")
        return random.choice(STATEMENTS).format(a=a, b=b, column=random.choice("xy"))

    path = f"{random.choice(['', 'one/', 'two/', 'two/deep/'])}{random.randrange(3)}"
    if random.random() < 0.1:
        return f"{path.rpartition('/')[0] or 'one'}/pom.xml", "<project/>"
    if random.random() < 0.4:
        return f"{path}.py", script(statement(), random.choice(LOGINS), random.choice(DRIVERS))
    return f"{path}.sql", ";\n".join(statement() for _ in range(random.randint(1, 2)))


@pytest.mark.parametrize("seed", seeds(12, 10))
def test_a_rescan_joins_the_same_names_as_a_cold_scan(seed, tmp_path):
    random = Random(seed)
    root = write_tree(tmp_path / "code", dict(random_file(random) for _ in range(8)))
    with lineage_pipeline.open_project(root) as project:
        for _ in range(10):
            if random.random() < 0.4 and len(files := sorted(root.rglob("*.*"))) > 1:
                random.choice(files).unlink()
            if random.random() < 0.7:
                write_tree(root, dict([random_file(random)]))
            project.refresh()
            assert project.graph == lineage_pipeline.analyze(root).graph


def test_show_lists_the_spellings_and_how_each_was_decided(tmp_path):
    files = {"schema.sql": DDL, "load.py": script("delete from hr.staff; delete from notes")}
    with lineage_pipeline.analyze(write_tree(tmp_path, files)).queries() as queries:
        shown = {name: queries.show(name)["spellings"] for name in ("staff", "notes", "listed")}
    context = "a connection, a USE, a project file or the settings say where it is"
    assert shown == {
        "staff": [
            {"written": "hr.staff", "joined_from": None, "decided": context},
            {
                "written": "hr.staff",
                "joined_from": "postgres://default/hr.staff",
                "decided": "it joins the one fuller name with this schema and table",
            },
        ],
        "notes": [
            {"written": "notes", "joined_from": None, "decided": f"{context}; the schema is the engine's default"}
        ],
        "listed": [{"written": "pub.listed", "joined_from": None, "decided": "the code writes it so"}],
    }


def test_the_gap_lists_the_candidates_and_its_fix_decides(tmp_path):
    files = {
        "ddl/dev.sql": "USE dev; CREATE TABLE dbo.fares (pence int)",
        "ddl/live.sql": "USE live; CREATE TABLE dbo.fares (pence int)",
        "sum.sql": "SELECT * FROM dbo.fares",
    }
    (gap,) = (
        gap for gap in lineage_pipeline.analyze(write_tree(tmp_path, files), "tsql").graph.gaps if "apart" in gap.reason
    )
    assert gap.reason == (
        "dbo.fares is kept apart, since it could be mssql://default/dev.dbo.fares or mssql://default/live.dbo.fares"
    )
    assert "`database`" in gap.fix
    graph = lineage_pipeline.analyze(write_tree(tmp_path, {".lineage/config.yaml": "database: live"}), "tsql").graph
    assert (graph.gaps, [edge.node.name for edge in graph.edges]) == ((), ["live.dbo.fares"])


@pytest.mark.parametrize("order", [1, -1])
def test_a_fuller_name_is_no_breaking_change(order, lineage, tmp_path):
    versions = [{"schema.sql": DDL}, {"schema.sql": DDL, "read.py": script("select id from hr.staff")}][::order]
    for name, files in zip(("base", "head"), versions, strict=True):
        shutil.rmtree(tmp_path / "code", ignore_errors=True)
        lineage("analyze", write_tree(tmp_path / "code", files), "--output-dir", name, "--no-vendor", "--parallel=1")
    answer = json.loads(lineage("diff", "base", "head", "--json").out)
    changed = {kind.rpartition("_")[0] for kind, items in answer["changes"].items() if items}
    assert (answer["breaking"], changed) == ([], {"jobs", "edges", "column_edges"})


@pytest.mark.slow
def test_code_joins_the_one_live_database_that_fits(estate, postgres, monkeypatch):
    for name, ddl in {"A_URL": "CREATE TABLE hr.staff (id int, ssn text);", "B_URL": ""}.items():
        monkeypatch.setenv(name, url := postgres.new_database())
        run_sql(url, f"CREATE SCHEMA hr; {ddl} CREATE TABLE hr.sites (id int)")
    code = "create view pub.listed as select * from hr.staff;\ncreate view pub.places as select id from hr.sites"
    write_tree(estate.folder, {"etl/views.sql": code})
    estate.sweep(
        "connections: {a: {url_env: A_URL}, b: {url_env: B_URL}}\nsources:\n  etl: {type: folder, path: etl}\n"
        "  a: {type: postgres, connection: a}\n  b: {type: postgres, connection: b}\n"
    )
    datasets = {dataset.id: dataset for dataset in estate.graph.datasets}
    sources = {
        (edge.src_column, edge.dst.name, (at := datasets[edge.src].declared_at) and at.source, edge.basis.confidence)
        for edge in estate.graph.column_edges
    }
    assert sources == {
        ("id", "pub.listed", "a", "inferred"),
        ("ssn", "pub.listed", "a", "inferred"),
        ("id", "pub.places", None, "grounded"),
    }
    assert [(gap.code, gap.line) for gap in estate.graph.gaps] == [("table_ambiguous", 2)]


@pytest.mark.parametrize("offline", ["ddl", "etl"])
@pytest.mark.slow
def test_a_source_that_an_earlier_release_kept_apart_is_joined_while_offline(offline, estate, monkeypatch):
    sources = "vendor: false\nsources: {ddl: {type: folder, path: ddl}, etl: {type: folder, path: etl}}"
    load = script("insert into hr.staff (id) select n from hr.hires")
    write_tree(estate.folder, {"ddl/schema.sql": DDL, "etl/load.py": load})
    with monkeypatch.context() as earlier:
        earlier.setattr("lineage_pipeline.compiler.identity.joining.combined", lambda one, other, **_: None)
        estate.sweep(sources)
    before = lineage_of(estate.graph)
    assert sum(dataset.id.name.endswith("hr.staff") for dataset in estate.graph.datasets) == 2
    next_release(estate.folder)
    shutil.rmtree(estate.folder / offline)
    for _ in range(2):
        estate.sweep()
        flows = {(edge.src.name, edge.dst.name) for edge in estate.graph.column_edges}
        assert flows == {("corp.hr.hires", "corp.hr.staff"), ("corp.hr.staff", "pub.listed")}
        assert len(lineage_of(estate.graph)) == len(before) - 1
