"""Names that one file takes from another follow each edit of it, as a cold scan would have them."""

import pytest

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.stages.driver.folder import FolderReader
from lineage_pipeline.stages.driver.project import Project
from lineage_pipeline_tests.trees import write_tree

NOTEBOOK = "# Databricks notebook source\n"
LISTING = "{{ dbt_utils.union_relations(dbt_utils.get_relations_by_pattern('raw', 'day_%')) }}"
DAG_WITH_VARIABLE = """from airflow import DAG
with DAG("d"):
    PostgresOperator(task_id="t", sql="select a from {{ var.value.area }}.t")
"""
LOADER = "create procedure load_from(t text) language plpgsql as $$ begin execute 'select a from {}' || t; end $$;"
COPY = """import os, pandas, sqlalchemy
till, office = (sqlalchemy.create_engine(os.environ[name]) for name in ("TILL", "OFFICE"))
pandas.read_sql("select a from shop.sales", till).to_sql("sales", {}, schema="shop")
"""
ON_THE_TILL = "import os, psycopg2; psycopg2.connect(os.environ['TILL']).cursor().execute('select a from shop.sales')"

# Each step is the files that are written, and all that is read afterwards.
HISTORIES = {
    "listing": [
        ({"dbt/dbt_project.yml": "name: p", "dbt/models/days.sql": LISTING, "ddl.sql": ""}, set()),
        ({"ddl.sql": "create table raw.day_1 (a int);"}, {"raw.day_1"}),
        ({"more.sql": "create table raw.day_2 (b int);"}, {"raw.day_1", "raw.day_2"}),
        ({"ddl.sql": "create table raw.week_1 (a int);"}, {"raw.day_2"}),
        ({"more.sql": "create table raw.day_3 as select * from days;"}, {"raw.day_3", "public.days"}),
        ({"more.sql": "select 1;"}, set()),
    ],
    "copy": [
        ({"read.py": ON_THE_TILL, "copy.py": COPY.format("till")}, {"shop.sales"}),
        ({"copy.py": COPY.format("office")}, {"shop.sales"}),
        ({"copy.py": ""}, {"shop.sales"}),
    ],
    "holed schema": [
        ({"a.sql": "select a from {{ schema }}.bus_stops", "b.sql": ""}, {"{schema}.bus_stops"}),
        ({"b.sql": "create table east.bus_stops (a int);"}, {"east.bus_stops"}),
        ({"c.sql": "create table west.bus_stops (a int);"}, {"{schema}.bus_stops"}),
    ],
    "holed declaration": [
        ({"a.sql": "select a from {{ schema }}.bus_stops", "b.sql": "drop table east.bus_stops"}, {"east.bus_stops"}),
        ({"b.sql": "create table east.bus_stops (a int, b int);"}, {"east.bus_stops"}),
        ({"c.sql": "create table {{ schema }}.bus_stops (a int, c int);"}, {"{schema}.bus_stops"}),
        ({"c.sql": "create table {{ schema }}.bus_stops (a int, b int);"}, {"east.bus_stops"}),
    ],
    "unplaced model": [
        (
            {
                "dbt/dbt_project.yml": "name: p",
                "dbt/models/bus_stops.sql": "select 1 as a",
                "dbt/models/last.sql": "select a from {{ ref('bus_stops') }}",
                "load.sql": "select a from app.bus_stops",
            },
            {"app.bus_stops"},
        ),
        ({"load.sql": "insert into raw.bus_stops select a from app.bus_stops"}, {"app.bus_stops", "public.bus_stops"}),
        ({"load.sql": "insert into raw.stops select a from app.bus_stops"}, {"app.bus_stops"}),
    ],
    "mount": [
        ({"load.py": NOTEBOOK + "spark.read.parquet('/mnt/raw/a').count()", "setup.py": NOTEBOOK}, {"/mnt/raw/a"}),
        ({"setup.py": NOTEBOOK + "dbutils.fs.mount('s3a://lake/in', '/mnt/raw')"}, {"in/a"}),
        ({"setup.py": NOTEBOOK + "dbutils.fs.mount('s3a://lake/new', '/mnt/raw')"}, {"new/a"}),
        ({"setup.py": NOTEBOOK}, {"/mnt/raw/a"}),
    ],
    "variables": [
        ({"dags/a.py": DAG_WITH_VARIABLE}, {"{var.value.area}.t"}),
        ({"variables.dev.json": '{"area": "trial"}'}, {"trial.t"}),
        ({"variables/prod.json": '{"area": "raw"}'}, {"raw.t"}),
        ({"variables/prod.json": '{"area": "web"}'}, {"web.t"}),
    ],
    "flyway": [
        ({"V1__a.sql": "select a from ${area}.t"}, {"{area}.t"}),
        ({"flyway.conf": "flyway.placeholders.area=raw"}, {"raw.t"}),
        ({"flyway.conf": "flyway.placeholders.area=web"}, {"web.t"}),
    ],
    "usage": [
        ({"a.sql": "-- psql -v area=trial\nselect a from :area.t"}, {"trial.t"}),
        ({"run.sh": "psql -v area=raw -f a.sql"}, {"raw.t"}),
        ({"run.sh": "echo done"}, {"trial.t"}),
    ],
    "procedure": [
        ({"call.sql": "call load_from('first');", "routine.sql": LOADER.format("raw.")}, {"raw.first"}),
        ({"routine.sql": LOADER.format("web.")}, {"web.first"}),
        ({"call.sql": "call load_from('second');"}, {"web.second"}),
        ({"routine.sql": "select 1;"}, set()),
    ],
    "paths": [
        (
            {
                "dbt/dbt_project.yml": "name: p",
                "dbt/models/a.sql": "select k from {{ raw() }}",
                "common/raw.sql": "{% macro raw() %}raw.first{% endmacro %}",
            },
            set(),
        ),
        ({"dbt/dbt_project.yml": "name: p\nmacro-paths: [../common]"}, {"raw.first"}),
        ({"common/raw.sql": "{% macro raw() %}raw.second{% endmacro %}"}, {"raw.second"}),
        ({"dbt/dbt_project.yml": "name: p"}, set()),
    ],
}


def _project(root, **settings):
    resources = StageResources(MemoryQueue(), MemoryCache(), InlinePool(), SilentProgress(), Limits.from_environment())
    return Project(FolderReader(Folder(root, dialect="postgres", **settings)), resources)


@pytest.mark.parametrize("history", HISTORIES)
def test_a_rescan_follows_the_edit_and_equals_a_cold_scan(history, tmp_path):
    project = _project(tmp_path)
    for files, reads in HISTORIES[history]:
        write_tree(tmp_path, files)
        warm, cold = project.refresh(list(files)), _project(tmp_path).refresh()
        assert (warm.generation.whole, warm.notices) == (cold.generation.whole, cold.notices), files
        edges = warm.generation.whole.graph.edges
        assert {edge.node.name for edge in edges if edge.kind is EdgeKind.READS} == reads, files


def test_a_variable_that_nothing_uses_is_reported_by_its_name_after_each_edit(tmp_path):
    files = {
        ".lineage/config.yaml": "variables: {area: raw, DB: lake, days: 3, aera: hunter2}",
        "a.sql": "select a from ${AREA}.t -- ${aera}",
        "dbt/dbt_project.yml": "name: p",
        "dbt/models/m.sql": "select {{ var('days') }} as n from {{ env_var('DB') }}.s.t",
    }
    project = _project(write_tree(tmp_path, files), name="shop", variables=(("flag", "on"),))

    def unused(edits):
        write_tree(tmp_path, edits)
        return project.refresh(list(edits)).notices

    notice = "the variable {} is set for shop, and no code that was read uses it".format
    assert unused({}) == unused({}) == (notice("aera"), notice("flag"))
    assert unused({"dbt/models/m.sql": "select {{ var('flag') }}"}) == (notice("DB"), notice("aera"), notice("days"))
    assert unused({"a.sql": "select {{ days }} from {{ DB }}.{{ aera }}.t"}) == (notice("area"),)


def test_a_link_follows_an_edit_of_the_settings_alone(tmp_path):
    files = {f"{name}.sql": f"insert into {name} (k) select k from t" for name in "abc"}
    project = _project(write_tree(tmp_path, files))
    for target in "bc":
        write_tree(tmp_path, {".lineage/config.yaml": f"links: [{{job: a.sql, runs: {{script: {target}.sql}}}}]"})
        whole = project.refresh().generation.whole
        assert [edge.node.name for edge in whole.graph.edges if edge.kind is EdgeKind.EXECUTES] == [f"{target}.sql"]
        assert whole == _project(tmp_path).refresh().generation.whole
