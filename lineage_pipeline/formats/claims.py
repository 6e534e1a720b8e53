"""Decides what becomes of a file: by its place and name where they say enough, else by its first bytes."""

import posixpath
import re
from collections.abc import Collection

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.formats import unclaimed
from lineage_pipeline.formats.plugins import plugin_formats
from lineage_pipeline.formats.registry import FORMATS

HEAD_BYTES = 32 * 1024

_ANYWHERE = {name: format for name, format in FORMATS.items() if not format.project_file}
_FORMAT_BY_SUFFIX = {suffix: name for name, format in _ANYWHERE.items() for suffix in format.suffixes.split()}
_FORMAT_BY_PATH = {re.compile(format.paths): name for name, format in _ANYWHERE.items() if format.paths}
_FORMAT_BY_INTERPRETER = {word: name for name, format in _ANYWHERE.items() for word in format.interpreters.split()}
_SNIFFED = {suffix for format in _ANYWHERE.values() if format.sniff for suffix in format.sniffed.split()}
_NOT_RECOGNISED = Unread("text in a language that is not recognised", GapCode.LANGUAGE_UNSUPPORTED)
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?([A-Za-z]+)")
# Pick keeps its programs in files named BP. Dots part the words of their names, so `POST.LOG` has no suffix.
_IN_PICK_LIBRARY = re.compile(r"(?:^|[/.])BP/[A-Z][A-Z0-9.$%_-]*$")
_PICK_STATEMENT = re.compile(
    r"^[ \t]*(?:SUBROUTINE|PROGRAM|FUNCTION|CALL|EXECUTE|PERFORM|EQU|EQUATE|COMMON|CRT|PRINT)\b", re.M
)
_LFS_POINTER = "version https://git-lfs."


def claims_by_project(paths: Collection[str]) -> dict[str, str]:
    """The files that belong to a format because its project file lies in a folder above them."""
    claims = {}
    for name, format in FORMATS.items():
        marks = (path for path in paths if format.project_file and path.endswith(format.project_file))
        roots = tuple(
            f"/{mark}".removesuffix(format.project_file) for mark in marks if _name(mark) == format.project_file
        )
        suffixes = tuple(format.suffixes.split())
        for path in paths if roots else ():
            if f"/{path}".startswith(roots) and path.lower().endswith(suffixes) and not is_side_file(_name(path)):
                claims[path] = name
    return claims


def claim_by_name(path: str) -> str | Unread | None:
    """A format's name, the reason why none applies, or None where only the content can tell."""
    name, suffix = name_and_suffix(path)
    if is_side_file(name):
        return Unread("an editor's or the system's side file")
    if unclaimed.DBT_LOG.fullmatch(name):
        return Unread("dbt's log, which repeats its models under temporary names")
    if _IN_PICK_LIBRARY.search(path):
        return None
    for pattern, format in _FORMAT_BY_PATH.items():
        if pattern.search(path.lower()):
            return format
    claim = _FORMAT_BY_SUFFIX.get(name) or (None if suffix in _SNIFFED else _known_by_name(name, suffix))
    if suffix and not isinstance(claim, str) and (claim is None or claim.code):
        return next((key for key, plugin in plugin_formats().items() if suffix in plugin.suffixes.split()), claim)
    return claim


def is_code(path: str) -> bool:
    """Whether the name alone says so, in a language that has a reader or not. What a run leaves behind is not."""
    claim = claim_by_name(path)
    return claim not in ("csv", "log") if isinstance(claim, str) else claim is not None and claim.code is not None


def claim_by_content(path: str, text: str | None) -> str | Unread:
    """`text` is the start of the file, or None if that is binary."""
    if text is None:
        return Unread("binary")
    name, suffix = name_and_suffix(path)
    if _IN_PICK_LIBRARY.search(path):
        return _sniffed(text, "*") or ("pick" if _PICK_STATEMENT.search(text) else _NOT_RECOGNISED)
    claim = _sniffed(text, suffix) or _known_by_name(name, suffix)
    if claim and suffix != ".conf":  # Its name says settings, but it may define a pipeline.
        return claim
    if suffix == ".json" and name in ("manifest.json", "catalog.json") and '"dbt_schema_version"' in text:
        return "dbt"
    if marks := unclaimed.PIPELINE_MARKS.get(suffix):
        language = next((language for language, mark in marks.items() if mark.search(text)), None)
        return _unsupported(language) if language else claim or Unread("settings or data")
    shebang = _SHEBANG.match(text)
    interpreter = shebang[1].lower() if shebang else ""
    if interpreter in _FORMAT_BY_INTERPRETER:
        return _FORMAT_BY_INTERPRETER[interpreter]
    if language := unclaimed.INTERPRETERS.get(interpreter):
        return _unsupported(language)
    if claim := _sniffed(text, "*"):
        return claim
    if suffix == ".txt" or not text.strip():
        return Unread("plain text")
    return _NOT_RECOGNISED


def refined(claim: str, head: str) -> str:
    """A notebook can be saved as a script."""
    narrower = (name for name, format in FORMATS.items() if claim in format.refines.split() and format.sniff)
    return next((name for name in narrower if (sniff := FORMATS[name].sniff) and sniff(head)), claim)


def impostor(head: str | None) -> Unread | None:
    """Why a file that was claimed by its name or by a setting is not what it seems, if it is not."""
    if head is None:
        return Unread("binary, where text was expected", GapCode.FILE_UNREADABLE)
    if head.startswith(_LFS_POINTER):
        return Unread("a Git LFS pointer, whose content has not been fetched", GapCode.FILE_UNREADABLE)
    return None


def _known_by_name(name: str, suffix: str) -> str | Unread | None:
    for key in name, suffix:
        if key in _FORMAT_BY_SUFFIX:
            return _FORMAT_BY_SUFFIX[key]
        if key in unclaimed.LANGUAGES:
            return _unsupported(unclaimed.LANGUAGES[key])
        if key in unclaimed.WITHOUT_LINEAGE:
            return Unread(unclaimed.WITHOUT_LINEAGE[key])
    return Unread("settings") if unclaimed.TOOL_SETTINGS.fullmatch(name) else None


def _sniffed(text: str, suffix: str) -> str | None:
    # SQL goes last, since other languages hold it.
    for name, format in reversed(_ANYWHERE.items()):
        if format.sniff and suffix in format.sniffed.split() and format.sniff(text):
            return name
    return None


def _unsupported(language: str) -> Unread:
    return Unread(f"no reader for {language} files", GapCode.LANGUAGE_UNSUPPORTED)


def is_side_file(name: str) -> bool:
    return name.startswith(("._", "~$", ".#")) or name.endswith("~")


def _name(path: str) -> str:
    return posixpath.basename(path).lower()


def name_and_suffix(path: str) -> tuple[str, str]:
    """In lower case, and without the suffix that marks a template."""
    name = _name(path)
    stem, dot, extension = name.rpartition(".")
    # `views.sql.in` is a template, whereas `requirements.in` and `load.txt` have no other suffix.
    is_second = dot + extension in unclaimed.SECOND_SUFFIXES and posixpath.splitext(stem)[1] in _FORMAT_BY_SUFFIX
    if is_second or dot + extension in unclaimed.TEMPLATE_SUFFIXES:
        name = stem
    return name, name[name.rfind(".") :] if "." in name else ""
