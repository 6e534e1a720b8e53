"""Finds the file that defines a class. Scala's need not be named after it."""

import posixpath
import re
from collections.abc import Iterable

from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.recording.recorder import Recorder

_DEFINITION = re.compile(r"^(?:(?:[a-z]+|private\[\w+\]) )*?(?:object|class|trait) (\w+)", re.MULTILINE)
_IMPORT = re.compile(r"^\s*import ([\w.]+)\.(\w+|\*|\{[^}]*\})", re.MULTILINE)
_MOST_FILES_OF_A_PACKAGE = 200


class _Packages:
    """The Scala files of each folder, and the file of each name that a folder defines at its top level."""

    def __init__(self) -> None:
        self.files: dict[str, list[str]] | None = None
        self.definitions: dict[str, dict[str, str]] = {}


def class_file(recorder: Recorder, name: str, user: str, code: str) -> str | None:
    """For a name in the `code` of the file `user`. In Scala it may also be that of a package object."""
    suffixes = (".java", ".scala") if name[:1].isupper() else ()
    files = [path for suffix in suffixes for path in recorder.tree.find(name + suffix) if path != user]
    if not suffixes:
        files = list(recorder.tree.find(f"{name}/package.scala"))
    if files or not suffixes or not user.endswith(".scala"):
        return nearest(files, user)
    imports = (found for found in _IMPORT.finditer(code) if {name, "_", "*"} & {*re.findall(r"[\w*]+", found[2])})
    found = _defined_in(recorder, name, [posixpath.dirname(user)], user)
    return found or scala_file(recorder, name, [statement[1] for statement in imports], user)


def scala_file(recorder: Recorder, name: str, packages: Iterable[str], user: str) -> str | None:
    """The file in the folder of one of these packages that defines the name."""
    endings = tuple("/" + package.replace(".", "/") for package in packages)
    return _defined_in(recorder, name, [path for path in _files(recorder) if f"/{path}".endswith(endings)], user)


def _files(recorder: Recorder) -> dict[str, list[str]]:
    packages = recorder.shared(_Packages)
    if packages.files is None:
        packages.files = {}
        for path in recorder.tree.below("", ".scala"):
            packages.files.setdefault(posixpath.dirname(path), []).append(path)
    return packages.files


def _defined_in(recorder: Recorder, name: str, folders: list[str], user: str) -> str | None:
    known = recorder.shared(_Packages).definitions
    for folder in folders:
        if folder not in known:
            paths = _files(recorder).get(folder, [])[:_MOST_FILES_OF_A_PACKAGE]
            texts = ((path, recorder.tree.text(path) or "") for path in paths)
            known[folder] = {defined: path for path, text in texts for defined in _DEFINITION.findall(text)}
    return nearest([path for folder in folders if (path := known[folder].get(name, user)) != user], user)
