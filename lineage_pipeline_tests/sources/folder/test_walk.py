import os
import socket
from types import SimpleNamespace

import pytest

from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.sources.folder.files import open_regular
from lineage_pipeline.sources.folder.gitignore import Ignores
from lineage_pipeline.sources.folder.walk import fingerprint, walk
from lineage_pipeline_tests.trees import git, write_tree

LISTED = None
FILES = ["a.sql", "keep.sql", "a.log", "#a", "sp ace"]
FOLDERS = ["", "build/", "build/keep/", "src/", "src/build/", "src/deep/", "src/deep/a.log.d/"]


def _outcomes(root):
    return {path: found.reason if isinstance(found, Unread) else LISTED for path, found in walk(root, Ignores())}


@pytest.mark.parametrize(
    ("outer", "inner"),
    [
        ("*.log\n", "!a.log\n"),
        ("build/\n", "!build/\n"),
        ("build/\n*.sql\n", "!build/\n"),
        ("/build\n!build/keep.sql\n", "/a.sql\n"),
        ("build/*\n!build/keep.sql\n", "deep/*.sql\n"),
        ("build/**\n!build/keep.sql\n", "**/a.sql\n"),
        ("*\n!*/\n!*.sql\n", "keep.sql\n"),
        ("/*\n!/src\n", "*\n!deep\n"),
        ("*.log\n!src/\n", ""),
        ("src/**/a.sql\n\\#a\nsp ace  \n", "# a.sql\n[a-j].*\n"),
        ("\ufeff*.log\r\nbuild/\r\n", "!\n[\nbroken\\\n/\nkeep.sql/\n"),
        ("**/keep/**/\nsrc/*/\n!deep\n", "a.log*/\n"),
    ],
)
def test_gitignore_agrees_with_git(tmp_path, outer, inner):
    files = {folder + name: "x" for folder in FOLDERS for name in FILES}
    git(write_tree(tmp_path, files | {".gitignore": outer, "src/.gitignore": inner}), "init")
    kept_by_git = set(git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")) - {""}
    assert {path for path, outcome in _outcomes(tmp_path).items() if outcome is LISTED} == kept_by_git


def test_folders_that_hold_no_source_get_one_record(tmp_path):
    names = ["any/pyvenv.cfg", "any/lib/a.sql", "web/node_modules/a/b.sql", "gone/a.sql", "env/dev.sql"]
    write_tree(tmp_path, dict.fromkeys(names, "x") | {".gitignore": "gone/"})
    git(tmp_path, "init")
    assert _outcomes(tmp_path) == {
        ".git/": "version control",
        ".gitignore": LISTED,
        "any/": "a virtual environment",
        "env/dev.sql": LISTED,
        "gone/": "ignored by .gitignore",
        "web/node_modules/": "installed packages",
    }


def test_an_environment_among_a_projects_files_hides_none_of_them(tmp_path):
    write_tree(tmp_path, dict.fromkeys(["etl/pyvenv.cfg", "etl/lib/site-packages/a.py", "etl/load.sql"], "x"))
    assert _outcomes(tmp_path) == {
        "etl/pyvenv.cfg": LISTED,
        "etl/lib/site-packages/": "installed packages",
        "etl/load.sql": LISTED,
    }


@pytest.mark.parametrize("ignored", ["", "out/\ncache/\n.lineage/state/"])
def test_our_own_output_and_state_change_nothing(tmp_path, ignored):
    write_tree(tmp_path, {"sql/a.sql": "x", "sql/b.csv": "x", ".gitignore": ignored})
    before = _outcomes(tmp_path)
    write_tree(tmp_path, {".lineage/state/dagster/runs.db": "x"})
    for folder in "out", "sql", ".":
        with Publication(tmp_path / folder) as publication:
            publication.stage("column_edges.csv").write_text("x")
    with SqliteDatabase(tmp_path / "cache"):
        assert _outcomes(tmp_path) == before


def test_no_link_is_followed(tmp_path):
    root = write_tree(tmp_path / "root", {"sql/a.sql": "x", "../outside/secret.sql": "x"})
    links = {"out": "../outside", "out.sql": "../outside/secret.sql", "sql/up": "..", "twin.sql": "sql/a.sql"}
    for name, target in (links | {"self": "self", "gone.sql": "nowhere", ".gitignore": "sql/a.sql"}).items():
        (root / name).symlink_to(target)
    assert _outcomes(root) == {
        ".gitignore": "a link to sql/a.sql",
        "gone.sql": "a broken link",
        "out": "a link out of the scanned folder",
        "out.sql": "a link out of the scanned folder",
        "self": "a broken link",
        "sql/a.sql": LISTED,
        "sql/up": "a link to .",
        "twin.sql": "a link to sql/a.sql",
    }


def test_pipes_sockets_and_devices_are_never_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    os.mkfifo("pipe.sql")
    os.mkfifo(".gitignore")
    with socket.socket(socket.AF_UNIX) as server:
        server.bind("socket.sql")
    assert _outcomes(tmp_path) == dict.fromkeys(["pipe.sql", ".gitignore", "socket.sql"], "not a regular file")
    for location in b"pipe.sql", os.devnull.encode():
        with pytest.raises(OSError, match="Not a regular file"), open_regular(location):
            pass


def test_a_fingerprint_is_trusted_only_once_the_file_has_rested():
    second = 10**9
    status = SimpleNamespace(st_size=1, st_mtime_ns=5 * second + 1, st_ctime_ns=5 * second + 1, st_ino=7)
    assert fingerprint(status, 5 * second + 2) != fingerprint(status, 6 * second) == fingerprint(status, 9 * second)
    coarse = SimpleNamespace(**vars(status) | {"st_mtime_ns": 5 * second})
    assert fingerprint(coarse, 6 * second) != fingerprint(coarse, 8 * second) == fingerprint(coarse, 9 * second)
    changed = [SimpleNamespace(**vars(status) | {field: 2}) for field in vars(status)]
    assert len({fingerprint(state, 9 * second) for state in [status, *changed]}) == 5
