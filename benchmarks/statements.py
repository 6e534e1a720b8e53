"""The share of a folder's data-moving statements that are understood: `python benchmarks/statements.py DIR DIALECT`.

Every statement that is not read counts against it, whether it moves data or not.
"""

import argparse
import re
from pathlib import Path

from lineage_pipeline.compiler.sql.extraction import read_sql
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.formats.claims import claim_by_name

MOVING = {"SELECT", "WITH", "INSERT", "UPDATE", "DELETE", "MERGE", "TRUNCATE", "COPY", "BULK", "LOAD", "EXPORT"}
NOT_READ = (GapCode.STATEMENT_UNREADABLE, GapCode.STATEMENT_UNSUPPORTED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("dialect")
    parser.add_argument("-v", action="store_true", help="list the statements that are not read")
    arguments = parser.parse_args()
    files = [
        path for path in sorted(arguments.folder.rglob("*")) if path.is_file() and claim_by_name(path.name) == "sql"
    ]
    understood = failed = 0
    for path in files:
        text = decode(path.read_bytes())
        facts, statements = read_sql(text, ReadOptions(arguments.dialect))
        lines = text.split("\n")
        notes = {note.line: note for note in facts.notes if note.code in NOT_READ}
        for line, last, verb, parsed in set(statements):
            holds_query = verb == "CREATE" and re.search(r"\bselect\b", " ".join(lines[line - 1 : last]), re.I)
            understood += parsed and line not in notes and bool(verb in MOVING or holds_query)
        failed += len(notes)
        for note in notes.values() if arguments.v else ():
            print(f"{path}:{note.line}: {note.reason}")
    total = understood + failed
    print(f"{len(files):,} files: {understood:,} of {total:,} statements understood ({understood / max(total, 1):.1%})")


if __name__ == "__main__":
    main()
