"""Answers as text: the summary leads, repeats are folded, and lines fit the terminal."""

import json

import pytest

from lineage_pipeline_tests.graph.conftest import SHOP, rows

GRADES = {
    "tables.sql": "CREATE TABLE marks (pupil int, score int, term int); CREATE TABLE terms (term int, open bool)",
    "open.sql": "CREATE VIEW open_terms AS SELECT term FROM terms WHERE open",
    "grades.sql": "CREATE TABLE grades AS\nSELECT CASE WHEN score > 5 THEN 'pass' ELSE 'fail' END AS grade,\n"
    "CASE WHEN score > 5 THEN pupil END AS passed\nFROM marks JOIN open_terms USING (term);\n"
    "UPDATE grades SET grade = 'absent';\nUPDATE grades SET grade = 'ill'",
}
COMPLETE = ["", "Complete: no gap in the scanned code could hide more."]


def test_upstream_folds_constants_and_what_decides_rows(scan, lineage):
    scan(GRADES)
    assert lineage("upstream", "grades.grade").out.splitlines() == [
        "public.grades.grade comes from 5 columns of 3 datasets, by 2 jobs.",
        "",
        "public.grades.grade",
        "  constant  CASE WHEN score > 5 THEN 'pass' ELSE 'fail' END; '***'  (grades.sql:2,5,6)",
        "  public.marks.score  conditional: CASE WHEN score > 5 THEN 'pass' ELSE 'fail' END  (grades.sql:2)",
        "  rows by public.marks.term  join  (grades.sql:4)",
        "  rows by public.open_terms.term  join  (grades.sql:4)",
        "",
        "Further up, these bear only on its rows (--all shows how): public.terms",
        *COMPLETE,
    ]
    assert "    public.terms.open  filter: open  (open.sql:1)" in lineage("upstream", "grades.grade", "--all").out


def test_direct_only_follows_a_condition_that_picks_among_constants(scan, ask):
    scan(GRADES)

    def named(*arguments):
        return [row for row in rows(ask(*arguments)) if row != "-"]

    assert named("upstream", "grades.grade", "--direct-only") == ["marks.score"]
    assert named("upstream", "grades.passed", "--direct-only") == ["marks.pupil"]
    assert named("downstream", "marks.score", "--direct-only") == ["grades.grade"]
    assert named("upstream", "grades.grade", "--edge-type=direct") == []


def test_impact_leads_with_dashboards_and_owners(scan, lineage):
    exposure = {"name": "board", "type": "dashboard", "owner": {"name": "finance"}, "depends_on": ["ref('b')"]}
    files = {
        "dbt_project.yml": "name: p",
        "models/a.sql": "select id, amount from raw.orders",
        "models/b.sql": "select id from {{ ref('a') }}\nwhere id in (select amount from {{ ref('a') }})",
        "models/exposures.yml": json.dumps({"exposures": [exposure]}),
    }
    scan(files)
    summary, dashboards, owners, *_ = lineage("impact", "a.amount").out.splitlines()
    assert summary.endswith("a.amount affects 2 jobs (fails 1, changes 1) and 2 datasets.")
    assert (dashboards.startswith("Dashboards: "), dashboards.endswith("board"), owners) == (
        True,
        True,
        "Owners: finance",
    )


def test_impact_puts_what_goes_wrong_silently_first(scan, lineage):
    tables = "CREATE TABLE a (id int); CREATE TABLE b (id int, y int)"
    scan({"t.sql": tables, "v.sql": "CREATE VIEW v AS SELECT y FROM b\nWHERE y IN (SELECT id FROM a)"})
    assert lineage("impact", "a.id").out.splitlines()[2:4] == [
        "No error here, but another meaning, which is worse:",
        "  v.sql:2: the name would come to mean public.b.id",
    ]


def test_a_large_answer_is_grouped_by_job(scan, lineage):
    columns = [f"c{number:02}" for number in range(50)]
    scan({"v.sql": f"CREATE VIEW v AS SELECT greatest({', '.join(columns)}) AS top FROM t"})
    lines = lineage("upstream", "v.top").out.splitlines()
    assert (lines[2], lines[4]) == ("v.sql  (step 1)", "  from public.t (c00, c01, c02, c03 and 46 more)")
    assert sum("public.t.c" in line for line in lineage("upstream", "v.top", "--all").out.splitlines()) == 50


@pytest.mark.parametrize("width", [50, 80])
def test_lines_fit_the_terminal(scan, lineage, monkeypatch, width):
    scan(SHOP | {"x.sql": "CALL missing()"})
    monkeypatch.setenv("COLUMNS", str(width))
    commands = "impact users.tier", "upstream counts.n", "downstream users", "references users.tier", "pii", "stats"
    assert [
        line for command in commands for line in lineage(*command.split()).out.splitlines() if len(line) > width
    ] == []
