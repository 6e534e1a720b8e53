"""Taking data out of SQL changes no edge, and what only the graph shows to be data is taken out too."""

import os
import random
import re

import msgspec
import pytest

from lineage_pipeline import analyze
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals import withholding
from lineage_pipeline.compiler.sql.literals.templates import template_without_data
from lineage_pipeline.compiler.sql.literals.triage import may_hold_data
from lineage_pipeline.compiler.sql.literals.withholding import without_data
from lineage_pipeline.compiler.sql.needed_text import only_needed_text
from lineage_pipeline.compiler.sql.tokens import Kind
from lineage_pipeline_tests.cases.test_mutations import CASES, damaged
from lineage_pipeline_tests.trees import write_tree

# A live system gives neither templates nor a client's commands.
NOT_LIVE = re.compile(r"\{|\\set|:setvar|^define ", re.MULTILINE)
PLAIN = [
    case
    for case in CASES
    if case.dialect and all(path.endswith(".sql") and not NOT_LIVE.search(text) for path, text in case.files.items())
]


def lineage_of(folder, files, dialect):
    graph = analyze(write_tree(folder / "estate", files), dialect).graph
    return (
        {(edge.job, edge.kind, edge.node, edge.evidence.line) for edge in graph.edges},
        {(edge.job, edge.src, edge.src_column, edge.dst, edge.dst_column, edge.role) for edge in graph.column_edges},
        {(gap.code, gap.file, gap.line) for gap in graph.gaps},
        [(dataset.id, dataset.schema, dataset.description, dataset.symlinks) for dataset in graph.datasets],
    )


WAYS_TO_STORE = {
    "live": lambda text, dialect: without_data(text, dialect_named(dialect)),
    "pushed": only_needed_text,
}


@pytest.mark.parametrize("way", WAYS_TO_STORE)
@pytest.mark.parametrize("dialect", sorted({case.dialect for case in PLAIN}))
def test_a_definition_as_it_is_stored_has_the_same_lineage(dialect, way, tmp_path):
    for number, case in enumerate(case for case in PLAIN if case.dialect == dialect):
        stored = {path: WAYS_TO_STORE[way](text, dialect) for path, text in case.files.items()}
        if stored != case.files:
            before = lineage_of(tmp_path / f"{number} as written", case.files, dialect)
            assert lineage_of(tmp_path / f"{number} as stored", stored, dialect) == before, case.id


@pytest.mark.parametrize("is_stated", [True, False])
@pytest.mark.parametrize(
    ("dialect", "routine"),
    [
        (
            "tsql",
            """CREATE PROCEDURE p @old bit AS BEGIN
            DECLARE @note varchar(99) = 'Paid by Quill (918273)', @who varchar(20) = ' Harbour, ', @sql varchar(max);
            SET @sql = 'INSERT INTO dbo.kept (id) SELECT id FROM ';
            IF @old = 1 SET @sql = @sql + 'dbo.archive' ELSE SET @sql = @sql + 'dbo.people';
            SET @sql = @sql + ' WHERE email = ' + char(39) + @who + char(39);
            EXEC (@sql) END""",
        ),
        (
            "postgres",
            """CREATE PROCEDURE p() LANGUAGE plpgsql AS $$ DECLARE note text := 'Quill and Harbour, 918273';
            t text := 'people'; BEGIN EXECUTE 'INSERT INTO kept (id) SELECT id FROM ' || t; END $$""",
        ),
    ],
)
def test_pushed_sql_keeps_of_its_strings_only_what_it_runs(dialect, routine, is_stated, tmp_path):
    assert "Quill" in without_data(routine, dialect_named(dialect))
    stored = only_needed_text(routine, dialect if is_stated else None)
    assert [value for value in ("Quill", "Harbour", "918273") if value in stored] == []
    lineage = lineage_of(tmp_path / "as stored", {"p.sql": stored}, dialect)
    assert (len(lineage[1]) > 0, lineage) == (True, lineage_of(tmp_path / "as written", {"p.sql": routine}, dialect))


def test_damaged_sql_keeps_its_lines_and_the_quick_look_misses_nothing(monkeypatch):
    dice = random.Random(0)
    texts = [(case.dialect, text) for case in CASES for path, text in case.files.items() if path.endswith(".sql")]
    for _ in range(int(os.environ.get("FUZZ_EXAMPLES", 2000))):
        dialect, text = dice.choice(texts)
        text = damaged(text, dice)
        for withhold in without_data, template_without_data:
            assert withhold(text, dialect_named(dialect)).count("\n") == text.count("\n"), text
        quickly = without_data(text, dialect_named(dialect))
        with monkeypatch.context() as patch:
            patch.setattr(
                withholding,
                "may_hold_data",
                lambda tokens: any(token.kind is Kind.STRING for token in tokens) or may_hold_data(tokens),
            )
            assert without_data(text, dialect_named(dialect)) == quickly, text


@pytest.mark.parametrize(
    ("query", "shown"),
    [
        ("SELECT id FROM hr.staff WHERE nick = 'quill' AND team = 'ops'", "nick = '***' AND team = 'ops'"),
        ("SELECT id FROM hr.copy WHERE alias IN ('quill', 'harbour')", "alias IN ('***', '***')"),
        ("SELECT id FROM hr.staff WHERE pay > 918273", "pay > ***"),
        ("WITH c AS (SELECT id, 'quill' AS x FROM hr.staff) SELECT id, x AS password FROM c", "'***' AS x"),
    ],
)
def test_a_literal_that_meets_a_column_that_is_personal_elsewhere_is_not_published(query, shown, tmp_path):
    files = {
        "ddl.sql": """CREATE TABLE hr.staff (id int, nick text, team text, pay int);
            COMMENT ON COLUMN hr.staff.nick IS '@pii';
            COMMENT ON COLUMN hr.staff.pay IS '@pii';
            CREATE VIEW hr.copy AS SELECT id, nick AS alias FROM hr.staff;""",
        "view.sql": f"CREATE VIEW hr.picked AS {query};",
    }
    published = msgspec.json.encode(analyze(write_tree(tmp_path, files), "postgres").graph).decode()
    assert [value for value in ("quill", "harbour", "918273") if value in published] == []
    assert shown in published


def test_the_login_of_an_import_is_withheld():
    statement = "IMPORT INTO t FROM JDBC AT desk USER '{}' TABLE loans"
    assert without_data(statement.format("harbour"), dialect_named("exasol")) == statement.format("***")


@pytest.mark.parametrize("origin", ["AS mysql", "ENGINE = PostgreSQL", "ENGINE MySQL"])
def test_the_login_of_a_remote_table_is_withheld(origin):
    statement = f"CREATE TABLE cars (plate String) {origin}('shop:3306', 'roads', 'cars', 'quill', 'harbour')"
    stored = without_data(statement, dialect_named("clickhouse"))
    assert stored == statement.replace("quill", "***").replace("harbour", "***")
