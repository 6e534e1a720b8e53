"""An answer lists the gaps that could hide more of it, and no others."""

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree

ESTATE = {
    "tables.sql": "CREATE TABLE orders (id int, amount int); CREATE TABLE stock (n int)",
    "totals.sql": "CREATE VIEW totals AS SELECT sum(amount) AS total FROM orders",
}
PANDAS = "import sys\nimport pandas as pd\nfrom sqlalchemy import create_engine\ndb = create_engine('postgresql://')\n"
DOWN, UP = "impact", "upstream"


def answers(folder, files):
    with lineage_pipeline.analyze(write_tree(folder, ESTATE | files), "postgres").queries() as queries:
        return {DOWN: queries.impact("orders.amount", "values"), UP: queries.upstream("totals.total")}


@pytest.mark.parametrize(
    ("file", "text", "hidden_from"),
    [
        ("x.R", "dbGetQuery(con, 'select n from stock')", set()),
        ("x.R", "dbGetQuery(con, 'select amount from orders')", {DOWN, UP}),
        ("x.R", "dbGetQuery(con, paste0('select amount from ', name))", {DOWN, UP}),
        ("x.R", "dbGetQuery(con, glue('select amount from shop_{name}'))", {DOWN, UP}),
        ("x.R", "dbGetQuery(con, glue('select n from stock where n > {least}'))", set()),
        ("x.R", "doubled <- function(rows) rows$amount * 2", {DOWN, UP}),
        ("x.sql", "SELECT n FROM stock WHERE )(;", set()),
        ("x.sql", "SELECT amount FROM stock WHERE )(;", set()),
        ("x.sql", "SELECT amount FROM orders WHERE )(;", {DOWN, UP}),
        ("x.sql", "CALL missing()", {DOWN, UP}),
        ("x.sql", "CREATE VIEW v AS SELECT * FROM undeclared", set()),
        ("x.sql", "CREATE VIEW v AS SELECT o.amount, u.* FROM orders o, undeclared u", set()),
        ("x.sql", "CREATE VIEW v AS SELECT o.amount, colour FROM orders o, one, other", set()),
        ("x.sql", "INSERT INTO orders SELECT * FROM undeclared", {UP}),
        ("x.sql", "CREATE VIEW v AS SELECT amount FROM ord{{ params.rest }}", {DOWN}),
        ("x.sql", "CREATE VIEW v AS SELECT amount FROM sales_{{ params.region }}", set()),
        ("x.py", PANDAS + "pd.read_sql_table(sys.argv[1], db).to_csv('out.csv')", {DOWN}),
        ("x.py", PANDAS + "pd.read_csv(sys.argv[1]).to_csv('out.csv')", set()),
    ],
)
def test_which_gaps_count(tmp_path, file, text, hidden_from):
    found = answers(tmp_path, {file: text})
    assert {question for question, answer in found.items() if not answer["complete"]} == hidden_from
    assert {question for question, answer in found.items() if answer["gaps"]} == hidden_from


def test_the_nearest_come_first_and_the_rest_are_few(tmp_path):
    files = {f"a{number}.sql": f"CALL missing_{number}()" for number in range(30)}
    files |= {"y.R": "dbReadTable(con, 'totals')", "z.sql": "SELECT amount FROM orders; CALL missing()"}
    answer = answers(tmp_path, files)[DOWN]
    assert [(gap["file"], gap["near"], gap["why"]) for gap in answer["gaps"][:3]] == [
        ("z.sql", True, "is in code that uses these tables"),
        ("y.R", False, "spells public.totals"),
        ("a0.sql", False, "could use any table"),
    ]
    assert (len(answer["gaps"]), answer["gaps_near"], answer["gaps_elsewhere"]) == (7, 1, 31)


def test_a_summary_counts_all_pages(shop):
    summary = {"dashboards": [], "owners": [], "datasets": 5, "columns": 5, "jobs": 5, "whole": True}
    assert shop.downstream("signups.id", limit=1)["summary"] == summary
    assert shop.impact("signups.id", limit=1)["summary"] == shop.impact("signups.id")["summary"]
