"""Questions cross partitions, inheritance, generated columns and foreign tables, and invent no path."""

import pytest

import lineage_pipeline
from lineage_pipeline_tests.graph.conftest import rows
from lineage_pipeline_tests.trees import write_tree

TABLES = """
    CREATE TABLE signups (email text);
    COMMENT ON COLUMN signups.email IS '@pii';
    CREATE TABLE members (email text, note text, yr int) PARTITION BY LIST (yr);
    CREATE TABLE m23 PARTITION OF members FOR VALUES IN (2023);
    CREATE TABLE m24 PARTITION OF members FOR VALUES IN (2024);
    CREATE TABLE log (note text);
    CREATE TABLE log_a () INHERITS (log);
    CREATE TABLE people (
        email text, k text GENERATED ALWAYS AS (lower(email)) STORED, h text GENERATED ALWAYS AS (md5(email))
    );
    CREATE SERVER erp FOREIGN DATA WRAPPER postgres_fdw OPTIONS (dbname 'erp');
    CREATE FOREIGN TABLE staff (mail text OPTIONS (column_name 'email')) SERVER erp OPTIONS (schema_name 'hr');
    CREATE FOREIGN TABLE lost (n int) SERVER undeclared;
"""
VIEWS = """
    CREATE VIEW all_notes AS SELECT note FROM members;
    CREATE VIEW notes23 AS SELECT note FROM m23;
    CREATE VIEW notes24 AS SELECT note FROM m24;
    CREATE VIEW emails24 AS SELECT email FROM m24;
    CREATE VIEW whole_log AS SELECT note FROM log;
    CREATE VIEW own_log AS SELECT note FROM ONLY log;
    CREATE VIEW young_log AS SELECT note FROM log_a;
    CREATE VIEW keys AS SELECT k, h FROM people;
    CREATE VIEW found AS SELECT n FROM lost;
"""
ESTATE = {
    "tables.sql": TABLES,
    "views.sql": VIEWS,
    "members.sql": "INSERT INTO members (email) SELECT email FROM signups",
    "m23.sql": "INSERT INTO m23 (note) SELECT email FROM signups",
    "log.sql": "INSERT INTO log SELECT line FROM console",
    "log_a.sql": "INSERT INTO log_a SELECT email FROM signups",
    "people.sql": "INSERT INTO people (email) SELECT email FROM signups",
    "staff.sql": "INSERT INTO staff SELECT email FROM signups",
    "erp.sql": "\\c erp\nCREATE VIEW hr.badges AS SELECT email FROM hr.staff",
}


@pytest.fixture(scope="module")
def estate(tmp_path_factory):
    with lineage_pipeline.analyze(write_tree(tmp_path_factory.mktemp("estate"), ESTATE), "postgres").queries() as asked:
        yield asked


def test_personal_data_is_found_wherever_its_rows_show(estate):
    found = rows(estate.pii(suggestions=False), "masked")
    assert {row.split()[0] for row in found if row.endswith("False")} == {
        *("signups.email", "members.email", "m23.email", "m24.email", "emails24.email"),
        *("m23.note", "members.note", "notes23.note", "all_notes.note"),
        *("log_a.note", "log.note", "young_log.note", "whole_log.note"),
        *("people.email", "people.k", "keys.k"),
        *("staff.mail", "erp.hr.staff.email", "erp.hr.badges.email"),
    }
    assert [row for row in found if row.endswith("True")] == ["people.h True"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("emails24.email", {"m24.email", "members.email", "signups.email"}),
        ("m24.email", {"signups.email"}),
        ("notes24.note", {"m24.note", "members.note"}),
        ("m24.note", set()),
        ("all_notes.note", {"members.note", "m23.note", "signups.email"}),
        ("members.note", {"signups.email"}),
        ("whole_log.note", {"log.note", "log_a.note", "console.line", "signups.email"}),
        ("own_log.note", {"log.note", "console.line"}),
        ("young_log.note", {"log_a.note", "signups.email"}),
        ("young_log", {"log_a", "signups"}),
        ("log", {"console", "signups"}),
        ("keys.h", {"people.h", "people.email", "signups.email"}),
        ("badges.email", {"erp.hr.staff.email", "signups.email"}),
    ],
)
def test_upstream(estate, name, expected):
    assert set(rows(estate.upstream(name))) == expected


@pytest.mark.parametrize(
    ("name", "change", "expected"),
    [
        ("m23.note", "values", {"notes23.note changes", "all_notes.note changes"}),
        ("m24.note", "values", {"notes24.note changes", "all_notes.note changes"}),
        ("console.line", "values", {"log.note changes", "whole_log.note changes", "own_log.note changes"}),
        ("m24", "drop", {"notes24 fails", "emails24 fails", "all_notes changes"}),
        ("log_a", "drop", {"log_a fails", "young_log fails", "whole_log changes"}),
        ("members.note", "rename", {f"{name}.note fails" for name in ("m23", "all_notes", "notes23", "notes24")}),
        ("log.note", "rename", {f"{name}_log.note fails" for name in ("whole", "own", "young")}),
        (
            "people.email",
            "drop",
            {"people.email fails", "people.k fails", "people.h fails", "keys.k changes", "keys.h changes"},
        ),
    ],
)
def test_impact(estate, name, change, expected):
    assert set(rows(estate.impact(name, change), "effect")) == expected


def test_a_foreign_table_with_no_known_other_side_is_a_near_gap(estate):
    assert [(gap["code"], gap["near"]) for gap in estate.upstream("found.n")["gaps"]] == [("reference_not_found", True)]


def test_a_tag_does_not_cross_an_unknown_name_and_the_gap_is_near(tmp_path):
    files = {
        "tables.sql": "CREATE TABLE staff (ssn text); COMMENT ON COLUMN staff.ssn IS '@pii';",
        "backup.sql": "INSERT INTO ${table} (note) SELECT ssn FROM staff",
        "publish.sql": "INSERT INTO feed (note) SELECT note FROM ${table}",
    }
    with lineage_pipeline.analyze(write_tree(tmp_path, files), "postgres").queries() as asked:
        personal, sources = asked.pii(suggestions=False), asked.upstream("feed")
        assert (rows(personal), rows(sources), rows(asked.impact("staff.ssn"), "effect")) == (
            ["staff.ssn"],
            [],
            ["- fails"],
        )
    near = [[gap["file"] for gap in answer["gaps"] if gap["near"]] for answer in (personal, sources)]
    assert near == [["backup.sql"], ["publish.sql"]]
