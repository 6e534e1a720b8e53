"""Values that only linking shows to be data are not readable in any store, and a rescan still equals a cold scan."""

import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from lineage_pipeline import diff, open_project, open_scanner
from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.core.redaction.value_search import Sought, ValueSearch
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources, resources_in_memory
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.stages.driver.folder import resume_folder, scan_folder
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions
from lineage_pipeline_tests.stored_bytes import found_below
from lineage_pipeline_tests.trees import commit_tree, write_tree
from lineage_pipeline_tests.upgrades.releases import lineage_of

TAG = "COMMENT ON COLUMN people.handle IS '@pii'"
FILES = {
    "people.sql": "CREATE TABLE people (id int, handle text, code text)",
    "tags.sql": TAG,
    "fans.sql": "CREATE VIEW fans AS SELECT id FROM people WHERE handle IN ('marigold', 'D''Arcy Júniper', 77341219)",
    "keys.sql": "CREATE VIEW logins AS "
    "WITH c AS (SELECT id, coalesce(code, 'larkspur') AS v FROM people) SELECT id, v AS password FROM c",
    "export.py": "import pandas as pd\ndf = pd.read_sql('select id, handle from people', db)\n"
    "df[df.handle == 'foxglove'].to_csv('s3://lake/fans.csv')",
    "other.sql": "CREATE VIEW other AS SELECT id FROM people WHERE code = 'plainlabel'",
    "dbt/dbt_project.yml": "name: shop\nvars: {admin: hollyhock, phone_of_admin: 5557734219, wanted: code}",
    "dbt/macros/find.sql": "{% macro find(who) %}email = '{{ who }}'{% endmacro %}\n"
    "{% macro like(who, phone) %}email like '%{{ who | upper }}%' and phone = {{ phone }}{% endmacro %}\n"
    "{% macro find_owner() %}{{ find('bluebell') }}{% endmacro %}",
    "dbt/models/admins.sql": "select id, {{ var('wanted') }} from public.people\n"
    "where email like '%{{ var('admin') }}%' or phone = {{ var('phone_of_admin') }}",
    "dbt/models/found.sql": "select id from public.people where {{ find('snapdragon') }} or {{ find_owner() }}\n"
    "or {{ like('woodruff', 7712345678) }}",
}
DECLARED = {"marigold", "Júniper", "77341219", "foxglove"}
VALUES = DECLARED | {"larkspur", "hollyhock", "5557734219", "snapdragon", "bluebell", "woodruff", "7712345678"}
SETTINGS = "vendor: false\nsources: {code: {type: folder, path: ../code, dialect: postgres}}\n"


def stored(folder):
    return {value for value, _ in found_below(folder, VALUES)}


def cold(root):
    resources = resources_in_memory(Limits.from_environment())
    return scan_folder(Folder(root, name="code", dialect="postgres"), resources).generation.whole.graph


def test_the_cache_of_a_folder(tmp_path):
    root, cache = write_tree(tmp_path / "code", FILES | {"tags.sql": "-- None yet."}), tmp_path / "cache"

    def rescan(changes):
        """Gives how many files it read and how many units it linked."""
        write_tree(root, changes)
        with SqliteDatabase(cache) as database:
            parts = StoredQueue(database), StoredCache(database), InlinePool(), SilentProgress()
            resources = StageResources(*parts, Limits.from_environment())
            project = resume_folder(Folder(root, name="code", dialect="postgres"), resources, AssemblyOptions())
            scan = project.refresh()
            project.save()
            rescan.stored = stored(cache)  # While the write-ahead log is there.
        assert scan.generation.whole.graph == cold(root)
        return scan.run.extracted.reworked, scan.run.linked.reworked

    rescan({})
    assert rescan.stored == DECLARED
    rescan({"fans.sql": f"\n{FILES['fans.sql']}"})  # The cache now has an earlier version of this file too.
    rescan({"tags.sql": TAG})
    assert rescan.stored == set()
    assert (rescan({}), rescan.stored) == ((0, 0), set())
    assert (rescan({"other.sql": f"\n{FILES['other.sql']}"}), rescan.stored) == ((1, 1), set())
    assert found_below(cache, ["plainlabel"])
    for path in "fans.sql", "dbt/dbt_project.yml", "dbt/macros/find.sql":
        rescan({path: f"\n\n{FILES[path]}"})
        assert (rescan.stored, rescan({})) == (set(), (0, 0))
    rescan({"tags.sql": "-- None any more."})
    assert "'marigold'" in next(job.sql for job in cold(root).jobs if job.file == "fans.sql")
    for path in FILES.keys() - {"people.sql"}:
        (root / path).unlink()
    rescan({})
    assert rescan.stored <= DECLARED


@pytest.mark.slow
def test_the_command_leaves_none_nor_those_of_an_earlier_commit(lineage, tmp_path):
    root = tmp_path / "code"
    commit_tree(root, FILES)
    write_tree(root, {"fans.sql": FILES["fans.sql"].replace("marigold", "primrose")})
    result = lineage("analyze", root, "--dialect", "postgres", "--cache-dir", "cache", "--since", "HEAD", "--no-vendor")
    assert result.code == 0
    for folder in "cache", "lineage-out":
        assert found_below(tmp_path / folder, [*VALUES, "primrose"]) == set()


@pytest.fixture
def workspace(estate, tmp_path):
    estate.folder = write_tree(tmp_path / "workspace", {})
    return estate


def test_a_workspace(workspace, tmp_path):
    root = write_tree(tmp_path / "code", FILES | {"tags.sql": "-- None yet."})
    workspace.sweep(SETTINGS + "deliver: {copy: {type: file, path: ../sent.ndjson}}")
    assert stored(workspace.folder) == DECLARED
    for tags, left in (TAG, set()), (TAG, set()), ("-- None any more.", DECLARED), (TAG, set()):
        write_tree(root, {"tags.sql": tags})
        workspace.sweep()
        assert (workspace.graph, stored(workspace.folder)) == (cold(root), left)

    workspace.sweep()
    run = json.loads((workspace.folder / "lineage-out/manifest.json").read_text())
    assert run["rework"]["extracted"] == {"total": len(FILES), "reworked": 6}

    with_source = workspace.graph
    shutil.rmtree(root)
    workspace.sweep()
    assert (lineage_of(workspace.graph), stored(workspace.folder)) == (lineage_of(with_source), set())
    assert workspace.graph.references == with_source.references


def test_pushed_sql_keeps_of_a_call_s_arguments_only_the_names_of_tables(workspace):
    routine = "CREATE PROCEDURE clear_table @name sysname AS EXEC ('TRUNCATE TABLE ' + @name)"
    calls = "EXEC clear_table 'dbo.visits'; EXEC load_user 'marigold'"
    workspace.sweep("sources: {pushed: {type: custom}}")
    with open_scanner("pushed", workspace.folder) as scanner:
        scanner.register("erp", ["table"])
        scanner.open("erp")
        texts = {"routine": routine, "calls": calls}
        scanner.add([{"type": "sql", "job": job, "text": text, "dialect": "tsql"} for job, text in texts.items()])
        scanner.end()
    for _ in range(2):
        workspace.sweep()
        assert ({dataset.id.name for dataset in workspace.graph.datasets}, stored(workspace.folder)) == (
            {"dbo.visits"},
            set(),
        )


def test_live_and_pushed_definitions(workspace, tmp_path):
    root = write_tree(tmp_path / "code", {"tags.yml": "fields: [{name: handle, description: '@pii'}]"})
    write_tree(root, {".lineage/config.yaml": "rules: [{files: tags.yml, format: schema, target: people}]"})
    with closing(sqlite3.connect(tmp_path / "app.db")) as database:
        database.executescript(f"{FILES['people.sql']}; {FILES['fans.sql']}")
    sources = "code: {type: folder, path: ../code, dialect: sqlite}, app: {type: sqlite, path: ../app.db}"
    workspace.sweep(f"sources: {{{sources}, pushed: {{type: custom}}}}")
    with open_scanner("pushed", workspace.folder) as scanner:
        scanner.register("erp", ["table"])
        scanner.open("erp")
        scanner.add([{"type": "sql", "job": "keys", "text": FILES["keys.sql"]}])
        scanner.end()
    for _ in range(2):
        assert workspace.sweep().status == "complete"
        assert {"people.id -> fans.id", "people.id -> logins.id"} <= workspace.facts
        assert stored(workspace.folder) == set()
    (root / "tags.yml").unlink()
    workspace.sweep()
    assert any("'marigold'" in edge.expression for edge in workspace.graph.column_edges)


@pytest.mark.parametrize("others", [0, 100])
def test_a_value_is_found_by_its_words(others):
    values = ["O'Hara", "two\nlines", "%", "40077", *(f"other{number}" for number in range(others))]
    search = ValueSearch(map(Sought, values))
    stored = rb"""["x = 'O''Hara' and 12 % 5", "two\nlines", 400771]"""
    assert search.shown_in(stored) == {Sought("O'Hara"), Sought("two\nlines")}
    assert search.found_in(b"O'Harare two") == set()
    code = "f('O''Hara', 40077, '%40077%', 'two\nlines', O, Hara_1)"
    assert search.masked(code, is_code=False).startswith("f('***', ***, '%***%', '***', ")
    assert search.masked(code, is_code=True).startswith("f('***    ', '***', '%***  %', '***     \n', ")


@pytest.mark.parametrize("encode", [msgspec.json.encode, msgspec.msgpack.encode])
def test_a_literal_is_found_in_code_and_not_in_names_or_positions(encode):
    name, pin, long = Sought("Jo", as_literal=True), Sought("4711", as_literal=True), Sought("918273")
    search = ValueSearch([name, pin, long])
    for code, held in ("a = 'JO'", name), ('a == "Jo"', name), ("like '%Jo%'", name), ("a=4711", pin), ("918273", long):
        assert search.found_in(encode([code, ord("7"), 200])) == {held}, code
    assert search.found_in(encode(["jo", "jo.id = 'Joan'", "t4711", 4711, {"line": 4711}])) == set()
    assert search.masked("jo.a IN ('Jo', 4711, t4711)", is_code=False) == "jo.a IN ('***', ***, t4711)"


SHORT_OR_A_NAME = {
    "people.sql": "CREATE TABLE people (id int, handle text, price int); " + TAG,
    "fans.sql": "CREATE VIEW fans AS SELECT id, price FROM people WHERE handle IN ('Jo', 'Price', 4711, 'web')",
    "channels.sql": "CREATE VIEW channels AS SELECT id, 'web' AS channel FROM people",
    "dbt/dbt_project.yml": "name: shop\nvars: {admin: Al, code: 8642, wanted: price}",
    "dbt/macros/find.sql": "{% macro find(who) %}email = '{{ who }}'{% endmacro %}",
    "dbt/models/found.sql": "select {{ var('wanted') }} from public.people where {{ find('Ed') }}\n"
    "or handle = '{{ var('admin') }}' or phone = {{ var('code') }}",
}
UNUSED = {
    "settings.sql": "\\set ON_ERROR_STOP off\n\\set area staging\n\\set who marigold\n",
    "main.sql": "\\i settings.sql\nCREATE VIEW fans AS SELECT id FROM :area.people;",
    "run.py": "import subprocess\nsubprocess.run(['psql', '-v', 'who=foxglove', '-v', 'area=mart', '-f', 'copy.sql'])",
    "call.sql": "CALL purge_member('larkspur');",
    "copy.sql": "INSERT INTO :area.copies SELECT id FROM fans",
    "dbt/dbt_project.yml": "name: shop\nvars: {admin: hollyhock, pins: [7712345678], "
    "raw_schema: landing, env: prod, shop: {owner: bluebell, wanted: code}}",
    "dbt/macros/pick.sql": "{% macro pick(source) %}{{ var(source ~ '_schema') }}.people{% endmacro %}",
    "dbt/models/picked.sql": "select {{ var('wanted') }} from {{ pick('raw') }}\n"
    "{% if var('env') == 'prod' %}join fans using (id){% endif %}",
}


@pytest.mark.parametrize(
    ("files", "values", "kept"),
    [
        (SHORT_OR_A_NAME, ["'Jo'", "'Price'", " 4711", "'Al'", " 8642", "'Ed'"], "'web' AS channel"),
        (UNUSED, ["marigold", "larkspur", "foxglove", "hollyhock", "7712345678", "bluebell"], "area=mart"),
    ],
    ids=["short, or also a name", "used by no code"],
)
def test_no_store_keeps_a_value_that_is(files, values, kept, workspace, lineage, tmp_path):
    def stored_in(folder):
        stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
        return [value for value in values if value.encode() in stored]

    root = write_tree(tmp_path / "code", files)
    for _ in range(2):
        lineage("analyze", root, "--dialect=postgres", "--no-vendor", "--parallel=1", "--cache-dir", "cache")
        workspace.sweep(SETTINGS)
        assert [stored_in(tmp_path / folder) for folder in ("cache", "lineage-out", "workspace")] == [[], [], []]
        assert workspace.graph == cold(root)
    assert kept in msgspec.json.encode(workspace.graph).decode()
    with_source = workspace.graph
    shutil.rmtree(root)
    workspace.sweep()
    assert lineage_of(workspace.graph) == lineage_of(with_source)


def test_variables_that_code_uses_keep_their_values(tmp_path):
    graph = cold(write_tree(tmp_path, UNUSED))
    assert {(edge.job.name, edge.node.name) for edge in graph.edges if edge.kind == "reads"} == {
        ("main.sql", "staging.people"),
        ("copy.sql", "public.fans"),
        ("dbt/models/picked.sql", "landing.people"),
        ("dbt/models/picked.sql", "public.fans"),
    }
    assert "mart.copies" in {dataset.id.name for dataset in graph.datasets}


def test_a_dbt_variable_whose_name_no_code_spells_is_a_gap_and_not_its_default(tmp_path):
    files = {
        "dbt_project.yml": "name: shop\nvars: {area: landing}",
        "models/a.sql": "select id from {{ var('aera' | reverse, 'other') }}.people",
    }
    graph = cold(write_tree(tmp_path, files))
    assert "the variable area is spelled by no code, so its value was not kept" in {gap.reason for gap in graph.gaps}
    assert {dataset.id.name for dataset in graph.datasets} == {"public.a", "{var('area')}.people"}


def test_a_value_that_is_also_a_word_of_the_plans_or_part_of_a_name_breaks_no_stored_facts(workspace, tmp_path):
    files = {
        "fans.sql": "CREATE VIEW fans AS SELECT id FROM people WHERE handle IN ('Define', 'Star', 'read', 'marigold')",
        "all.sql": "CREATE VIEW everyone AS SELECT * FROM people",
        "dbt/macros/pick.sql": "{% macro marigold_column() %}code{% endmacro %}\n"
        "{% macro pick() %}{{ marigold_column() }}{% endmacro %}",
        "dbt/models/picked.sql": "select {{ pick() }} from public.people",
    }
    write_tree(tmp_path / "code", FILES | files)
    workspace.sweep(SETTINGS)
    with_source, gaps = workspace.graph, workspace.gaps
    shutil.rmtree(tmp_path / "code")
    workspace.sweep()
    assert (lineage_of(workspace.graph), workspace.gaps) == (lineage_of(with_source), gaps | {("source_stale", "")})
    assert found_below(workspace.folder, ["'Define'", "'Star'", "'marigold'"]) == set()


def test_a_change_report_shows_no_value_that_is_now_withheld(lineage, tmp_path):
    fans = FILES["fans.sql"] + " AND code = 'old'"
    files = {"people.sql": FILES["people.sql"], "fans.sql": fans}
    for side, tags in ("base", "-- None."), ("head", TAG):
        root = write_tree(tmp_path / "code", files | {"tags.sql": tags})
        lineage("analyze", root, "--dialect=postgres", "--no-vendor", "--parallel=1", "--output-dir", side)
        files["fans.sql"] = fans.replace("'old'", "'new'")
    changes = diff(tmp_path / "base", tmp_path / "head")["changes"]
    assert changes["expressions_changed"] == ["public.fans: code = 'old' becomes code = 'new'"]


def test_the_search_index_holds_no_value_that_may_yet_be_withheld(lineage, tmp_path):
    root = write_tree(tmp_path / "code", {path: FILES[path] for path in ("people.sql", "fans.sql")})
    cache = write_tree(Path(os.environ["LINEAGE_CACHE_DIR"]), {"lineage-store.search-1-0123": "marigold"})
    lineage("analyze", root, "--dialect=postgres", "--no-vendor", "--parallel=1")
    assert "fans.sql" in lineage("search", "marigold").out
    assert [file for _, file in found_below(cache, ["marigold"]) if "search" in file] == []


def test_an_open_project_leaves_none_after_a_refresh_or_when_closed(tmp_path):
    root, cache = write_tree(tmp_path / "code", FILES), Path(os.environ["LINEAGE_CACHE_DIR"])
    with open_project(root, "postgres") as project:
        for fans in FILES["fans.sql"].replace("marigold", "primrose"), "CREATE VIEW fans AS SELECT id FROM people":
            write_tree(root, {"fans.sql": fans})
            project.refresh(["fans.sql"])
            assert found_below(cache, [*VALUES, "primrose"]) == set()
    assert found_below(cache, [*VALUES, "primrose"]) == set()


def test_a_secret_in_a_key_of_dbt_yaml_is_not_stored(workspace, tmp_path):
    meta = '{"postgres://etl:hollyhock@db/shop": reads}'
    files = {
        "dbt_project.yml": f"name: shop\nmodels: {{+meta: {meta}}}",
        "models/a.sql": "select id from t",
        "models/a.yml": f"models: [{{name: a, meta: {meta}}}]",
    }
    write_tree(tmp_path / "code", files)
    workspace.sweep(SETTINGS)
    assert (stored(workspace.folder), workspace.gaps) == (set(), set())
    assert masked({"postgres://etl:hollyhock@db/shop": 1}) == {"postgres://etl:***@db/shop": 1}
