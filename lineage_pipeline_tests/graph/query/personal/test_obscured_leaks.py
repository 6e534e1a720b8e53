"""Personal data goes down a chain of tables, and each step is obscured in some way. The check must never pass."""

import random

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree

COPY = "INSERT INTO {target} (id, v) SELECT id, v FROM {source}"
BODY = "CREATE PROCEDURE p{step}(q text) LANGUAGE plpgsql AS $$ BEGIN {sql}; END $$"
PYTHON = "import sys, pandas as pd, mylib\n{code}"
READ, WRITE = "pd.read_sql('SELECT * FROM {source}', db)", ".to_sql('{table}', db, schema='s')"
STEPS = [
    ("sql", COPY),
    ("sql", "INSERT INTO {target} SELECT * FROM {source}"),
    ("sql", "INSERT INTO {target} (id, v) SELECT id, v FROM {source}, elsewhere"),
    ("sql", "CREATE TEMP TABLE x AS SELECT * FROM {source}; INSERT INTO {target} SELECT * FROM x"),
    ("sql", "CREATE TEMP TABLE x AS SELECT v FROM {source}; INSERT INTO {target} (v) SELEKT v FROM x"),
    ("sql", "INSERT INTO {target} (v) SELECT to_json(r) FROM {source} r"),
    ("sql", "INSERT INTO {target} (v) SELECT [[ c ]] FROM {source}"),
    ("sql", "INSERT INTO {target} (v) SELECT upper([[ c ]]) FROM {source} WHERE id > [[ n ]]"),
    ("sql", "INSERT INTO {target} (id, v) SELECT id, v FROM [[ t ]]"),
    ("sql", "CREATE TABLE {target} AS [[ query ]]"),
    ("sql", "INSERT INTO [[ t ]] (id, v) SELECT id, v FROM {source}"),
    ("sql", "INSERT INTO [[ s ]].{table} (id, v) SELECT id, v FROM {source}"),
    ("sql", "INSERT INTO db.{target} (id, v) SELECT id, v FROM db.{source}"),
    ("sql", "INSERT INTO {target} SELECT * FROM lib.rows_of_source()"),
    ("sql", "UPDATE {target} SET (id, v) = (SELECT * FROM {source} LIMIT 1)"),
    (
        "sql",
        "CREATE FUNCTION f{step}() RETURNS SETOF record LANGUAGE sql AS $$ SELECT * FROM {source} $$;\n"
        "INSERT INTO {target} SELECT * FROM f{step}()",
    ),
    ("sql", BODY.replace("{sql}", "EXECUTE q")),
    ("sql", BODY.replace("{sql}", "EXECUTE 'INSERT INTO {target} SELECT ' || q || ' FROM {source}'")),
    ("sql", BODY.replace("{sql}", "EXECUTE format('INSERT INTO %I SELECT * FROM {source}', q)")),
    ("sql", BODY.replace("{sql}", "EXECUTE 'INSERT INTO {target} ' || q")),
    ("R", f'run("{COPY}")'),
    ("py", PYTHON.replace("{code}", f"mylib.clean({READ}){WRITE}")),
    ("py", PYTHON.replace("{code}", f"{READ}.T{WRITE}")),
    ("py", PYTHON.replace("{code}", f"{READ}.to_sql(sys.argv[1], db)")),
    ("py", PYTHON.replace("{code}", f"pd.read_sql(sys.argv[1], db){WRITE}")),
]


def passes(folder, steps, declared):
    last = len(steps)
    files = {"tables.sql": "CREATE TABLE s.t0 (id int, v text); COMMENT ON COLUMN s.t0.v IS '@pii';"}
    files["tables.sql"] += "".join(f"CREATE TABLE s.t{number} (id int, v text);" for number in {*declared, last})
    for step, (suffix, code) in enumerate(steps):
        text = code.format(step=step, source=f"s.t{step}", target=f"s.t{step + 1}", table=f"t{step + 1}")
        files[f"step{step}.{suffix}"] = text.replace("[[", "{{").replace("]]", "}}")
    with lineage_pipeline.analyze(write_tree(folder, files), "postgres").queries() as queries:
        return queries.check(forbid_pii=[f"s.t{last}"])["passed"]


def test_no_single_step_hides_a_leak(tmp_path):
    assert [step for at, step in enumerate(STEPS) if passes(tmp_path / str(at), [step], ())] == []


@pytest.mark.slow
def test_no_chain_of_steps_hides_a_leak(tmp_path):
    dice = random.Random(17)
    chains = [(dice.choices(STEPS, k=3), dice.sample([1, 2], dice.randrange(3))) for _ in range(150)]
    assert [chain for at, chain in enumerate(chains) if passes(tmp_path / str(at), *chain)] == []
