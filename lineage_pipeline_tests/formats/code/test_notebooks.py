import json

import lineage_pipeline
from lineage_pipeline_tests.trees import write_tree


def test_evidence_names_the_cell_and_its_line_and_cites_the_files_own_line(tmp_path):
    sources = [["import pandas as pd\n"], ["name = 'in.csv'\n", "rows = pd.read_csv('/data/in.csv')\n"]]
    text = json.dumps(
        {"cells": [{"cell_type": "code", "source": source} for source in sources], "nbformat": 4}, indent=1
    )
    (edge,) = lineage_pipeline.analyze(write_tree(tmp_path, {"a.ipynb": text})).graph.edges
    assert "read_csv" in text.split("\n")[edge.evidence.line - 1]
    assert edge.evidence.snippet == "cell 2, line 2: rows = pd.read_csv('/data/in.csv')"
