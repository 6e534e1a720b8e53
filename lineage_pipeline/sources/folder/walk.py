"""Lists a folder's files, with a reason for each one that it leaves out."""

import os
import time
from collections.abc import Iterator
from pathlib import Path

from lineage_pipeline.config.decoding import printable_name
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.sources.folder.files import unreadable
from lineage_pipeline.sources.folder.gitignore import Ignores
from lineage_pipeline.sources.folder.own_files import Entries, without_own_files
from lineage_pipeline.sources.source import Listed

NOT_SOURCE = {
    name: reason
    for reason, names in {
        "version control": ".git .hg .svn",
        "installed packages": "node_modules site-packages __pypackages__ .terraform .tox .nox",
        "a tool's cache": "__pycache__ .ipynb_checkpoints .mypy_cache .pytest_cache .ruff_cache __MACOSX",
    }.items()
    for name in names.split()
}
# Git ignores these in a dbt project, yet they hold its packages and artifacts. Each has ignore patterns of its own.
_DBT_FOLDERS = {"dbt_packages": "", "dbt_modules": "", "target": "*\n!manifest.json\n!catalog.json"}
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "conda-meta"})
_SECOND_NS = 1_000_000_000


def walk(root: Path, ignores: Ignores) -> Iterator[tuple[str, Listed | Unread]]:
    """A folder that is left out whole comes once, with a closing slash."""
    folders = [("", os.fsencode(root), ignores)]
    while folders:
        folder, location, ignores = folders.pop()
        try:
            entries = _entries(folder, location)
        except OSError as error:
            yield folder or "./", unreadable(error)
            continue
        if folder and not _ENVIRONMENT_MARKS.isdisjoint(entries):
            yield folder, Unread("a virtual environment")
            continue
        if ".gitignore" in entries:
            ignores = ignores.with_file_in(location)
        for name, entry in entries.items():
            is_folder = entry.is_dir(follow_symlinks=False)
            label = f"{name}/" if is_folder else name
            if name in NOT_SOURCE:
                yield folder + label, Unread(NOT_SOURCE[name])
            elif is_folder and name in _DBT_FOLDERS and "dbt_project.yml" in entries:
                folders.append((folder + label, entry.path, Ignores.of(_DBT_FOLDERS[name])))
            elif ignores.cover(name, is_folder=is_folder):
                if not (is_folder and _is_bare(folder + label, entry.path)):
                    yield folder + label, Unread("ignored by .gitignore")
            elif is_folder:
                folders.append((folder + label, entry.path, ignores.below(name)))
            else:
                yield folder + name, _examine(root, folder + name, entry)


def _entries(folder: str, location: bytes) -> Entries:
    return without_own_files(folder, {printable_name(entry.name): entry for entry in os.scandir(location)})


def _is_bare(folder: str, location: bytes) -> bool:
    """Whether it holds nothing but our own files."""
    try:
        return not _entries(folder, location)
    except OSError:
        return False


def _examine(root: Path, path: str, entry: os.DirEntry[bytes]) -> Listed | Unread:
    try:
        if entry.is_symlink():
            return _link(root, entry.path)
        if not entry.is_file(follow_symlinks=False):
            return Unread("not a regular file")
        status = entry.stat(follow_symlinks=False)
    except OSError as error:
        return unreadable(error)
    return Listed(path, entry.path, status.st_size, fingerprint(status, time.time_ns()))


def _link(root: Path, location: bytes) -> Unread:
    """No link is followed. What lies within the root is listed under its real path, and so only once."""
    target = Path(os.fsdecode(os.path.realpath(location)))
    if not target.is_relative_to(root):
        return Unread("a link out of the scanned folder")
    if not target.exists():
        return Unread("a broken link")
    return Unread(f"a link to {printable_name(os.fsencode(target.relative_to(root).as_posix()))}")


def fingerprint(status: os.stat_result, now_ns: int) -> str:
    """Changes whenever the content may have changed.

    A file that was written within the last tick of its file system's clock could be written again with no trace
    in its times. As in Git, it is not trusted: it gets a fingerprint that no later listing will repeat.
    """
    tick_ns = 2 * _SECOND_NS if status.st_mtime_ns % _SECOND_NS == 0 else _SECOND_NS // 20
    racy = max(status.st_mtime_ns, status.st_ctime_ns) > now_ns - tick_ns
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {status.st_ino} {now_ns if racy else ''}"
