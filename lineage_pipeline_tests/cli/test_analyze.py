import json
import os
import stat
from pathlib import Path

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import let_files_rest, write_tree

FILES = {
    "orders.sql": "CREATE TABLE orders (id int, total numeric);",
    "big_orders.sql": "CREATE VIEW big_orders AS SELECT id FROM orders WHERE total > 100;",
    "export.sas": "run;",
    "README.md": "# etl",
}


@pytest.fixture
def etl(tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    let_files_rest(write_tree(tmp_path / "etl", FILES))
    return tmp_path / "etl"


def _events(folder="lineage-out"):
    return json.loads(Path(folder, "openlineage.json").read_text())["events"]


def _outputs(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.name != "manifest.json"}


def test_the_summary_says_what_was_found_and_what_was_not(lineage, etl, tmp_path):
    result = lineage("analyze", etl, "--dialect", "postgres", "--no-vendor")
    assert (result.code, result.err) == (0, "")
    assert result.out.splitlines() == [
        "Files     2 read, 1 skipped, 1 not read",
        "Found     2 datasets, 1 job, 2 table edges, 2 column edges",
        "Edges     4 grounded, 0 inferred, 0 speculative",
        "Dialects  postgres (as set) for 2 files in etl",
        "Reworked  hashed 2 of 2 files, parsed 2 of 2, linked 2 of 2 units",
        "Gaps      1, listed in errors.jsonl",
        "       1  language_unsupported, such as export.sas: no reader for SAS files",
        f"          Fix: {lineage_pipeline.analyze(etl).gaps[0].fix}",
        "          `lineage gaps` ranks them by cause, with the settings to paste.",
        "",
        f"Report: {tmp_path / 'lineage-out' / 'report.html'}",
    ]
    assert _events() == lineage_pipeline.analyze(etl, "postgres").events()
    assert stat.S_IMODE(Path(os.environ["LINEAGE_CACHE_DIR"]).stat().st_mode) == 0o700


def test_the_same_bytes_whatever_the_cache_and_the_workers(lineage, etl):
    def scan(*flags):
        summary = lineage("analyze", etl, "--output-dir", etl / "out", "--cache-dir", etl / "cache", *flags).out
        return _outputs(etl / "out"), next(line for line in summary.splitlines() if line.startswith("Reworked"))

    cold, everything = scan("--parallel", 1)
    assert scan() == (cold, "Reworked  hashed 0 of 2 files, parsed 0 of 2, linked 0 of 2 units")
    assert scan("--refresh", "--parallel", 3) == (cold, everything)


def test_flags_reach_the_outputs(lineage, etl, tmp_path):
    aliases = "aliases: [{from: {name: '*.orders'}, to: {name: '*.sales'}}]"
    write_tree(tmp_path, {"c.yaml": "dialect: postgres\nschema: shop", "a.yaml": aliases})
    flags = ["--config", "c.yaml", "--aliases", "a.yaml", "--source-name", "billing", "--merge-by-basename"]
    assert lineage("analyze", etl, *flags, "--with-static-run", "--output-format=ol-relational").code == 0
    runs = {(event["job"]["namespace"], event["inputs"][0]["name"]) for event in _events() if "run" in event}
    assert runs == {("billing", "shop.sales")}
    assert {"datasets.csv", "jobs.csv", "edges.csv", "runs.csv"} <= _outputs("lineage-out").keys()


@pytest.mark.parametrize(
    ("cap", "value", "cause"),
    [
        ("LINEAGE_HARD_FILE_LIMIT_MB", "0.00005", "1 file_too_large"),
        ("LINEAGE_MAX_DURATION_S", "0", "2 time_limit"),
        ("LINEAGE_FILE_TIMEOUT_S", "0", "2 worker_failed"),
    ],
)
@pytest.mark.slow
def test_a_cap_gives_partial_and_is_not_remembered(lineage, etl, monkeypatch, cap, value, cause):
    monkeypatch.setenv(cap, value)
    result = lineage("analyze", etl)
    assert (result.code, result.out.splitlines()[-1]) == (0, f"PARTIAL: some lineage is missing ({cause}).")
    assert json.loads(Path("lineage-out/manifest.json").read_text())["status"] == "PARTIAL"
    assert lineage("analyze", etl, "--strict").code == 3
    monkeypatch.delenv(cap)
    assert lineage("analyze", etl, "--strict").code == 0


def test_the_cache_keeps_to_its_cap(lineage, etl, monkeypatch):
    monkeypatch.setenv("LINEAGE_CACHE_MAX_GB", "0")
    lineage("analyze", etl)
    assert "parsed 2 of 2" in lineage("analyze", etl).out


def test_a_secret_reaches_no_output_and_no_store(lineage, etl, tmp_path):
    statement = "CREATE VIEW v AS SELECT id, '{{ url }}' AS url FROM orders;\nCREATE USER etl PASSWORD 'hunter2-x9';"
    write_tree(etl, {"v.sql": statement, ".lineage/config.yaml": "variables: {url: 'postgres://u:hunter2-x9@db/d'}"})
    result = lineage("analyze", etl, "--cache-dir", "cache", "--dialect", "postgres")
    written = [*Path("cache").iterdir(), *Path("lineage-out").iterdir()]
    assert (result.code, [file.name for file in written if b"hunter2" in file.read_bytes()]) == (0, [])


@pytest.mark.parametrize(
    ("given", "secret"), [("postgres://etl:plainword@db/shop", b"plainword"), ("password=in/Zq7wXk2pLm", b"zq7wxk2plm")]
)
def test_a_secret_that_is_looked_for_as_a_path_is_not_stored(given, secret, lineage, tmp_path):
    write_tree(tmp_path / "jobs", {"job.py": f"cursor.execute(open('{given} /q.sql').read())"})
    result = lineage("analyze", "jobs", "--cache-dir", "cache")
    assert (result.code, [file.name for file in Path("cache").iterdir() if secret in file.read_bytes().lower()]) == (
        0,
        [],
    )


def test_a_name_cannot_drive_the_terminal(lineage, tmp_path):
    write_tree(tmp_path / "odd", {"\x1b]0;title\x07[bold red]\nReport: x\u202e.sas": "x"})
    assert "such as \\x1b]0;title\\x07[bold red]\\nReport: x\\u202e.sas: " in lineage("analyze", "odd").out


@pytest.mark.parametrize(
    ("arguments", "code", "message"),
    [
        ([], 64, "Missing argument"),
        (["etl", "--dialekt", "x"], 64, "No such option"),
        (["etl", "--parallel", "0"], 64, "--parallel"),
        (["etl", "--output-format", "xml"], 64, "ol-relational"),
        (["etl", "--dialect", "klingon"], 64, "postgres"),
        (["etl", "--source-name", " "], 64, "--source-name"),
        (["etl", "--aliases", "gone.yaml"], 64, "gone.yaml: no such file"),
        (["etl", "--config", "gone.yaml"], 64, "gone.yaml: no such file"),
        (["gone"], 64, "gone: cannot scan this folder: No such file"),
        (["etl/orders.sql"], 64, "orders.sql: cannot scan this folder: Not a directory"),
        (["etl", "--cache-dir", "etl/orders.sql"], 70, "orders.sql: cannot keep the store here"),
        (["etl", "--output-dir", "etl/orders.sql"], 70, "orders.sql"),
    ],
)
def test_a_mistake_is_explained_and_publishes_nothing(lineage, etl, arguments, code, message):
    result = lineage("analyze", *arguments)
    assert (result.code, result.out, Path("lineage-out").exists()) == (code, "", False)
    assert message in result.err


@pytest.mark.slow
def test_outputs_stand_only_while_the_facts_the_options_and_the_files_do(lineage, etl, tmp_path):
    events, manifest = tmp_path / "lineage-out/openlineage.ndjson", tmp_path / "lineage-out/manifest.json"

    def rewrites(*flags):
        before = events.stat().st_mtime_ns, json.loads(manifest.read_text())["run_id"]
        assert lineage("analyze", etl, *flags).code == 0
        assert json.loads(manifest.read_text())["run_id"] != before[1]
        return events.stat().st_mtime_ns != before[0]

    lineage("analyze", etl)
    assert [rewrites(), rewrites(), rewrites("--refresh"), rewrites("--with-static-run"), rewrites()] == [
        False,
        False,
        True,
        True,
        True,
    ]
    (tmp_path / "lineage-out/report.md").unlink()
    assert [rewrites(), rewrites()] == [True, False]
    write_tree(etl, {"new.sql": "DELETE FROM t"})
    assert rewrites()
