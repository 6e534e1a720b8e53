import pytest

import lineage_pipeline
from lineage_pipeline_tests.graph.conftest import SHOP, rows
from lineage_pipeline_tests.trees import write_tree

RENAMING_TIER = ["- fails 1", "idle fails 1", "gold fails 2", "everything.tier passes 1", "counts changes 3"]


def queries_of(folder, files):
    return lineage_pipeline.analyze(write_tree(folder, files), "postgres").queries()


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("USERS.Tier", "rename", RENAMING_TIER),
        ("users.tier", "drop", [RENAMING_TIER[0], "archive.e fails 1", *RENAMING_TIER[1:]]),
        (
            "users.tier",
            "values",
            ["- changes 1", "archive.e changes 1", "everything.tier changes 1", "gold changes 2", "counts changes 3"],
        ),
        (
            "users.email",
            "rename",
            ["users.email fails 0", "- fails 1", "gold.hashed fails 2", "everything.email passes 1"],
        ),
        ("archive.a", "rename", []),
        ("archive.a", "drop", ["archive.a fails 0"]),
        ("everything", "rename", ["gold fails 1", "counts changes 2"]),
    ],
)
def test_impact(shop, name, change, expected):
    assert rows(shop.impact(name, change), "effect", "depth") == expected


def test_a_result_has_its_path_and_its_line(shop):
    [gold] = [row for row in shop.impact("users.tier")["results"] if row["dataset"] == "public.gold"]
    assert (gold["path"], gold["evidence"]["file"], gold["evidence"]["line"]) == (
        ["public.users.tier", "public.everything.tier", "public.gold"],
        "gold.sql",
        4,
    )


@pytest.mark.parametrize(("question", "count"), [("impact", 6), ("downstream", 5)])
def test_pages_add_up_to_the_whole(shop, question, count):
    pages, offset = [], 0
    while offset is not None:
        pages.append(getattr(shop, question)("signups.id", limit=1, offset=offset))
        offset = pages[-1]["next_offset"]
    whole = getattr(shop, question)("signups.id")["results"]
    assert ([row for page in pages for row in page["results"]], len(whole)) == (whole, count)
    assert [page["truncated"] for page in pages] == [True] * (count - 1) + [False]


def test_cycles_end_and_gaps_come_with_the_answer(tmp_path):
    files = {
        "a.sql": "INSERT INTO a (x) SELECT x FROM b",
        "b.sql": "INSERT INTO b (x) SELECT x FROM a",
        "c.sql": "CREATE VIEW c AS SELECT * FROM b",
        "d.sql": "CREATE VIEW d AS SELECT * FROM unrelated",
        "e.R": "dbReadTable(con, 'b')",
        "f.sql": "CALL missing()",
    }
    with queries_of(tmp_path, files) as queries:
        answer = queries.impact("a.x", "values")
        assert rows(queries.upstream("a"), "level", "depth") == ["b 1 1", "a 2 2"]
    assert rows(answer, "depth") == ["b.x 1", "a.x 2"]
    assert [(gap["file"], gap["near"]) for gap in answer["gaps"]] == [("c.sql", True), ("e.R", False), ("f.sql", False)]


def test_an_answer_names_the_tables_that_may_be_its_own(tmp_path):
    files = {
        "own.sql": "INSERT INTO sales.orders (k) SELECT k FROM raw.orders",
        "fuller.sql": "CREATE VIEW a AS SELECT k FROM shop.sales.orders",
        "hole.sql": "CREATE VIEW b AS SELECT k FROM {{ params.schema }}.orders",
        "other_schema.sql": "CREATE VIEW c AS SELECT k FROM hr.orders",
        "other_name.sql": "CREATE VIEW d AS SELECT k FROM sales.back_orders",
        "only_written.sql": "INSERT INTO copy.sales.orders (k) VALUES (1)",
    }
    with queries_of(tmp_path, files) as queries:
        onward, back = queries.impact("sales.orders"), queries.upstream("sales.orders")
    assert [(namesake["name"], namesake["of"]["name"]) for namesake in onward["namesakes"]] == [
        ("shop.sales.orders", "sales.orders"),
        ("{params.schema}.orders", "sales.orders"),
    ]
    assert [namesake["name"] for namesake in back["namesakes"]] == ["copy.sales.orders"]


def test_walks(shop):
    direct = ["everything.note 1 UPPER(note)", "users.note 2 *"]
    assert rows(shop.upstream("gold.shout", direct_only=True), "level", "expression") == direct
    assert rows(shop.upstream("gold.shout", depth=1), "subtype") == [
        "everything.note TRANSFORMATION",
        "everything.tier FILTER",
    ]
    assert rows(shop.downstream("users.tier", edge_types=["reference"])) == ["idle"]
    assert rows(shop.downstream("everything", edge_types="filter")) == ["gold"]
    assert [shop.upstream("counts", depth=depth)["deeper"] for depth in (3, 4)] == [True, False]
    with pytest.raises(lineage_pipeline.LineageError, match="at least 1"):
        shop.upstream("counts", depth=0)


def test_least_confidence(tmp_path):
    with queries_of(tmp_path, {"a.sql": "INSERT INTO unknown SELECT x FROM a"}) as queries:
        found = [rows(queries.downstream("a.x", min_confidence=tier)) for tier in ("speculative", "inferred")]
    assert found == [["unknown.x"], []]


def test_names(tmp_path):
    tables = 'CREATE TABLE a.t (x int, "X" int, "p.q" int); CREATE TABLE b.t (y int); CREATE TABLE b.at (z int)'
    with queries_of(tmp_path, {"t.sql": tables}) as queries:
        names = ("A.T", "t.x", "t.X", 't."p.q"', "Y", "postgres://default/b.t")
        assert [(found["name"], found.get("column")) for found in map(queries.show, names)] == [
            ("a.t", None),
            ("a.t", "x"),
            ("a.t", "X"),
            ("a.t", "p.q"),
            ("b.t", "y"),
            ("b.t", None),
        ]
        for name, candidates in ("t", ["a.t", "b.t"]), ("b.t.w", ["b.t.y"]), ("", []), ("%", []):
            with pytest.raises(lineage_pipeline.UnknownName) as raised:
                queries.impact(name)
            assert raised.value.candidates == candidates


def test_producers(tmp_path):
    files = {
        "fill.sql": "CREATE PROCEDURE fill() LANGUAGE sql AS $$ INSERT INTO m.a SELECT x FROM r.s; DELETE FROM r.s $$",
        "step.sql": "CALL fill(); SELECT 1 FROM m.b",
        "all.sql": "\\i step.sql",
    }
    with queries_of(tmp_path, files) as queries:
        answer, cut = queries.producers(prefix="M."), queries.producers("m.a", max_nodes=1, compact=True)
    [job] = answer["producers"]
    assert ([write["dataset"] for write in job["writes"]], job["reads"], job["writes_elsewhere"]) == (
        ["m.a"],
        ["r.s"],
        ["r.s"],
    )
    assert [(orchestrator["name"], orchestrator["topmost"]) for orchestrator in answer["orchestrators"]] == [
        ("all.sql", True),
        ("step.sql", False),
    ]
    assert (answer["unwritten"], answer["truncated"]) == (["m.b"], False)
    assert (cut["producers"][0]["writes"], cut["orchestrators"], cut["truncated"]) == (["m.a"], [], True)


def test_every_question_has_a_readable_form(scan, lineage, ask):
    scan(SHOP)
    expected = {
        "impact users.tier": "gold.sql:4",
        "upstream gold.shout": "    public.users.note",
        "downstream users --limit 1": "--offset 1",
        "show gold": "  WHERE tier > 2",
        "show gold.shout": "UPPER(note)",
        "show load.sql": "public.signups",
        "stats": "shop",
        "producers users --limit 9": "nightly.sql (topmost) runs load.sql",
        "pii": "public.everything.note <- public.users.note",
        "pii gold.id": "public.signups.id",
        "search support staff": "note",
    }
    assert [command for command, text in expected.items() if text not in lineage(*command.split()).out] == []
    assert rows(ask("impact", "users.tier"), "effect", "depth") == RENAMING_TIER
    assert [lineage("impact", *more).code for more in (["id"], ["users", "--change=x"], ["users", "--graph=no"])] == [
        64
    ] * 3
