import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from lineage_pipeline_tests.trees import write_tree

EXAMPLE = re.search(r"```python\n(.*?)```", (Path(__file__).parents[2] / "docs/extending.md").read_text(), re.DOTALL)[1]


@pytest.mark.parametrize(
    ("precision", "flags", "is_read"),
    [("0.95", [], True), ("0.8", [], False), ("0.8", ["--include-low-precision"], True)],
)
def test_the_documented_plugin_is_used_if_it_is_precise_enough(tmp_path, precision, flags, is_read):
    installed = {
        "pig_lineage.py": EXAMPLE.replace("0.95", precision),
        "pig_lineage-1.0.dist-info/METADATA": "Name: pig-lineage\nVersion: 1.0\n",
        "pig_lineage-1.0.dist-info/entry_points.txt": "[lineage_pipeline.formats]\npig = pig_lineage\n",
    }
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join([str(write_tree(tmp_path / "site", installed)), *sys.path])
    }
    write_tree(tmp_path / "etl", {"day.PIG": "rows = LOAD '/in/day';\nSTORE rows INTO '/out/day';\n"})
    command = [sys.executable, "-m", "lineage_pipeline", "analyze", "etl", "--no-vendor", *flags]
    subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    rows = csv.DictReader((tmp_path / "lineage-out/lineage_edges.csv").read_text(encoding="utf-8-sig").splitlines())
    found = {(row["edge_kind"], row["src_dataset_name"], row["evidence_line"], row["extractor_id"]) for row in rows}
    assert found == ({("reads", "/in/day", "1", "pig"), ("writes", "/out/day", "2", "pig")} if is_read else set())
    assert ("low_precision" in (tmp_path / "lineage-out/errors.jsonl").read_text()) != is_read
