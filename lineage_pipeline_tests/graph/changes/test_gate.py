"""What the gate finds in each kind of edit, and how it reports that."""

import json
import os
import re
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
import yaml

from lineage_pipeline import analyze
from lineage_pipeline.core.config.accepted_file import Acceptance
from lineage_pipeline.graph.changes.comparing import compare
from lineage_pipeline.graph.changes.snapshots import of_graphs
from lineage_pipeline.outputs.changes import FORMS
from lineage_pipeline_tests.trees import commit_tree, git, write_tree

ROOT = Path(__file__).parents[3]
DBT = {
    "dbt_project.yml": "name: farm\nprofile: farm",
    "seeds/pickings.csv": "id,kilos,field,picker\n1,2,a,b\n",
    "macros/tonnes.sql": "{% macro tonnes(x) %}{{ x }} / 1000{% endmacro %}",
    "models/crates.sql": "select id, kilos * 2 as weight, field, picker, 1 as lot, 2 as bay from {{ ref('pickings') }}",
    "models/yields.sql": "select field, sum({{ tonnes('weight') }}) as total from {{ ref('crates') }} group by field",
    "models/fields.sql": "select distinct field from {{ ref('crates') }}",
    "models/farm.yml": """
models:
  - name: crates
    columns: [{name: picker, data_tests: [not_null]}, {name: lot, description: Only described.}]
  - {name: yields, meta: {owner: agronomy}}
exposures:
  - {name: harvest, type: dashboard, owner: {name: Board}, depends_on: ["ref('yields')"]}
""",
    "tests/bays.sql": "with every as (select * from {{ ref('crates') }}) select 1 from every where bay < 0",
}
PROFILE = "farm: {target: prod, outputs: {prod: {type: postgres, dbname: dw, schema: public}}}"
STALE = {"models/stale.sql": "select gone from {{ ref('crates') }}"}
SQL = {
    "hives.sql": "CREATE TABLE hives (id int, queen text, site text, frames int);\nCREATE INDEX ON hives (site);",
    "jars.sql": "CREATE TABLE jars (hive int, grams int);",
    "double.sql": "CREATE FUNCTION twice(n int) RETURNS int LANGUAGE sql AS $$ SELECT n * 2 $$;",
    "big.sql": "CREATE VIEW big AS SELECT id, twice(frames) AS sides FROM hives;",
    "fill.sql": "INSERT INTO jars (hive, grams) SELECT id, sides FROM big;",
    "nightly.sql": "\\i fill.sql",
    "look.sql": "SELECT hive FROM jars;",
    "old.sql": "SELECT ((( FROM;",
}
MIGRATIONS = {
    "db/V1__make.sql": "CREATE TABLE hives (id int, site text);\nCREATE INDEX ON hives (site);",
    "db/V2__fill.sql": "UPDATE hives SET site = 'x' WHERE site IS NULL;",
}


def swap(files, path, old, new):
    assert old in files[path]
    return files | {path: files[path].replace(old, new)}


def move(files, old, new=None):
    return {new if path == old else path: text for path, text in files.items() if new or path != old}


@cache
def graph_of(files):
    with TemporaryDirectory() as scratch:
        return analyze(write_tree(Path(scratch, "estate"), dict(files)), "postgres").graph


def gate(base, head, *entries):
    graphs = (graph_of(tuple(files.items())) for files in (base, head))
    return compare(*of_graphs(*graphs), allow_partial=False, acceptances=[Acceptance(**entry) for entry in entries])


def crates(old, new):
    return DBT, swap(DBT, "models/crates.sql", old, new)


def big(old, new):
    return SQL, swap(SQL, "big.sql", old, new)


EDITS = {
    "a typo in a column": (crates("kilos", "kilso"), 1, {"unknown_column models/crates.sql"}),
    "a typo in a ref": (crates("pickings", "pikings"), 1, {"unknown_table models/crates.sql"}),
    "a model that does not parse": (crates("id,", "(id,"), 1, {"does_not_parse models/crates.sql"}),
    "a template that does not parse": (crates("}}", "}"), 1, {"does_not_parse models/crates.sql"}),
    "a column under a generic test": (crates("picker, ", ""), 1, {"column_removed models/farm.yml"}),
    "a column under a singular test": (crates(", 2 as bay", ""), 1, {"unknown_column tests/bays.sql"}),
    "a column that is only described": (crates("1 as lot, ", ""), 0, {"stale_description models/farm.yml"}),
    "a typo in a CTE": (
        (DBT, DBT | {"models/new.sql": "with picked as (select id from {{ ref('crates') }}) select id from pikced"}),
        1,
        {"unknown_table models/new.sql"},
    ),
    "a typo in a test's CTE": (
        (DBT, swap(DBT, "tests/bays.sql", "from every", "from evry")),
        1,
        {"unknown_table tests/bays.sql"},
    ),
    "a test that dbt skips": ((DBT, swap(DBT, "tests/bays.sql", "crates", "boxes")), 0, set()),
    "a removed macro": ((DBT, move(DBT, "macros/tonnes.sql")), 1, {"unknown_macro models/yields.sql"}),
    "a model of a project that is not scanned": (
        (DBT, DBT | {"models/far.sql": "select x from {{ ref('other', 'far_away') }}"}),
        0,
        set(),
    ),
    "a moved model": ((DBT, move(DBT, "models/crates.sql", "models/a/crates.sql")), 0, set()),
    "a moved seed": ((DBT, move(DBT, "seeds/pickings.csv", "seeds/a/pickings.csv")), 0, set()),
    "a removed model": ((DBT, move(DBT, "models/fields.sql")), 1, {"dataset_removed None"}),
    "a moved script": ((SQL, move(SQL, "look.sql", "a/peek.sql")), 0, set()),
    "a moved routine": ((SQL, move(SQL, "double.sql", "a/twice.sql")), 0, set()),
    "a moved file that never parsed": ((SQL, move(SQL, "old.sql", "a/older.sql")), 0, set()),
    "a moved and edited view": ((SQL, move(big("id,", "id, queen,")[1], "big.sql", "a/large.sql")), 0, set()),
    "a moved script that is included": (
        (SQL, move(SQL, "fill.sql", "a/load.sql")),
        1,
        {"job_still_run nightly.sql", "job_removed None"},
    ),
    "a removed script": ((SQL, move(SQL, "look.sql")), 2, {"job_removed None"}),
    "a removed function": ((SQL, move(SQL, "double.sql")), 1, {"job_still_run big.sql", "job_removed None"}),
    "a table that is still filled": (
        (SQL, move(SQL, "jars.sql")),
        1,
        {"dataset_removed fill.sql", "dataset_removed look.sql"},
    ),
    "a column under an index": ((SQL, swap(SQL, "hives.sql", "site text, ", "")), 1, {"column_removed hives.sql"}),
    "a typo in an insert's list": ((SQL, swap(SQL, "fill.sql", "grams", "gram")), 1, {"unknown_column fill.sql"}),
    "a typo in a table": (big("hives", "hivs"), 1, {"unknown_table big.sql"}),
    "a typo in a function": (big("twice", "twise"), 1, {"unknown_routine big.sql"}),
    "a parenthesis too few": ((SQL, swap(SQL, "hives.sql", "(site)", "(site")), 1, {"does_not_parse hives.sql"}),
    "a new profile": ((DBT | STALE, DBT | STALE | {"profiles.yml": PROFILE}), 0, set()),
    "a table from elsewhere": ((SQL, SQL | {"new.sql": "SELECT a FROM weather"}), 0, {"unchecked_name new.sql"}),
    "an uneven union": (big(";", " UNION SELECT hive FROM jars"), 1, {"column_count big.sql"}),
    "a cycle": (
        (SQL, big("hives", "hives, top")[1] | {"top.sql": "CREATE VIEW top AS SELECT max(sides) AS most FROM big"}),
        1,
        {"cycle big.sql", "cycle top.sql"},
    ),
    "a migration that drops what only earlier ones name": (
        (MIGRATIONS, MIGRATIONS | {"db/V3__drop.sql": "ALTER TABLE hives DROP COLUMN site;"}),
        0,
        set(),
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_findings(edit):
    sides, code, expected = EDITS[edit]
    answer = gate(*sides)
    assert (answer["exit_code"], {f"{found['rule']} {found['file']}" for found in answer["findings"]}) == (
        code,
        expected,
    )


def test_a_changed_expression_reaches_only_what_is_made_from_it():
    answer = gate(*crates("* 2", "* 3"))
    assert [(row["role"], row["dataset"].rpartition(".")[2], row["columns"]) for row in answer["downstream"]] == [
        ("dashboard", "exposures/harvest", []),
        ("mart", "yields", ["total"]),
        ("intermediate", "crates", ["weight"]),
    ]
    assert (answer["exit_code"], answer["owners"]) == (0, ["Board", "agronomy"])
    assert "- Owners: `Board`, `agronomy`" in FORMS["markdown"](answer)


def test_an_alias_may_be_renamed_but_not_swapped():
    def view(item, aliases):
        return {"v.sql": f"CREATE VIEW v AS SELECT {item} AS step FROM t {aliases[0]}, t {aliases[1]}"}

    heads = view("c.x - b.x", "cb"), view("b.x - a.x", "ab")
    changed = [gate(view("a.x - b.x", "ab"), head)["changes"]["expressions_changed"] for head in heads]
    assert changed == [[], ["public.v.step: a.x - b.x becomes b.x - a.x"]]


def test_only_new_gaps_are_stated():
    answer = gate(SQL, SQL | {"new.R": "x <- 1", "old.sql": "\n\nSELECT a + (( FROM;"})
    assert (answer["exit_code"], [(gap["code"], gap["file"]) for gap in answer["new_gaps"]]) == (
        0,
        [("language_unsupported", "new.R")],
    )


def test_accepting_a_removal_does_not_accept_what_it_breaks():
    unused, used = move(DBT, "models/fields.sql"), move(SQL, "hives.sql")
    offered = yaml.safe_load("\n".join([*FORMS["text"](gate(DBT, unused))][-2:]))["accept"]
    answers = [
        gate(DBT, unused, *offered),
        gate(DBT, unused, {"name": "FIELD*"}),
        gate(DBT, unused, {"name": "elds"}),
        gate(SQL, used, {"name": "hives"}),
        gate(SQL, used, {"name": "hives", "file": "big.sql"}),
        gate(SQL, move(SQL, "look.sql"), {"name": "look.sql"}),
        gate(*crates("id,", "(id,"), {"file": "crates.sql"}),
        gate(*crates("kilos", "kilso"), {"file": "crates.sql"}),
    ]
    assert [answer["exit_code"] for answer in answers] == [0, 0, 1, 1, 0, 0, 0, 1]


def test_names_stay_text_in_every_form():
    name = "</details><img src=x> @team #12 [a](http://b) `c` {0}\n::error::d"
    files = {"a [1]%.sql": f'CREATE VIEW v AS SELECT "{name}" FROM hives', "b.sql": f'CREATE TABLE "{name}" (a int)'}
    answer = gate(SQL, SQL | files)
    outside_code = re.sub(r"(`+).+?(?<!`)\1(?!`)", "", "\n".join(FORMS["markdown"](answer)[4:]))
    assert set(re.findall(r"<[^>]*>|@|(?<!&)#\d|\]\(|://", outside_code)) == {
        "<details>",
        "</details>",
        "<summary>",
        "</summary>",
    }
    assert outside_code.count("<details>") == outside_code.count("</details>")
    commands = "\n".join(FORMS["github"](answer)).splitlines()
    assert [line.split()[0] for line in commands] == ["::error", "::notice", "::notice"]
    result, _ = json.loads("\n".join(FORMS["sarif"](answer)))["runs"][0]["results"]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"] == {"uri": "a%20%5B1%5D%25.sql"}
    assert r"\[a\](http://b) `c` {{0}}" in result["message"]["text"]


def test_the_ten_annotations_that_github_shows_hold_each_cause_and_count_the_rest():
    readers = {f"r{number:02}.sql": "SELECT comb FROM cells" for number in range(20)} | {
        "z.sql": "SELECT wax FROM cells"
    }
    before, after = (
        readers | {"cells.sql": f"CREATE TABLE cells ({columns})"} for columns in ("comb int, wax int", "id int")
    )
    *errors, verdict = FORMS["github"](gate(before, after))
    files = [re.search(r"file=(\w+)", line)[1] for line in errors[:-1]]
    assert files == ["r00", "z", "r01", "r02", "r03", "r04", "r05", "r06", "r07"]
    assert (errors[-1], verdict) == (
        "::error title=Lineage::And 12 more: see changes.json.",
        "::notice title=Lineage::Breaking: 21 problems.",
    )


def test_a_huge_change_fits_a_comment():
    answer = gate(*crates("kilos", "kilso"))
    found = answer["findings"][0] | {"message": "<😀" * 1000}
    answer["findings"] = [found | {"level": level} for level in ("error", "warning", "accepted") for _ in range(500)]
    comment = "\n".join(FORMS["markdown"](answer))
    assert len(comment.encode()) < 65_536
    assert comment.count("<details>") == comment.count("</details>")


@pytest.mark.slow
def test_a_column_that_a_submodule_drops(lineage, tmp_path):
    commit_tree(tmp_path / "schema", {"hives.sql": "CREATE TABLE hives (id int, frames int);"})
    commit_tree(root := tmp_path / "shop", {"big.sql": "CREATE VIEW big AS SELECT frames FROM hives;"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "schema", "schema")
    git(root, "commit", "--message=Add the schema")
    commit_tree(root / "schema", {"hives.sql": "CREATE TABLE hives (id int);"})
    git(root, "commit", "--all", "--message=Take the new schema")
    result = lineage("analyze", root, "--since=HEAD^", "--no-vendor", "--parallel=1", "--format=sarif")
    [found] = json.loads(result.out)["runs"][0]["results"]
    assert (result.code, found["ruleId"], found["level"]) == (1, "column_removed", "error")
    assert (tmp_path / "lineage-out/changes.sarif").read_text() == result.out


@pytest.mark.slow
def test_the_hook_with_a_move_and_an_accepted_removal(lineage, tmp_path, monkeypatch):
    [hook] = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = [*shlex.split(hook["entry"])[1:], *hook["args"], "--parallel=1"]
    commit_tree(root := tmp_path / "farm", DBT)
    git(root, "mv", "models/farm.yml", "models/schema.yml")
    git(root, "rm", "models/fields.sql")
    monkeypatch.chdir(root)
    monkeypatch.setenv("GIT_INDEX_FILE", ".git/index")  # As Git sets it for a hook.
    codes = [lineage(*command).code]
    for entry in "{name: fields, reason: Nobody reads it.}", "{reason: Why not.}":
        write_tree(root, {".lineage/accepted.yaml": f"accept: [{entry}]"})
        codes.append(lineage(*command).code)
    assert codes == [1, 0, 64]


@pytest.mark.slow
def test_the_hook_lets_the_first_commit_pass(lineage, tmp_path):
    git(root := write_tree(tmp_path / "farm", DBT), "init")
    assert lineage("analyze", root, "--since=HEAD", "--no-vendor", "--parallel=1").code == 0


def run_step(name, folder, **variables):
    steps = {step["id"]: step for step in yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]}
    command = ["bash", "-eo", "pipefail", "-c", steps[name]["run"]]
    return subprocess.run(command, cwd=folder, env=os.environ | variables, capture_output=True, text=True)


@pytest.mark.slow
def test_the_action_compares_a_folder_with_an_odd_name(tmp_path):
    folder = "-a b;$HOME"
    commit_tree(root := tmp_path / "repository", {f"{folder}/{path}": text for path, text in SQL.items()})
    write_tree(root / folder, big("frames", "fames")[1])
    (tmp_path / "lineage-venv").symlink_to(sys.prefix)
    runner = {
        "RUNNER_TEMP": tmp_path,
        "GITHUB_OUTPUT": tmp_path / "output",
        "GITHUB_STEP_SUMMARY": tmp_path / "summary",
    }
    done = run_step("compare", root, FOLDER=folder, SINCE="HEAD", DIALECT="postgres", **runner)
    message = "public.hives has no column fames; did you mean frames?"
    assert (done.returncode, done.stdout.splitlines()[-2]) == (
        0,
        f"::error file={folder}/big.sql,line=1,title=Lineage::{message}",
    )
    assert (tmp_path / "output").read_text().splitlines()[0] == "exit-code=1"
    assert message in (tmp_path / "summary").read_text()


def test_what_fails_the_action(tmp_path):
    codes = {
        choice: [run_step("verdict", tmp_path, FAIL_ON=choice, CODE=code).returncode for code in ("0", "1", "2", "70")]
        for choice in ("breaking", "removal", "never", "always")
    }
    assert codes == {"breaking": [0, 1, 0, 70], "removal": [0, 1, 2, 70], "never": [0, 0, 0, 70], "always": [64] * 4}


def test_the_action_puts_no_value_into_its_shell_code():
    steps = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"]
    assert {step["id"]: "${{" in step["run"] for step in steps if "run" in step} == dict.fromkeys(
        ("install", "compare", "comment", "verdict"), False
    )
