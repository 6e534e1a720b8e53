import pytest

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree

# `last` is one step from the source, and three by the longer way.
DIAMOND = {
    "raw.sql": "CREATE TABLE raw (id int, amount int, note text)",
    "first.sql": "CREATE TABLE first AS SELECT id, amount FROM raw",
    "second.sql": "CREATE TABLE second AS SELECT id FROM first WHERE amount > 0",
    "last.sql": "CREATE TABLE last AS SELECT note FROM raw JOIN second USING (id)",
    "notes.sql": "CREATE VIEW notes AS SELECT note FROM raw",
}
PROJECT = {
    "shop/dbt_project.yml": "name: shop",
    "shop/models/all.yml": """
        sources: [{name: app, tables: [{name: orders}]}]
        models: [{name: totals, versions: [{v: 1, defined_in: sums}]}]
        exposures: [{name: board, type: dashboard, depends_on: ["ref('totals')"], owner: {name: Finance}}]
    """,
    "shop/models/staged.sql": "select id from {{ source('app', 'orders') }}",
    "shop/models/inlined.sql": "{{ config(materialized='ephemeral') }} select id from {{ ref('staged') }}",
    "shop/models/sums.sql": "select id from {{ ref('inlined') }}",
    "shop/snapshots/all.sql": "{% snapshot past %}{{ config(target_schema='old', unique_key='id', strategy='check', "
    "check_cols='all') }} select id from {{ ref('staged') }}{% endsnapshot %}",
}


@pytest.fixture
def rebuild(tmp_path):
    def planned(files, name, **options):
        with analyze(write_tree(tmp_path, files), "postgres").queries() as queries:
            return queries.rebuild(name, **options)

    return planned


def waves(answer):
    return [(row["wave"], row["job"]) for row in answer["results"]]


def test_a_step_waits_for_the_longest_way_to_it(rebuild):
    assert waves(rebuild(DIAMOND, "raw")) == [(1, "first.sql"), (1, "notes.sql"), (2, "second.sql"), (3, "last.sql")]


def test_a_column_leads_only_to_what_uses_it(rebuild):
    assert waves(rebuild(DIAMOND, "raw.note")) == [(1, "last.sql"), (1, "notes.sql")]
    assert waves(rebuild(DIAMOND, "raw.amount")) == [(1, "first.sql"), (2, "second.sql"), (3, "last.sql")]


def test_its_own_writer_comes_first(rebuild):
    assert waves(rebuild(DIAMOND, "second")) == [(1, "second.sql"), (2, "last.sql")]
    assert waves(rebuild(DIAMOND, "second", downstream_only=True)) == [(1, "last.sql")]


def test_an_update_in_place_follows_the_load_and_precedes_the_readers(rebuild):
    answer = rebuild(DIAMOND | {"mend.sql": "UPDATE first SET amount = amount * 2"}, "first")
    assert waves(answer) == [(1, "first.sql"), (2, "mend.sql"), (3, "second.sql"), (4, "last.sql")]
    assert [row["job"] for row in answer["results"] if row["keeps_rows"]] == ["mend.sql"]


def test_a_script_is_in_a_wave_for_each_table_that_it_fills(rebuild):
    answer = rebuild({"all.sql": ";".join(DIAMOND.values())}, "first", downstream_only=True)
    assert [(row["wave"], row["dataset"], row["keeps_rows"]) for row in answer["results"]] == [
        (1, "public.second", False),
        (2, "public.last", False),
    ]


def test_a_cycle_shares_a_wave(rebuild):
    answer = rebuild(DIAMOND | {"back.sql": "INSERT INTO first (id) SELECT id FROM second"}, "raw.amount")
    assert waves(answer) == [(1, "first.sql"), (2, "back.sql"), (2, "second.sql"), (3, "last.sql")]
    assert [row["job"] for row in answer["results"] if row["in_cycle"]] == ["back.sql", "second.sql"]


def test_a_star_that_is_not_expanded_may_carry_any_column(rebuild):
    files = {"a.sql": "CREATE TABLE a AS SELECT x FROM unknown", "b.sql": "INSERT INTO b SELECT * FROM unknown"}
    assert waves(rebuild(files, "unknown.x")) == [(1, "a.sql"), (1, "b.sql")]


def test_the_dbt_command(rebuild):
    answer = rebuild(PROJECT, "app.orders")
    assert [(line["project"], line["command"]) for line in answer["dbt"]] == [
        ("shop", "dbt build --select staged past sums.sql")
    ]
    assert answer["dashboards"] == ["exposures/board"]


def test_another_tool_between_models_splits_the_command(rebuild):
    files = PROJECT | {
        ".lineage/config.yaml": "schema: app",
        "shop/models/all.yml": "sources: [{name: app, tables: [{name: orders}, {name: scores}]}]",
        "score.sql": "INSERT INTO app.scores (id) SELECT id FROM app.sums",
        "shop/models/ranked.sql": "select id from {{ source('app', 'scores') }}",
    }
    assert [(line["first_wave"], line["command"]) for line in rebuild(files, "app.orders")["dbt"]] == [
        (1, "dbt build --select staged sums past"),
        (4, "dbt build --select ranked"),
    ]


def test_the_command(scan, lineage):
    scan(DIAMOND)
    assert lineage("rebuild", "raw.note").out.splitlines()[:5] == [
        "After bad data in public.raw.note: 2 steps in 1 wave.",
        "",
        "Wave 1",
        "  public.last  by last.sql",
        "  public.notes (view)  by notes.sql",
    ]
