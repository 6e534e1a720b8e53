"""Which built-in format takes a file: by its name where that says enough, else by its first bytes."""

import re
from functools import lru_cache

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.formats import unclaimed
from lineage_pipeline.formats.built_in import BUILT_IN
from lineage_pipeline.formats.file_names import FORMAT_BY_SUFFIX, interpreter_of, is_side_file, name_and_suffix

_FORMAT_BY_FILE_NAME = {file_name: name for name, format in BUILT_IN.items() for file_name in format.file_names}
_FORMAT_BY_PATH = {re.compile(format.path_pattern): name for name, format in BUILT_IN.items() if format.path_pattern}
_FORMAT_BY_INTERPRETER = {word: name for name, format in BUILT_IN.items() for word in format.interpreters}
_CONTENT_TESTS = {name: format.content for name, format in BUILT_IN.items() if format.content}
# SQL goes last, since other languages hold it.
_CONTENT_TESTS["sql"] = _CONTENT_TESTS.pop("sql")
_TESTED_SUFFIXES = {suffix for content in _CONTENT_TESTS.values() for suffix in content.suffixes}
_NOT_RECOGNISED = Unread("text in a language that is not recognised", GapCode.LANGUAGE_UNSUPPORTED)
# Pick keeps its programs in files named BP. Dots part the words of their names, so `POST.LOG` has no suffix.
_IN_PICK_LIBRARY = re.compile(r"(?:^|[/.])BP/[A-Z][A-Z0-9.$%_-]*$")
_PICK_STATEMENT = re.compile(
    r"^[ \t]*(?:SUBROUTINE|PROGRAM|FUNCTION|CALL|EXECUTE|PERFORM|EQU|EQUATE|COMMON|CRT|PRINT)\b", re.M
)


def by_name(path: str) -> str | Unread | None:
    """A format's name, the reason why none applies, or None where only the content can tell."""
    name, suffix = name_and_suffix(path)
    if is_side_file(name):
        return Unread("an editor's or the system's side file")
    if unclaimed.DBT_LOG.fullmatch(name):
        return Unread("dbt's log, which repeats its models under temporary names")
    if _IN_PICK_LIBRARY.search(path):
        return None
    return by_path(path, name) or (None if suffix in _TESTED_SUFFIXES else known_name(name, suffix))


def by_path(path: str, name: str) -> str | None:
    """By more of the name than its suffix."""
    lowered = path.lower()
    for pattern, format in _FORMAT_BY_PATH.items():
        if pattern.search(lowered):
            return format
    return _FORMAT_BY_FILE_NAME.get(name)


@lru_cache(maxsize=128)  # Many files run the same few scripts.
def by_content(path: str, head: str) -> str | Unread:
    name, suffix = name_and_suffix(path)
    if _IN_PICK_LIBRARY.search(path):
        return _of_unknown_name(head) or ("pick" if _PICK_STATEMENT.search(head) else _NOT_RECOGNISED)
    for format, content in _CONTENT_TESTS.items():
        if (suffix in content.suffixes or name in content.file_names) and content.passes(head):
            return format
    known = known_name(name, suffix)
    if known and suffix != ".conf":  # Its name says settings, but it may define a pipeline.
        return known
    if marks := unclaimed.PIPELINE_MARKS.get(suffix):
        language = next((language for language, mark in marks.items() if mark.search(head)), None)
        return _unsupported(language) if language else known or Unread("settings or data")
    interpreter = interpreter_of(head)
    if interpreter in _FORMAT_BY_INTERPRETER:
        return _FORMAT_BY_INTERPRETER[interpreter]
    if language := unclaimed.INTERPRETERS.get(interpreter):
        return _unsupported(language)
    if claim := _of_unknown_name(head):
        return claim
    return Unread("plain text") if suffix == ".txt" or not head.strip() else _NOT_RECOGNISED


def refined(claim: str, head: str) -> str:
    """The narrower format, if one recognises the text. A notebook, say, can be saved as a Python script."""
    narrower = (name for name, content in _CONTENT_TESTS.items() if claim in content.refines and content.passes(head))
    return next(narrower, claim)


def known_name(name: str, suffix: str) -> str | Unread | None:
    """What a file's name alone says of it. None if it says nothing."""
    for key in name, suffix:
        if key in FORMAT_BY_SUFFIX:
            return FORMAT_BY_SUFFIX[key]
        if key in unclaimed.LANGUAGES:
            return _unsupported(unclaimed.LANGUAGES[key])
        if key in unclaimed.WITHOUT_LINEAGE:
            return Unread(unclaimed.WITHOUT_LINEAGE[key])
    return Unread("settings") if unclaimed.TOOL_SETTINGS.fullmatch(name) else None


def is_shared_suffix(suffix: str) -> bool:
    """Whether many tools use this suffix, such as `.xml`, `.txt` or `.properties`."""
    return suffix == ".txt" or suffix in unclaimed.PIPELINE_MARKS or suffix in unclaimed.WITHOUT_LINEAGE


def _of_unknown_name(head: str) -> str | None:
    passing = (name for name, content in _CONTENT_TESTS.items() if content.unknown_names and content.passes(head))
    return next(passing, None)


def _unsupported(language: str) -> Unread:
    return Unread(f"no reader for {language} files", GapCode.LANGUAGE_UNSUPPORTED)
