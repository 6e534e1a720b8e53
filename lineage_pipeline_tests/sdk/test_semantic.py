"""The semantic model, through a plug-in, on models shaped like those of Looker, Tableau, SSAS and SSRS."""

from pathlib import Path

import pytest

from lineage_pipeline.sdk.testing import check, load_cases

HERE = Path(__file__).parent


@pytest.mark.parametrize("case", load_cases(HERE / "semantic_cases.yaml"), ids=lambda case: case.id)
def test_case(case, install):
    install(board_lineage=(HERE / "semantic_tool.py").read_text(encoding="utf-8"))
    check(case)
