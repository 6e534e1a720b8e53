"""The tutorial, the guides and the reference pages do what they show.

A `console` block is a shell session, in which `...` stands for any text. A block whose first line is a comment with a
path is a file.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lineage_pipeline_tests.servers import run_sql
from lineage_pipeline_tests.trees import commit_tree

ROOT = Path(__file__).parents[1]
END = "=== exit code "
REFERENCE_PAGES = [
    *("queries.md", "upkeep.md", "references.md", "rename.md", "outputs.md", "discovery.md"),
    *("changes.md", "redaction.md", "cli.md", "dagster.md"),
]
PAGES_WITH_OWN_FILES = [
    *("sql.md", "dialects.md", "nested-fields.md", "shared-rows.md", "dbt.md", "dataform.md", "sqlmesh.md", "bi.md"),
    *("code.md", "parameters.md", "job-definitions.md", "legacy.md", "identity.md", "configuration.md"),
]


def steps_of(page):
    """Each command, with the lines that it is shown to print."""
    for language, block in re.findall(r"(?s)```(\w*)\n(.*?)```", page):
        if language == "console":
            for step in re.split(r"(?m)^\$ ", block)[1:]:
                command, *printed = step.splitlines()
                yield command, printed
        elif path := re.match(r"(?:--|#|//\*?|\*>) (\S+/\S+)\n", block):
            yield f"mkdir -p {Path(path[1]).parent} && printf %s {shlex.quote(block)} > {path[1]}", []


def is_shown_in(output, lines):
    """The lines come in this order, each whole but for its dots."""
    remaining = iter(output.splitlines())
    patterns = (".*".join(map(re.escape, line.split("..."))) for line in lines if line != "...")
    return all(any(re.fullmatch(pattern, printed.rstrip()) for printed in remaining) for pattern in patterns)


def check_session(pages, folder, environment):
    """Runs the pages' commands in one shell, and compares what they print."""
    steps = [step for page in pages for step in steps_of(page)]
    script = "".join(f'{command}\ncode=$?; echo "{END}$code"; (exit $code)\n' for command, _ in steps)
    session = subprocess.run(
        ["bash", "-c", f'lineage() {{ "{sys.executable}" -m lineage_pipeline "$@"; }}\n{script}'],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    results = re.findall(rf"(?s)(.*?){END}(\d+)\n", session.stdout)
    following = [command for command, _ in steps[1:]]
    for (command, shown), (output, code), next_command in zip(steps, results, [*following, ""], strict=True):
        assert code == "0" or next_command == "echo $?", f"{command}\n{output}"
        assert is_shown_in(output, shown), f"{command}\n{output}"


def read_page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("lineage-out", "state"))
    commit_tree(tmp_path, {".gitignore": (ROOT / ".gitignore").read_text()})
    return tmp_path


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["tutorial.md", *(f"guides/{path.name}" for path in sorted(ROOT.glob("docs/guides/*")))]
)
def test_a_page_does_what_it_shows(page, clone, postgres):
    run_sql(warehouse := postgres.new_database(), "CREATE TABLE campaigns (id int)")
    check_session([read_page(page)], clone, {"WAREHOUSE_URL": warehouse})


@pytest.mark.slow
def test_the_reference_pages_do_what_they_show(clone):
    """They all start from the example estate, so they share one sweep of it."""
    sweep = "```console\n$ lineage sweep\n```"
    check_session([sweep, *map(read_page, REFERENCE_PAGES)], clone / "examples", {})


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES_WITH_OWN_FILES)
def test_an_example_gives_the_lineage_that_it_shows(page, clone):
    check_session([read_page(page)], clone, {})
