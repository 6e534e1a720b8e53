"""Finds the scripts that undo a migration. Their tool runs them only to roll back, so they are not lineage.

A name is not enough, since `03_scale_down.sql` may be a step forward. There has to be a script that it undoes.
"""

import posixpath
import re
from collections.abc import Collection

_FLYWAY = re.compile(r"(?P<kind>[vu])(?P<version>\d[\d._]*?)__.*")
_BACKWARD = r"(?:down|undo|rollback|revert|downgrade)"
# As golang-migrate, SQLx and Postgrator name them. The dots make it a tool's mark, and no part of a title.
_DOTTED = re.compile(r"\d[^/]*\.(?:down|undo)\.(?:[^/]*\.)?\w+")
_SUFFIXED = re.compile(rf"(?P<stem>.+?)(?P<joint>[._-]){_BACKWARD}(?P<suffix>\.\w+)")
_ALONE = re.compile(rf"{_BACKWARD}(?P<suffix>\.\w+)")
_BACKWARD_FOLDER = re.compile(rf"(?P<parent>(?:.*/)?){_BACKWARD}s?/(?P<rest>.+)")
_MAY_BE_ONE = re.compile(rf"{_BACKWARD}|u\d")
_FORWARD = ("up", "do", "migration", "upgrade", "forward")
_FORWARD_FOLDERS = ("up/", "deploy/", "migrations/", "upgrade/", "forward/", "")


def undo_scripts(paths: Collection[str]) -> set[str]:
    """Among the paths of one source's SQL files."""
    if not (suspects := [path for path in paths if _MAY_BE_ONE.search(path.lower())]):
        return set()
    known = {path.lower() for path in paths}
    names = (_FLYWAY.fullmatch(posixpath.basename(path)) for path in known)
    versions = {_version(name) for name in names if name and name["kind"] == "v"}
    return {path for path in suspects if _undoes(path.lower(), known, versions)}


def _undoes(path: str, known: Collection[str], flyway_versions: Collection[tuple[str, ...]]) -> bool:
    folder, name = posixpath.split(path)
    flyway = _FLYWAY.fullmatch(name)
    if flyway and flyway["kind"] == "u":
        return _version(flyway) in flyway_versions
    if _DOTTED.fullmatch(name):
        return True
    is_among_migrations = "migrat" in path
    forward: list[str] = []
    if (alone := _ALONE.fullmatch(name)) and (is_among_migrations or posixpath.basename(folder)[:1].isdigit()):
        forward = [word + alone["suffix"] for word in _FORWARD]
    elif (marked := _SUFFIXED.fullmatch(name)) and is_among_migrations and not flyway:
        stem, joint, suffix = marked.groups()
        forward = [stem + suffix, *(stem + joint + word + suffix for word in _FORWARD)]
    if any(posixpath.join(folder, other) in known for other in forward):
        return True
    inner = _BACKWARD_FOLDER.fullmatch(path)  # As Sqitch has `revert` beside `deploy`.
    if inner is None or not (is_among_migrations or name[:1].isdigit() or "/revert/" in f"/{path}"):
        return False
    return any(inner["parent"] + other + inner["rest"] in known for other in _FORWARD_FOLDERS)


def _version(name: re.Match[str]) -> tuple[str, ...]:
    return tuple(number.lstrip("0") for number in re.findall(r"\d+", name["version"]))
