"""Ignore lines, submodules and links: what they hide is read, or is a gap."""

import json
import shutil

import pytest

import lineage_pipeline
from lineage_pipeline_tests.trees import commit_tree, git, write_tree


def view(name):
    return f"CREATE VIEW {name} AS SELECT id FROM orders"


def scan(root):
    """The names of what is written, and each gap's file and code."""
    graph = lineage_pipeline.analyze(root, "postgres").graph
    written = {edge.node.name.rpartition(".")[2] for edge in graph.edges if edge.kind == "writes"}
    return written, {gap.file: gap.code for gap in graph.gaps}


def commit_all(root, *forced):
    git(root, "add", "--force", ".", *forced)
    git(root, "commit", "--message=More")


@pytest.fixture
def checkout(tmp_path):
    """Git tracks three files that its .gitignore matches, and not their neighbours."""
    root = tmp_path / "repository"
    commit_tree(root, {".gitignore": "downloads/\n*.gen.sql\n", "etl/a.sql": view("a")})
    tracked = {"etl/downloads/deep/b.sql": view("b"), "etl/c.gen.sql": view("c"), "downloads/d.sql": view("d")}
    commit_all(write_tree(root, tracked))
    return write_tree(root, {"etl/downloads/scratch.sql": view("scratch"), "etl/draft.gen.sql": view("draft")})


@pytest.fixture
def with_submodule(tmp_path):
    commit_tree(tmp_path / "shared", {"b.gen.sql": view("b")})
    commit_tree(root := tmp_path / "repository", {".gitignore": "*.gen.sql", "etl/a.sql": view("a")})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "shared", "etl/shared code")
    git(root, "commit", "--message=Add a submodule")
    return root


def test_what_git_tracks_is_read_though_it_is_ignored(checkout):
    assert scan(checkout) == (set("abcd"), {})
    assert scan(checkout / "etl") == (set("abc"), {})
    git(checkout, "add", "--force", "etl/draft.gen.sql")
    assert scan(checkout) == ({*"abcd", "draft"}, {})
    (checkout / ".git/index").unlink()
    assert scan(checkout) == (set("abcd"), {})


def test_each_checkout_in_a_folder_answers_for_itself(checkout):
    assert scan(checkout.parent) == (set("abcd"), {})


def test_no_program_that_the_repository_names_is_run(checkout, tmp_path):
    program = write_tree(tmp_path / "hooks", {"post-index-change": f"#!/bin/sh\ntouch {tmp_path}/ran\n"})
    (hook := program / "post-index-change").chmod(0o755)
    for name, value in {"core.fsmonitor": hook, "core.hooksPath": program, "filter.all.clean": hook}.items():
        git(checkout, "config", name, value)
    write_tree(checkout, {".gitattributes": "* filter=all"})
    assert (scan(checkout), (tmp_path / "ran").exists()) == ((set("abcd"), {}), False)


def test_an_earlier_commit_has_its_ignored_files_and_submodules_too(checkout, lineage, tmp_path):
    commit_tree(tmp_path / "shared", {"e.sql": view("e")})
    git(checkout, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "shared", "shared")
    git(checkout, "commit", "--message=Add a submodule")
    write_tree(checkout, {"etl/f.sql": view("f")})
    assert lineage("analyze", checkout, "--since", "HEAD", "--output-dir", "out").code == 0
    changes = (tmp_path / "out/changes.json").read_text()
    assert [name for name in "abcdef" if f'{name}.sql"' in changes] == ["f"], json.loads(changes)


def test_in_an_export_ignored_code_is_a_gap_and_other_things_are_skipped(checkout):
    shutil.rmtree(checkout / ".git")
    leftovers = {"build/lib/a.sql": view("a"), "build/run.log": "x", "build/rows.csv": "a", "build/env/pyvenv.cfg": ""}
    write_tree(checkout, leftovers | {"build/env/bin/tool.py": "x", ".gitignore": "downloads/\n*.gen.sql\nbuild/"})
    hidden = ["downloads/", "etl/downloads/", "etl/c.gen.sql", "etl/draft.gen.sql"]
    assert scan(checkout) == ({"a"}, dict.fromkeys(hidden, "file_ignored"))
    write_tree(checkout, {".lineage/config.yaml": "rules: [{files: [downloads/, '*.gen.sql'], format: skip}]"})
    assert scan(checkout) == ({"a"}, {})


@pytest.mark.parametrize("is_checkout", [True, False])
def test_what_dbt_builds_is_read_whatever_git_says(tmp_path, is_checkout):
    files = {
        ".gitignore": "downloads/\nsql/\n*.csv\nlib/\ntarget/\nprofiles.yml\n",
        "dbt/dbt_project.yml": "name: shop\nmodel-paths: [models, sql/marts]",
        "dbt/models/downloads/a.sql": "select {{ key() }} as id from {{ ref('rates') }}",
        "dbt/sql/marts/b.sql": "select id from {{ ref('a') }}",
        "dbt/macros/lib/key.sql": "{% macro key() %}code{% endmacro %}",
        "dbt/seeds/rates.csv": "code\n",
        "dbt/target/compiled/c.sql": view("compiled"),
    }
    write_tree(tmp_path, files)
    if is_checkout:
        git(tmp_path, "init")
    assert scan(tmp_path) == ({"a", "b", "rates"}, {})


def test_a_submodule_is_read_or_is_a_gap(with_submodule):
    root, gap = with_submodule, "submodule_not_read"
    assert scan(root) == ({"a", "b"}, {})
    git(root, "submodule", "deinit", "--all")
    assert scan(root) == ({"a"}, {"etl/shared code/": gap})
    assert scan(root / "etl") == ({"a"}, {"shared code/": gap})
    shutil.rmtree(root / ".git")
    assert scan(root) == ({"a"}, {"etl/shared code/": gap})
    (root / "etl/shared code").rmdir()
    assert scan(root) == ({"a"}, {"etl/shared code/": gap})


def test_a_submodule_that_was_removed_is_no_gap(with_submodule):
    git(with_submodule, "rm", "--cached", "etl/shared code")
    shutil.rmtree(with_submodule / "etl/shared code")
    assert scan(with_submodule) == ({"a"}, {})


def test_a_rule_has_a_file_of_a_test_suite_read(tmp_path):
    files = {"tests/test_all.py": "import pytest", "tests/a.sql": view("a"), "tests/b.sql": view("b")}
    write_tree(tmp_path, files | {".lineage/config.yaml": "rules: [{files: tests/a.sql, format: sql}]"})
    assert scan(tmp_path) == ({"a"}, {})


LINKS = {
    "common": "../outside",
    "load.sql": "../outside/load.sql",
    "absent.py": "/not/on/this/machine.py",
    "old.sql": "etl/old.sql.bak",
    "vendored.sql": "node_modules/x/b.sql",
    "LICENSE": "../outside/LICENSE",
    ".env": "../outside/.env",
    "twin.sql": "etl/a.sql",
}
HIDING = dict.fromkeys(["common", "load.sql", "absent.py", "old.sql", "vendored.sql"], "link_not_followed")


def add_links(root):
    files = {"../outside/load.sql": view("outside"), "etl/old.sql.bak": view("old"), "node_modules/x/b.sql": "x"}
    write_tree(root, files)
    for name, target in LINKS.items():
        (root / name).symlink_to(target)


def test_a_link_that_could_hide_lineage_is_a_gap(tmp_path):
    add_links(root := write_tree(tmp_path / "root", {"etl/a.sql": view("a")}))
    assert scan(root) == ({"a"}, HIDING)


@pytest.mark.slow
def test_a_git_source_has_the_same_gaps(with_submodule, lineage, tmp_path):
    add_links(with_submodule)
    commit_all(with_submodule)
    write_tree(tmp_path, {"lineage.yaml": f"sources:\n  models: {{type: git, url: '{with_submodule}'}}"})
    assert lineage("sweep", "models").code == 0
    gaps = map(json.loads, (tmp_path / "lineage-out/errors.jsonl").read_text().splitlines())
    assert {gap["file"]: gap["code"] for gap in gaps} == HIDING | {"etl/shared code/": "submodule_not_read"}
