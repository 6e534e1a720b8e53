import json

from lineage_pipeline_tests.trees import write_tree

FILES = {
    "copy.sql": "CREATE VIEW copy AS SELECT * FROM raw.orders",
    "again.sql": "CREATE VIEW again AS SELECT * FROM copy",
    "load.sql": "INSERT INTO ${env}.totals (n) SELECT n FROM ${env}.parts_${shard}",
    "daily.sql": "INSERT INTO log_${run_date} (n) SELECT 1",
}


def causes(answer):
    return [(row["cause"], row["count"], row["restores"]) for row in answer["results"]]


def test_each_gap_counts_under_its_root_cause(scan, ask):
    scan(FILES)
    answer = ask("gaps")
    assert causes(answer) == [
        ("the columns of raw.orders are not known", 2, 2),
        ("the variable env has no value", 2, 1),
        ("parts of names are worked out at run time", 1, 1),
    ]
    assert answer["count"] == ask("stats")["totals"]["gaps"]
    assert [example["file"] for example in answer["results"][0]["examples"]] == ["again.sql", "copy.sql"]


def test_stars_in_a_cycle_have_one_cause(scan, ask):
    scan({"a.sql": "INSERT INTO a SELECT * FROM b", "b.sql": "INSERT INTO b SELECT * FROM a"})
    assert ask("gaps")["causes"] == 1


def test_the_printed_settings_remove_their_gaps(scan, ask, lineage):
    files = {"load.sql": "INSERT INTO ${env}.t (n) SELECT 1", "old/[a].blob": "-- old\n?\nselect n from t"}
    files["read.py"] = "import os, pandas\npandas.read_csv('/in/a.csv')[['x']].to_csv('/out/' + os.environ['STAGE'])"
    scan(files)
    settings = lineage("gaps").out.partition("deleted:\n")[2]
    scan(files | {".lineage/config.yaml": settings.replace("<value>", "prod").replace("<sql or skip>", "skip")})
    assert ("variables:" in settings, "rules:" in settings, ask("gaps")["results"]) == (True, True, [])


def test_a_missing_dbt_package_is_one_cause(scan, ask):
    models = {f"models/{name}.sql": f"select {{{{ kit.{name}('x') }}}} as x" for name in ("cents", "euros")}
    scan({"dbt_project.yml": "name: shop"} | models)
    assert [(row["cause"], row["files"]) for row in ask("gaps")["results"]] == [
        ("the dbt package kit is not installed", 2)
    ]


def test_advice_fits_the_kind_of_file(scan, ask):
    scan({"main.go": "// select from t", "odd.blob": "-- old\n?\nselect n from t"})
    fixes = {row["examples"][0]["file"]: ("SQL" in row["fix"], row["fixable"]) for row in ask("gaps")["results"]}
    assert fixes == {"main.go": (False, False), "odd.blob": (True, True)}


def test_a_baseline_accepts_known_gaps_wherever_their_lines_move(scan, ask, lineage, tmp_path):
    files = {"bad.sql": "INSERT INTO t SELECT a b c d FROM u;\n", "copy.sql": FILES["copy.sql"]}
    scan(files)
    assert lineage("gaps", "--write-baseline=known/gaps.json").out == "Gaps accepted in known/gaps.json: 2\n"
    accepted = json.loads((tmp_path / "known/gaps.json").read_text())["accepted"]
    assert [entry["file"] for entry in accepted] == ["bad.sql", "copy.sql"]

    scan(files | {"bad.sql": "\n\n" + files["bad.sql"] * 2})
    answer = ask("gaps", "--baseline=known/gaps.json")
    assert (answer["accepted"], [row["examples"][0]["line"] for row in answer["results"]]) == (2, [4])


def test_check_fails_only_on_new_gaps(scan, ask, lineage):
    files = FILES | {"bad.sql": "INSERT INTO t SELECT a b c d FROM u", "report.R": 'q("select 1 from copy")'}
    scan(files)
    assert lineage("check").code == 3
    lineage("gaps", "--write-baseline=gaps.json")
    assert lineage("check", "--baseline=gaps.json").code == 0

    scan(files | {"new.sql": "CREATE VIEW new AS SELECT * FROM raw.users"})
    assert [failure["evidence"]["file"] for failure in ask("check", "--baseline=gaps.json")["failures"]] == ["new.sql"]
    assert lineage("check", "--baseline=gaps.json", "--max-gaps=1").code == 0


def test_a_baseline_that_cannot_be_read_is_a_usage_error(scan, lineage, tmp_path):
    scan(FILES)
    write_tree(tmp_path, {"list.json": "[]", "binary.json": b"\xff"})
    for name in "missing.json", "list.json", "binary.json", ".":
        assert lineage("gaps", "--baseline", name).code == 64
