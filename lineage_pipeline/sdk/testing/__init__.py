"""Runs cases: small projects in a YAML file, each with the lineage that it must give.

From a shell: `python -m lineage_pipeline.sdk.testing cases.yaml`. From pytest:

    @pytest.mark.parametrize("case", load_cases("cases.yaml"), ids=lambda case: case.id)
    def test_case(case):
        check(case)
"""

from lineage_pipeline.sdk.testing.case import Case, load_cases
from lineage_pipeline.sdk.testing.verdict import Verdict, check, judge

__all__ = ["Case", "Verdict", "check", "judge", "load_cases"]
