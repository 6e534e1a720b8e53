"""Runs case files from anywhere: `python -m lineage_pipeline.sdk.testing FILE... [-k TEXT]`."""

import argparse
import sys
import tempfile
import textwrap
from pathlib import Path

from lineage_pipeline.core.model.errors import LineageError
from lineage_pipeline.sdk.testing.case import Case, load_cases
from lineage_pipeline.sdk.testing.verdict import judge


def main() -> int:
    parser = argparse.ArgumentParser(description="Print what is missing or extra in each failing case, and its gaps.")
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("-k", default="", metavar="TEXT", help="only cases whose id holds this text")
    arguments = parser.parse_args()
    try:
        cases = [case for path in arguments.files for case in load_cases(path) if arguments.k in case.id]
        if not cases:
            parser.error("there is no such case")
        return _run(cases)
    except LineageError as error:
        print(error, file=sys.stderr)
        return 2


def _run(cases: list[Case]) -> int:
    failed = 0
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            verdict = judge(case, Path(folder))
        if verdict.problems:
            failed += 1
            print(f"FAIL {case.id}\n{textwrap.indent(str(verdict), '    ')}")
    print(f"{len(cases) - failed} of {len(cases)} cases pass")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
