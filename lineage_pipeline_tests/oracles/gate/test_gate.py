"""The gate fails each edit that the build fails, and passes 98% of those that build and remove no dataset or job."""

import json
import os
import subprocess
from pathlib import Path
from random import Random

import psycopg2
import pytest

from lineage_pipeline import analyze
from lineage_pipeline.graph.changes.comparing import compare
from lineage_pipeline.graph.changes.snapshots import of_graphs
from lineage_pipeline_tests.oracles.gate.mutations import mutant
from lineage_pipeline_tests.oracles.postgres import new_database
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.oracles.test_dbt_build import DBT
from lineage_pipeline_tests.trees import files_in, write_tree

HERE = Path(__file__).parent
OBJECTS = """
    SELECT oid::regclass::text FROM pg_class WHERE relkind IN ('r', 'v') AND oid >= 16384
    UNION SELECT oid::regproc::text FROM pg_proc WHERE oid >= 16384
"""


def mutants(files, examples):
    """Each is different."""
    found, wanted = {}, seeds(examples, per_seed=1)
    dice = Random(wanted.start)
    while len(found) < len(wanted):
        edited = mutant(files, dice)
        found[tuple(edited.files.items())] = edited
    return list(found.values())


def assert_gate_agrees(files, edits, builds, dialect, root):
    """A build is the set of what was made, or None if it failed. The first is that of the files as they were."""
    whole, *builds = builds
    base = analyze(write_tree(root / "base/estate", files), dialect).graph
    assert whole
    assert base.gaps == ()
    missed, false_alarms, harmless = [], [], 0
    for number, (edit, built) in enumerate(zip(edits, builds, strict=True)):
        head = analyze(write_tree(root / f"{number}/estate", edit.files), dialect).graph
        answer = compare(*of_graphs(base, head), allow_partial=False)
        if built is None and answer["exit_code"] != 1:
            missed.append(edit.edit)
        elif built is not None and built >= whole:
            harmless += 1
            if answer["exit_code"]:
                false_alarms.append((edit.edit, [found["message"] for found in answer["findings"]]))
    print(f"{len(edits)} edits: {builds.count(None)} fail to build, of which {len(missed)} pass the gate;")
    print(f"{harmless} are harmless, of which {len(false_alarms)} do not pass", *missed, *false_alarms, sep="\n")
    assert missed == []
    assert len(false_alarms) <= 0.02 * harmless, false_alarms


def built_by_postgres(files, cursor):
    """The files run in the order that they are listed, which a move keeps. A script that is gone is a removed job."""
    cursor.execute("BEGIN; CREATE SCHEMA care; CREATE SCHEMA billing")
    try:
        for text in files.values():
            cursor.execute(text)
        cursor.execute(OBJECTS)
        return {name for (name,) in cursor.fetchall()} | set(range(len(files)))
    except psycopg2.ProgrammingError:
        return None
    except psycopg2.OperationalError as error:  # A schema that is not there is one.
        if not error.pgcode:
            raise
        return None
    finally:
        cursor.execute("ROLLBACK")


def test_postgres(postgres_url, tmp_path):
    files = files_in(HERE / "clinic_postgres.txt")
    edits = mutants(files, 80)
    with new_database(postgres_url) as (_, cursor):
        builds = [built_by_postgres(version, cursor) for version in (files, *(edit.files for edit in edits))]
    assert_gate_agrees(files, edits, builds, "postgres", tmp_path)


def built_by_dbt(folder):
    if (folder / "outcome").read_text() == "failed":
        return None
    manifest = json.loads((folder / "target/manifest.json").read_text())
    return {name for name in (*manifest["nodes"], *manifest["exposures"]) if not name.startswith("test.")}


@pytest.mark.server
@pytest.mark.xdist_group("dbt")
def test_dbt(tmp_path):
    if not DBT.exists():
        pytest.skip("needs a server: dbt is not installed; `make test` installs it")
    files = files_in(HERE / "library_dbt.txt")
    edits = mutants(files, 6)
    versions = files, *(edit.files for edit in edits)
    folders = [write_tree(tmp_path / f"built/{number}", version) for number, version in enumerate(versions)]
    environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    command = [DBT.with_name("python"), HERE / "build_with_dbt.py", *folders]
    subprocess.run(command, env=environment, check=True, stdout=subprocess.DEVNULL)
    assert_gate_agrees(files, edits, [*map(built_by_dbt, folders)], None, tmp_path)
