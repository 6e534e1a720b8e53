"""The tables that the evaluator finds in ordinary Python are those that the interpreter arrives at.

`python_idioms.txt` holds small scripts of our own. Each works out some names, and hands them to `erase`.
"""

import sys
from pathlib import Path

from lineage_pipeline import analyze
from lineage_pipeline_tests.trees import write_tree

IDIOMS = Path(__file__).with_name("python_idioms.txt").read_text().split("\n====\n")
ERASE = 'def erase(table): cursor.execute(f"DELETE FROM {table}")\n'
SETTINGS = {
    "conf.py": """
TABLE, SCHEMA, TABLES = "owls", "raw", ["a1", "a2"]
CFG = {"x": {"t": "cx"}, "y": {"t": "cy"}}
class Names:
    A = "na"
    B = A + "_b"
def name(table): return f"{SCHEMA}.{table}"
""",
    "c.json": '{"tables": [{"name": "j1", "schema": "js"}, {"name": "j2", "skip": true}], "main": "jm"}',
    "c.yaml": "base: &b\n  schema: ys\nt:\n  <<: *b\n  name: y1\n",
    "c.ini": "[DEFAULT]\nschema = ini\n[db]\ntable = %(schema)s.i1\n",
    "c.toml": '[db]\ntable = "t1"\n',
    "tables.txt": "l1\n# no\nl2\n",
}


def erased_by(idiom):
    tables = set()
    exec(idiom, {"erase": lambda table: tables.add(f"{table}".lower()), "__name__": "__main__"})
    return tables


def test_the_evaluator_agrees_with_the_interpreter(tmp_path, monkeypatch):
    write_tree(tmp_path, SETTINGS | {f"{number}.py": ERASE + idiom for number, idiom in enumerate(IDIOMS)})
    found = {idiom: set() for idiom in IDIOMS}
    for edge in analyze(tmp_path, "sqlite").graph.edges:
        if edge.kind == "writes":
            idiom = IDIOMS[int(edge.job.name.partition(".")[0])]
            found[idiom].add(edge.node.name.lower().removeprefix("main."))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    expected = {idiom: erased_by(idiom) for idiom in IDIOMS}
    del sys.modules["conf"]
    assert all(expected.values())
    assert found == expected
