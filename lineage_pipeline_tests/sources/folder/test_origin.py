import subprocess
import sys

import pytest

import lineage_pipeline
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.sources.folder.origin import public_url
from lineage_pipeline_tests.trees import commit_tree, git, write_tree

FILES = {"etl/daily/a.sql": "SELECT 1", "README.md": "x", ".gitignore": "scratch/\n*.tmp.sql"}
REMOTE = "https://bot:hunter2@example.com/data/models.git"
URL = "https://example.com/data/models.git"


def _source(root):
    [source] = lineage_pipeline.analyze(root).graph.sources
    return source


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        (REMOTE, URL),
        ("https://bot:hun/t@er2@example.com/data/models.git", URL),
        (f"{URL}?token=hunter2", URL),
        ("git@example.com:data/models.git", "ssh://example.com/data/models.git"),
        ("ssh://git@example.com:2222/data/models", "ssh://example.com:2222/data/models"),
        ("/srv/git/models.git", None),
        ("file:///srv/git/models.git", None),
        ("C:\\git\\models", None),
    ],
)
def test_a_remote_loses_its_credentials(remote, url):
    assert public_url(remote) == url


def test_a_source_is_named_after_its_remote(tmp_path):
    commit = commit_tree(tmp_path, FILES, REMOTE)
    git(tmp_path, "remote", "add", "fork", "https://example.com/me/fork.git")
    assert _source(tmp_path) == Source("models", URL, commit)
    assert _source(tmp_path / "etl" / "daily") == Source("models/etl/daily", URL, commit, "etl/daily")


def test_a_local_remote_gives_a_name_and_no_url(tmp_path):
    commit = commit_tree(tmp_path, FILES, "/srv/git/models.git/")
    assert _source(tmp_path) == Source("models", None, commit)


def test_else_it_is_named_after_its_folder(tmp_path):
    assert _source(write_tree(tmp_path / "plain", FILES)) == Source("plain")
    git(write_tree(tmp_path / "new", FILES), "init")
    assert _source(tmp_path / "new") == Source("new")
    assert _source(write_tree(tmp_path / "broken", {".git": "gitdir: nowhere"})) == Source("broken")
    assert _source(write_tree(tmp_path / "odd", {".git/HEAD": "", ".git/config": "[["})) == Source("odd")


def test_a_folder_that_the_repository_ignores_is_no_part_of_it(tmp_path):
    commit_tree(tmp_path, FILES, REMOTE)
    graph = lineage_pipeline.analyze(write_tree(tmp_path / "scratch" / "mine", {"b.tmp.sql": "SELECT 1"})).graph
    assert (graph.sources, [file.status for file in graph.files]) == ((Source("mine"),), ["read"])


@pytest.mark.parametrize(
    ("change", "cited"),
    [("etl/daily/a.sql", False), ("etl/new.sql", False), ("etl/notes.md", True), ("etl/ignored.tmp.sql", True)],
)
def test_the_commit_is_cited_only_if_it_holds_what_was_read(tmp_path, change, cited):
    commit = commit_tree(tmp_path, FILES, REMOTE)
    write_tree(tmp_path, {change: "SELECT 2"})
    assert _source(tmp_path / "etl").commit == (commit if cited else None)


def test_programs_that_the_repository_names_are_not_run(tmp_path):
    root, trace = tmp_path / "root", tmp_path / "ran"
    commit = commit_tree(root, FILES | {".gitattributes": "*.sql filter=mark diff=mark"}, REMOTE)
    for setting in "core.fsmonitor", "core.pager", "filter.mark.clean", "diff.mark.textconv":
        git(root, "config", setting, f"touch {trace}")
    (root / "etl/daily/a.sql").touch()
    assert (_source(root).commit, trace.exists()) == (commit, False)


def test_without_git_the_name_stays_and_the_commit_goes(tmp_path):
    commit_tree(tmp_path, FILES, REMOTE)
    program = "import sys, lineage_pipeline; print(*lineage_pipeline.analyze(sys.argv[1]).graph.sources)"
    printed = subprocess.check_output([sys.executable, "-c", program, tmp_path], env={"PATH": ""}, text=True)
    assert printed.strip() == str(Source("models", URL))
