import json

import lineage_pipeline
from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.stages.driver.folder import scan_folder
from lineage_pipeline_tests.stages.driver.test_incremental import RecordingPool
from lineage_pipeline_tests.trees import write_tree

PROJECT = {"dbt_project.yml": "name: shop"}


def test_a_macro_edit_relinks_only_its_callers(tmp_path):
    macros = "{% macro half(c) %}{{ c }} / DIVISOR{% endmacro %}\n{% macro twice(c) %}{{ c }} * 2{% endmacro %}"
    models = {
        "models/a.sql": "select {{ half('x') }} as y from t",
        "models/b.sql": "select {{ twice('x') }} as y from t",
        "models/c.sql": "select * from {{ ref('a') }}",
    }
    cache = MemoryCache()

    def relinked(divisor):
        root, pool = (
            write_tree(tmp_path, PROJECT | models | {"macros/m.sql": macros.replace("DIVISOR", divisor)}),
            RecordingPool(),
        )
        scan_folder(
            Folder(root, dialect="postgres"),
            StageResources(MemoryQueue(), cache, pool, SilentProgress(), Limits.from_environment()),
        )
        return pool.linked

    assert (relinked("2"), relinked("\n2.0")) == ({"dbt_project.yml", *models}, {"models/a.sql"})


def test_descriptions_owners_tags_and_meta_reach_the_events(tmp_path):
    properties = """
groups: [{name: money, owner: {name: Finance}}]
models:
  - name: a
    description: "{{ doc('orders') }}"
    config: {group: money, tags: [daily], meta: {tier: gold}}
    columns: [{name: mail, description: Where to write, meta: {pii: true}}]
"""
    files = {
        "dbt_project.yml": "name: shop\nmodels: {+tags: all}",
        "models/a.sql": "{{ config(meta={'sla': '6h'}) }} select mail from t",
        "models/a.yml": properties,
        "models/docs.md": "{% docs orders %} All orders. {% enddocs %}",
    }
    events = lineage_pipeline.analyze(write_tree(tmp_path, files), "postgres").events()
    [facets] = [event["dataset"]["facets"] for event in events if event.get("dataset", {}).get("name") == "public.a"]
    assert (facets["documentation"]["description"], facets["ownership"]["owners"]) == (
        "All orders.",
        [{"name": "Finance"}],
    )
    assert facets["schema"]["fields"][0]["description"] == "Where to write"
    assert {(tag["key"], tag["value"], tag.get("field")) for tag in facets["tags"]["tags"]} == {
        ("all", "true", None),
        ("daily", "true", None),
        ("tier", "gold", None),
        ("sla", "6h", None),
        ("pii", "true", "mail"),
    }


def test_a_profile_gives_the_dialect_and_no_secret_is_cached(tmp_path, monkeypatch):
    monkeypatch.setenv("SHOP_SCHEMA", "ours")
    target = "{type: snowflake, database: dw, schema: \"{{ env_var('SHOP_SCHEMA', 'core') }}\", password: Wint3rPass}"
    files = {
        "dbt_project.yml": "name: shop\nprofile: shop\nvars: {api_key: Summ3rKey99}",
        "profiles.yml": f"shop: {{target: dev, outputs: {{dev: {target}}}}}",
        "models/a.sql": "select '{{ var(\"api_key\") }}' as k",
        "models/a.yml": "models: [{name: a, tests: [accepted_values: {column_name: k, values: [Adalove], "
        "where: \"email <> 'ada@example.com'\"}]}]\nunit_tests: [{name: u, model: a, expect: {rows: [k: Adalove]}}]",
        "tests/t.sql": "select k from {{ ref('a') }} where email = 'ada@example.com'",
    }
    cache = MemoryCache()
    resources = StageResources(MemoryQueue(), cache, RecordingPool(), SilentProgress(), Limits.from_environment())
    graph = scan_folder(Folder(write_tree(tmp_path, files)), resources).generation.whole.graph
    assert [(dataset.id.namespace, dataset.id.name) for dataset in graph.datasets] == [
        ("snowflake://default", "DW.CORE.A")
    ]
    stored = json.dumps([value.decode(errors="replace") for value in cache._entries.values()])
    assert [secret for secret in ("Wint3rPass", "Summ3rKey99", "Adalove", "ada@example") if secret in stored] == []
