"""Lists, in random order, the lines of a tree that may read or write data: `python benchmarks/places.py DIR`.

A sample of the product's own edges cannot show what it misses. These lines come from broad patterns over every text
file, and no reader has a say in them. Many are not real places, so go down the list and keep those that are.
"""

import argparse
import hashlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lineage_pipeline.core.text.decoding import decode, is_binary

# Prose and data. A name in them runs nothing, and they would drown the code.
NOT_CODE = {".md", ".rst", ".html", ".css", ".svg", ".csv", ".tsv", ".geojson", ".jsonl", ".ndjson", ".log", ".lock"}
SHOWN_CHARACTERS = 160

PATTERNS = {
    "sql": r"""
        \b(?:from|join|into|update|merge|using|truncate|copy|unload)(?:\s+[\w"'`\[{$@&%:]|\s*$)
        | \binsert\s | \bload\s+data\b
        | \b(?:create|alter)\s+(?:\w+\s+){0,5}view\b | \bcreate\s.*\btable\b.*\b(?:as|clone)\b
    """,
    "template": r"\b(?:ref|source)\s*\(\s*['\"] | \{\{-?\s*(?:this\b|config\b)",
    "call": r"""
        \b(?:\w+_)?(?:read|write|load|save|scan|sink|upload|download|export|copy|insert|upsert|dump)\w*\s*\(
        | \.(?:read|write)(?:Stream)?\b
        | \.to_?(?:csv|sql|parquet|json|excel|gbq|file|pickle|feather|postgis|table)\b
        | \.(?:table|parquet|csv|orc|textFile|(?:get|put)_?object|send|produce|subscribe)\s*\(
        | \bopen\s*\( | \b(?:from|create)_(?:dynamic_frame|catalog|options|file)\b | @(?:dlt\.\w+|asset|table)\b
    """,
    "operator": r"\w(?:Operator|Sensor)(?:\.partial)?\s*\(",
    "command": r"""
        \b(?:s3|gsutil|storage|dfs|fs|azcopy|rclone)\s+(?:-\w+\s+)*-?(?:cp|mv|sync|rsync|put|get)\b
        | \bbq\s+(?:load|extract|cp|query)\b
        | \b(?:bcp|sqlldr|sqoop|ogr2ogr|shp2pgsql|pg_dump|pg_restore|mysqldump|distcp|wget|curl|scp|sftp|spool)\s
    """,
    "component": r"""
        componentName="t\w*(?:Input|Output|Row|Bulk|SCD|Put|Get|Copy)\w*"
        | name="OpenRowset(?:Variable)?"[^>]*>[^<] | componentClassID="[^"]*(?:FlatFile|RawFile)
        | name="TableOrViewName"[^>]*>[^<]
        | <type>\w*(?:Input|Output|InsertUpdate|Lookup|BulkLoader)</type>
        | "type":\s*"\w*(?:Source|Sink)" | <(?:SOURCE|TARGET)\s | \bsql_table_name:
        | \bDSN= | \b(?:set|data)\s+\w+\.\w+\s*;
    """,
}
CANDIDATE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in PATTERNS.items()), re.I | re.X)
# A Databricks notebook keeps the code of some cells in comments that start with MAGIC.
COMMENT_OR_IMPORT = re.compile(r"""\s*"?\s*(?:(?:--|//|\#(?!\w))(?! MAGIC)|from\s+[\w.]+\s+import\b|import\s)""")


class Place(NamedTuple):
    file: str
    line: int
    kind: str
    text: str


def candidates(folder: Path) -> Iterator[Place]:
    for path in folder.rglob("*"):
        relative = path.relative_to(folder)
        if ".git" in relative.parts or path.suffix.lower() in NOT_CODE or path.is_symlink() or not path.is_file():
            continue
        data = path.read_bytes()
        if is_binary(data):
            continue
        for number, line in enumerate(decode(data).split("\n"), start=1):
            if not COMMENT_OR_IMPORT.match(line) and (match := CANDIDATE.search(line)):
                start = max(0, match.start() - SHOWN_CHARACTERS // 2)
                shown = " ".join(line[start : start + SHOWN_CHARACTERS].split())
                yield Place(relative.as_posix(), number, str(match.lastgroup), shown)


def draw(folder: Path, seed: int) -> list[Place]:
    """Sorted by a hash of seed, file and line, so that adding a file leaves the other places in their order."""
    return sorted(
        candidates(folder), key=lambda place: hashlib.sha256(f"{seed}:{place.file}:{place.line}".encode()).digest()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=int, help="print only the first so many")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    for place in draw(arguments.folder, arguments.seed)[: arguments.limit]:
        print(*place, sep="\t")


if __name__ == "__main__":
    main()
