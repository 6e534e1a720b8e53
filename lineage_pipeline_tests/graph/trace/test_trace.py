import json
import re

import pytest

from lineage_pipeline_tests.trees import write_tree

START = "bronze.sales.spent"
CONTRACT = "mappings/sales/metrics/Takings.yaml"
BINDINGS = "mappings/sales/design/visual-contract-binding-map.md"
MODEL = "powerbi/Shop.SemanticModel/definition/tables/Facts.tmdl"
MIGRATION = "warehouse/migrations/0001.sql"
SOURCE_MAP = "mappings/sales/source-map.yaml"
TREE = {
    SOURCE_MAP: "columns:\n  - {source_name: spent, rename_to: amount}\n",
    MIGRATION: (
        "CREATE TABLE bronze.sales (spent numeric, note text);\n"
        "CREATE TABLE gold.facts AS SELECT spent AS amount FROM bronze.sales;\n"
    ),
    CONTRACT: (
        "name: Takings\ngrain: sale\nformula_intent: the sum\nowner: finance\n"
        "binds_to: {gold_table: gold.facts, columns: [amount]}\n"
    ),
    "powerbi/Shop.SemanticModel/definition/model.tmdl": "model Model\n",
    MODEL: "table Facts\n\t/// Implements Takings.yaml\n\tmeasure Takings = 1\n",
    BINDINGS: "| visual_id | bound_contract |\n|---|---|\n| v01 | Takings |\n| v02 | Other |\n| v03 | Takings |\n",
}


@pytest.fixture
def trace(lineage, tmp_path):
    def run(changes=None, start=START):
        write_tree(tmp_path, {path: text for path, text in (TREE | (changes or {})).items() if text is not None})
        return json.loads(lineage("trace", start, "--root", tmp_path, "--json").out)

    return run


def states(found):
    return [hop["state"] for hop in found["hops"]]


def test_every_hop_is_proven_and_cited(trace):
    found = trace()
    assert [(hop["hop"], [(match["path"], match["line"]) for match in hop["matches"]]) for hop in found["hops"]] == [
        ("source_map", [(SOURCE_MAP, 2)]),
        ("migration_sql", [(MIGRATION, 2)]),
        ("metric_contract", [(CONTRACT, 5)]),
        ("tmdl_measure", [(MODEL, 3)]),
        ("dashboard_visual", [(BINDINGS, 3), (BINDINGS, 5)]),
    ]
    assert states(found) == ["proven"] * 5
    assert found["downstream"] == ["gold.facts.amount", "metric Takings", "measure Takings", "visual v01", "visual v03"]


def test_a_similar_name_is_never_promoted(trace):
    found = trace({MODEL: "table Facts\n\tmeasure Takings = 1\n"})
    assert states(found) == ["proven", "proven", "proven", "unresolved", "proven"]
    assert "measure Takings" not in found["downstream"]


@pytest.mark.parametrize(
    ("changes", "hop", "named"),
    [
        ({SOURCE_MAP: None}, 0, SOURCE_MAP),
        ({SOURCE_MAP: "columns: ["}, 0, SOURCE_MAP),
        ({CONTRACT: "name: <name>\n"}, 2, CONTRACT),
        ({MODEL: None}, 3, "powerbi/*.SemanticModel"),
        ({BINDINGS: "| visual_id | bound_contract |\n|---|---|\n| <id> | <contract> |\n"}, 4, BINDINGS),
    ],
)
def test_what_is_missing_unreadable_or_blank_is_a_named_gap(trace, changes, hop, named):
    found = trace(changes)["hops"][hop]
    assert (found["state"], named in found["note"]) == ("gap", True)


@pytest.mark.parametrize("start", ["bronze.sales.absent", "mappings/sales/metrics/Absent.yaml", "spent"])
def test_a_start_that_is_not_found_is_a_blocker(trace, lineage, tmp_path, start):
    found = trace(start=start)
    assert (start in found["blocker"], found["hops"], found["downstream"]) == (True, [], [])
    assert lineage("trace", start, "--root", tmp_path, "--write").code == 3
    assert not list(tmp_path.rglob("lineage-*.md"))


def test_a_metric_looks_back_to_its_own_fields_and_on_to_what_derives_from_it(trace):
    derived = TREE[CONTRACT].replace("Takings", "Average").replace("[amount]", "[]") + "derives_from: [Takings]\n"
    found = trace({"mappings/sales/metrics/Average.yaml": derived}, CONTRACT)
    assert states(found) == ["proven"] * 5
    assert found["downstream"] == ["metric Average", "measure Takings", "visual v01", "visual v03"]


@pytest.mark.parametrize(("start", "name"), [(START, "column-spent"), (CONTRACT, "metric-Takings")])
def test_write_creates_one_file_of_ascii_with_no_verdict(lineage, tmp_path, start, name):
    root = tmp_path / "tree"
    write_tree(root, TREE)
    before = set(root.rglob("*"))
    printed = lineage("trace", start, "--root", root, "--write").out
    assert set(root.rglob("*")) - before == {root / f"mappings/sales/lineage-{name}.md"}
    assert (root / f"mappings/sales/lineage-{name}.md").read_text(encoding="ascii") == printed
    assert not re.search(r"\b(?:risk|must|should|score|affected)\b", printed)


@pytest.mark.parametrize(("stated", "outcome"), [("proven", "consistent"), ("gap", "contradicted")])
def test_a_reference_trace_is_checked(trace, stated, outcome):
    changes = {".lineage/config.yaml": "trace: {reference: known.md}\n", "known.md": f"spent\ntmdl_measure: {stated}\n"}
    assert trace(changes)["reference"]["outcome"] == outcome
