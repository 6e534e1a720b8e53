"""Each hostile file costs only itself, under a cap on memory. The time limit is only a safety net."""

import csv
import json
import os
import resource
import subprocess
import sys

import pytest

from lineage_pipeline_tests.trees import write_tree

pytestmark = pytest.mark.slow

GIGABYTE = 1 << 30
ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
ENTITIES = (
    '<!DOCTYPE m [<!ENTITY e0 "x">' + "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 9}">' for n in range(1, 12)) + "]>"
)
HOSTILE = {
    "nested.sql": "INSERT INTO deep SELECT a FROM " + "(SELECT a FROM " * 20_000 + "t" + ") x" * 20_000,
    "loop.sql": "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}SELECT 1",
    "entities.dtsx": ENTITIES + "<Executable>&e11;</Executable>",
    "deep.item": "<ProcessType>" + "<a>" * 50_000,
    ".github/workflows/aliases.yml": ALIASES + "jobs: *a11",
    "deep.py": "x = " + "[" * 50_000,
    "doubling.py": "s = 'ab'\nfor _ in range(99):\n    s += s\ncursor.execute(s)",
    "deep.sh": "$(" * 20_000,
    "Deep.java": "class A { void f() { g(" + "(" * 20_000 + "1" + ")" * 20_000 + "); } }",
    "deep.cbl": "PROGRAM-ID. A.\nPROCEDURE DIVISION.\n" + "IF X = 1\n" * 20_000,
    "self.jcl": "//J JOB 1\n//P PROC\n//A EXEC P\n//B EXEC P\n//C EXEC P\n// PEND\n//S EXEC P\n",
    "symbols.jcl": "//J JOB 1\n// SET A=XX\n" + "// SET A=&A&A&A&A\n" * 40 + "//S EXEC PGM=&A\n",
    "deep.bim": '{"model":' * 50_000,
}
LARGE = {
    "dump.sql": "INSERT INTO dumped (id, note) VALUES\n"
    + ",\n".join(f"({n}, 'some note {n:025}')" for n in range(425_000)),
    "union.sql": "INSERT INTO united (a)\n" + "\nUNION ALL ".join(f"SELECT a FROM part{n % 2}" for n in range(5_000)),
    "fine.sql": "INSERT INTO fine (a) SELECT a FROM part0",
}


def test_hostile_files_give_gaps_and_large_ones_their_edges(tmp_path):
    root = write_tree(tmp_path / "etl", HOSTILE | LARGE)
    (root / "again").symlink_to(root)
    (root / "self.sql").symlink_to(root / "self.sql")
    os.mkfifo(root / "pipe.sql")
    assert (root / "dump.sql").stat().st_size > 20_000_000
    subprocess.run(
        [sys.executable, "-m", "lineage_pipeline", "analyze", "etl", "--dialect=postgres", "--parallel=2", "--strict"],
        cwd=tmp_path,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (GIGABYTE, GIGABYTE)),
        timeout=240,
        check=True,
    )
    rows = csv.DictReader((tmp_path / "lineage-out/lineage_edges.csv").read_text(encoding="utf-8-sig").splitlines())
    edges = {
        (row["target_job_name"], row["edge_kind"], row["src_dataset_name"].removeprefix("public.")) for row in rows
    }
    assert {edge for edge in edges if edge[0] in LARGE} == {
        ("dump.sql", "writes", "dumped"),
        *(("union.sql", "reads", f"part{n}") for n in (0, 1)),
        ("union.sql", "writes", "united"),
        ("fine.sql", "reads", "part0"),
        ("fine.sql", "writes", "fine"),
    }
    assert {
        json.loads(line)["file"] for line in (tmp_path / "lineage-out/errors.jsonl").read_text().splitlines()
    } == set(HOSTILE)
