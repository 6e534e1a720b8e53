"""What a script's loops go through: the files that fit a pattern, a range of numbers, or a file of tables' names."""

import posixpath
import re

from lineage_pipeline.sdk.datasets.queries import code_text
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.files.paths import below, paths_meant
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined, separated

CODE_FILE = re.compile(r"\.(?:sql|hql|q|ddl|bteq|tmpl|tpl|ctl)$", re.IGNORECASE)
_WILDCARD = re.compile(r"[*?\[]")
_LIST_OF_TABLES = re.compile(r"(?:table|tbl|view|schema|run_?(?:list|order)|scripts)[\w.-]*(?<!\.log)$", re.IGNORECASE)
_NAMES = re.compile(r"[A-Za-z_][\w.$]*(?:[ \t,|:;]+[\w.$]+)*|[\w./-]+\.sql")
_MOST_NUMBERS = 64
_MOST_LINES = 500


def files_fitting(recorder: Recorder, pattern: Text, folder: Text | None) -> list[Text]:
    """Each as the shell would spell it, from the working `folder`. There are none if it is no pattern."""
    if (wildcard := _WILDCARD.search(pattern)) is None:
        return []
    start = pattern.rfind("/", 0, wildcard.start()) + 1
    for whole in paths_meant(recorder, below(folder, pattern) if folder else pattern):
        if paths := matching_files(recorder.tree, whole):
            known = len(posixpath.dirname(_WILDCARD.split(whole)[0]))
            return [joined([pattern.part(0, start), Text(path[known:].lstrip("/"), pattern.place)]) for path in paths]
    return []


def numbers(first: Text, last: str) -> list[Text]:
    """As `{01..12}` gives them. A long range is left unknown."""
    if not (first.isdecimal() and last.isdecimal()) or not 0 <= int(last) - int(first) < _MOST_NUMBERS:
        return []
    width = len(first) if first.startswith("0") else 0
    return [Text(f"{number:0{width}}", first.place.generated()) for number in range(int(first), int(last) + 1)]


def listed_tables(recorder: Recorder, path: Text) -> Text | None:
    """The lines of a file such as `tables.txt` or `runlist.txt`. Any other file may hold data."""
    if not _LIST_OF_TABLES.search(posixpath.basename(path)) or (text := code_text(recorder, path, path.place)) is None:
        return None
    lines = [line.stripped() for line in text.lines() if line.strip() and not line.startswith("#")]
    is_list = 0 < len(lines) <= _MOST_LINES and all(map(_NAMES.fullmatch, lines))
    return separated("\n", lines, CONSTANT_ELSEWHERE) if is_list else None
