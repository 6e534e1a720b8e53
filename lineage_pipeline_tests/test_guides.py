"""The tutorial and the guides do what they show.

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


def steps_of(page):
    """Each command, with the lines that it is shown to print."""
    for language, block in re.findall(r"(?s)```(\w*)\n(.*?)```", page):
        if language == "console":
            for step in re.split(r"(?m)^\$ ", block)[1:]:
                command, *printed = step.splitlines()
                yield command, printed
        elif path := re.match(r"(?:--|#) (\S+/\S+)\n", block):
            yield f"mkdir -p {Path(path[1]).parent} && printf %s {shlex.quote(block)} > {path[1]}", []


def is_shown_in(output, lines):
    """The lines come in this order, each whole but for its dots."""
    remaining = iter(output.splitlines())
    patterns = (".*".join(map(re.escape, line.split("..."))) for line in lines if line != "...")
    return all(any(re.fullmatch(pattern, printed.rstrip()) for printed in remaining) for pattern in patterns)


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["tutorial.md", *(f"guides/{path.name}" for path in sorted(ROOT.glob("docs/guides/*")))]
)
def test_a_page_does_what_it_shows(page, tmp_path, postgres):
    shutil.copytree(ROOT / "examples", tmp_path / "examples", ignore=shutil.ignore_patterns("lineage-out", "state"))
    commit_tree(tmp_path, {".gitignore": (ROOT / ".gitignore").read_text()})
    run_sql(warehouse := postgres.new_database(), "CREATE TABLE campaigns (id int)")
    steps = list(steps_of((ROOT / "docs" / page).read_text(encoding="utf-8")))
    script = "".join(f'{command}\ncode=$?; echo "{END}$code"; (exit $code)\n' for command, _ in steps)
    session = subprocess.run(
        ["bash", "-c", f'lineage() {{ "{sys.executable}" -m lineage_pipeline "$@"; }}\n{script}'],
        cwd=tmp_path,
        env=os.environ | {"WAREHOUSE_URL": warehouse},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    results = re.findall(rf"(?s)(.*?){END}(\d+)\n", session.stdout)
    following = [command for command, _ in steps[1:]]
    for (command, shown), (output, code), next_command in zip(steps, results, [*following, ""], strict=True):
        assert code == "0" or next_command == "echo $?", f"{command}\n{output}"
        assert is_shown_in(output, shown), f"{command}\n{output}"
