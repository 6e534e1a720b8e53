"""Decides what becomes of a file: by its name where that says enough, else by its first bytes."""

import re

from lineage_pipeline.config.decoding import decode, is_binary
from lineage_pipeline.formats import unclaimed
from lineage_pipeline.formats.registry import FORMATS
from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.model.unread import Unread

HEAD_BYTES = 32 * 1024

_FORMAT_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes.split()}
_SHEBANG = re.compile(r"#![ \t]*(?:\S*/)?(?:env[ \t]+(?:-\S+[ \t]+)*)?([A-Za-z]+)")
_LFS_POINTER = b"version https://git-lfs."


def claim_by_name(path: str) -> str | Unread | None:
    """A format's name, the reason why none applies, or None where only the content can tell."""
    name, suffix = _name_and_suffix(path)
    if name.startswith(("._", "~$", ".#")) or name.endswith("~"):
        return Unread("an editor's or the system's side file")
    for key in name, suffix:
        if key in _FORMAT_BY_SUFFIX:
            return _FORMAT_BY_SUFFIX[key]
        if key in unclaimed.LANGUAGES:
            return _unsupported(unclaimed.LANGUAGES[key])
        if key in unclaimed.WITHOUT_LINEAGE:
            return Unread(unclaimed.WITHOUT_LINEAGE[key])
    return Unread("settings") if unclaimed.TOOL_SETTINGS.fullmatch(name) else None


def claim_by_content(path: str, head: bytes) -> str | Unread:
    if is_binary(head):
        return Unread("binary")
    text = decode(head)
    _, suffix = _name_and_suffix(path)
    if marks := unclaimed.PIPELINE_MARKS.get(suffix):
        language = next((language for language, mark in marks.items() if mark.search(text)), None)
        return _unsupported(language) if language else Unread("settings or data")
    shebang = _SHEBANG.match(text)
    if shebang and (language := unclaimed.INTERPRETERS.get(shebang[1].lower())):
        return _unsupported(language)
    for name, format in FORMATS.items():
        if format.sniff and format.sniff(text):
            return name
    if suffix == ".txt" or not text.strip():
        return Unread("plain text")
    return Unread("text in a language that is not recognised", GapCode.LANGUAGE_UNSUPPORTED)


def impostor(head: bytes) -> Unread | None:
    """Why a file that was claimed by its name or by a setting is not what it seems, if it is not."""
    if head.startswith(_LFS_POINTER):
        return Unread("a Git LFS pointer, whose content has not been fetched", GapCode.FILE_UNREADABLE)
    return Unread("binary, where text was expected", GapCode.FILE_UNREADABLE) if is_binary(head) else None


def _unsupported(language: str) -> Unread:
    return Unread(f"no reader for {language} files", GapCode.LANGUAGE_UNSUPPORTED)


def _name_and_suffix(path: str) -> tuple[str, str]:
    name = path.rpartition("/")[2].lower()
    stem, dot, extension = name.rpartition(".")
    if dot + extension in unclaimed.TEMPLATE_SUFFIXES:
        name = stem
    return name, name[name.rfind(".") :] if "." in name else ""
