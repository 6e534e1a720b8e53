import msgspec

from lineage_pipeline import analyze
from lineage_pipeline_tests.graph.conftest import SHOP
from lineage_pipeline_tests.trees import write_tree

FILES = SHOP | {
    "keys.sql": "CREATE INDEX ON users (tier);\nGRANT SELECT (tier) ON users TO support;",
    "ranks.sql": "CREATE VIEW ranks AS WITH levels AS (\nSELECT id, tier AS level FROM users\nWHERE tier > 0)\n"
    "SELECT id FROM levels\nORDER BY level",
}
TIER = [
    ("adhoc.sql", 1, 12, "read", True),
    ("archive.sql", 1, 28, "read", False),
    ("everything.sql", 1, 34, "read", False),
    ("idle.sql", 1, 44, "read", True),
    ("keys.sql", 1, 24, "read", True),
    ("keys.sql", 2, 15, "read", True),
    ("ranks.sql", 2, 12, "read", True),
    ("ranks.sql", 3, 7, "read", True),
    ("tables.sql", 2, 78, "definition", True),
]


def places(rows):
    return [(row["file"], row["line"], row["position"], row["role"], row["editable"]) for row in rows]


def test_references_are_listed_by_place_and_in_pages(scan, ask):
    scan(FILES)
    answer = ask("references", "USERS.Tier")
    assert places(answer["results"]) == TIER
    assert answer["results"][0] == {
        "source": "shop",
        "file": "adhoc.sql",
        "line": 1,
        "position": 12,
        "end_line": 1,
        "end_position": 16,
        "role": "read",
        "editable": True,
        "confidence": "grounded",
        "job": "adhoc.sql",
        "namespace": "postgres://default",
        "dataset": "public.users",
        "column": "tier",
    }
    page = ask("references", "users.tier", "--limit=2", "--offset=4")
    assert (places(page["results"]), page["count"], page["next_offset"]) == (TIER[4:6], 9, 6)


def test_a_file_that_another_includes_is_listed_once(scan, ask):
    scan(FILES)
    assert places(ask("references", "signups")["results"]) == [
        ("load.sql", 1, 53, "read", True),
        ("tables.sql", 5, 22, "definition", True),
    ]


def test_references_for_people(scan, lineage):
    scan(FILES)
    lines = [line.split() for line in lineage("references", "users.tier", "--limit=2").out.splitlines()]
    assert lines[0] == ["public.users.tier.", "References:", "9"]
    assert lines[2:4] == [["adhoc.sql:1:12", "read", "yes", "grounded"], ["archive.sql:1:28", "read", "no", "grounded"]]
    unknown = lineage("references", "users.tear")
    assert (unknown.code, "public.users.tier" in unknown.err) == (64, True)


def test_a_gap_in_a_writer_could_hide_references(scan, ask):
    scan(FILES | {"fix.sql": "DELETE FROM users; UPDATE users SET tier = = 1;"})
    assert [gap["file"] for gap in ask("references", "users.tier")["gaps"] if gap["near"]] == ["fix.sql"]


def test_impact_gives_every_place_that_names_what_is_lost(scan, ask, lineage):
    scan(FILES)
    answer = ask("impact", "users.tier")
    (ranks,) = (row for row in answer["results"] if row["job"] == "ranks.sql")
    assert (places(ranks["references"]), ranks["evidence"]["line"]) == (TIER[6:8], 3)
    assert places(answer["mentions"]) == [*TIER[4:6], TIER[8]]
    assert ask("impact", "users.tier", "--change=values")["mentions"] == []
    shown = lineage("impact", "users.tier").out
    assert ("ranks.sql:2,3\n" in shown, "keys.sql:1,2\n" in shown) == (True, True)


def test_statements_that_are_read_for_their_references_give_away_no_values(tmp_path):
    sql = """CREATE TABLE t (a text CHECK (a <> 'quill'), b text);
        CREATE INDEX ON t (b) WHERE b = 'harbour';
        CREATE POLICY p ON t USING (a = 'lantern' AND b @@@ ((( 'meadow'))) ???);
        GRANT SELECT ON t TO reader IDENTIFIED BY 'thistle';
        INSERT INTO t SELECT a, b FROM t;"""
    graph = analyze(write_tree(tmp_path, {"a.sql": sql}), "postgres").graph
    assert {reference.line for reference in graph.references} == {1, 2, 3, 4, 5}
    assert {reference.column for reference in graph.references} == {"", "a", "b"}
    published = msgspec.json.encode(graph).decode()
    assert [value for value in ("harbour", "lantern", "meadow", "thistle") if value in published] == []
