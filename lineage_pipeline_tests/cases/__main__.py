"""Runs case files from anywhere: `python -m lineage_pipeline_tests.cases FILE... [-k TEXT]`."""

import argparse
import sys
import tempfile
import textwrap
from pathlib import Path

from lineage_pipeline_tests.cases.case import load_cases
from lineage_pipeline_tests.cases.verdict import judge


def main() -> int:
    parser = argparse.ArgumentParser(description="Print what is missing or extra in each failing case, and its gaps.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-k", default="", metavar="TEXT", help="only cases whose id holds this text")
    arguments = parser.parse_args()
    cases = [case for path in arguments.files for case in load_cases(path) if arguments.k in case.id]
    failed = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            verdict = judge(case, Path(folder))
        if verdict.problems:
            failed += 1
            print(f"FAIL {case.id} ({case.dialect})\n{textwrap.indent(str(verdict), '    ')}")
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
