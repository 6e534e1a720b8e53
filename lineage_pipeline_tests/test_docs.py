"""The manual's commands run, its settings are accepted, and its links lead somewhere."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from lineage_pipeline import analyze
from lineage_pipeline.core.config.workspace import read_workspace
from lineage_pipeline.stages.inventory.settings import vocabulary
from lineage_pipeline_tests.trees import commit_tree, write_tree

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8")
    for path in (
        ROOT / "README.md",
        ROOT / "CONTRIBUTING.md",
        ROOT / "examples/README.md",
        *sorted(ROOT.glob("docs/**/*.md")),
    )
}


def commands(page):
    return [
        shlex.split(line, comments=True)
        for line in re.findall(r"(?m)^(?:\.venv/bin/)?lineage ([a-z].*)", PAGES[ROOT / page])
    ]


@pytest.mark.slow
def test_the_readme_and_that_of_the_examples(lineage, tmp_path):
    write_tree(tmp_path / "path/to/repository", {"a.sql": "CREATE VIEW big AS SELECT amount FROM orders"})
    assert [lineage(*command).code for command in commands("README.md")] == [0, 0]
    shutil.copytree(
        ROOT / "examples", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("lineage-out", "state")
    )
    asked = [shlex.split(command) for command in re.findall(r"`lineage ([^`]+)`", PAGES[ROOT / "examples/README.md"])]
    assert [(command, lineage(*command).code) for command in asked] == [(command, 0) for command in asked]


def test_the_first_steps_of_a_workspace(lineage, tmp_path, monkeypatch, postgres):
    """`lineage ui` does not end, and has a test of its own."""
    commit_tree(tmp_path / "models.git", {"a.sql": "CREATE VIEW a AS SELECT x FROM t"})
    write_tree(tmp_path, {"etl/b.sql": "DELETE FROM t", "workspace/.keep": ""})
    monkeypatch.chdir(tmp_path / "workspace")
    monkeypatch.setenv("WAREHOUSE_URL", postgres.new_database())
    steps = [
        [word.replace("https://example.com/data", str(tmp_path)) for word in command]
        for command in commands("docs/sweeps.md")
    ]
    assert [lineage(*command).code for command in steps if command != ["ui"]] == [0, 0, 0, 0]


@pytest.mark.parametrize(
    "settings",
    [
        block
        for text in PAGES.values()
        for block in re.findall(r"(?s)```yaml\n(.*?)```", text)
        # A dbt project's YAML has `sources` too. Such a block starts with the name of its `.yml` file.
        if re.search(r"(?m)^(sources|deliver|model):", block) and not re.match(r"# \S+\.yml\n", block)
    ],
)
def test_settings_are_accepted(settings, tmp_path):
    workspace = read_workspace(tmp_path / "lineage.yaml", vocabulary(), settings.encode())
    assert workspace.sources or workspace.sinks or workspace.model


def test_links():
    def anchors(path):
        return {
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", PAGES.get(path, ""))
        }

    links = [
        (page, *found) for page, text in PAGES.items() for found in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text)
    ]
    targets = [((page.parent / file).resolve() if file else page, anchor) for page, file, anchor in links]
    assert [
        (path.name, anchor) for path, anchor in targets if not path.exists() or (anchor and anchor not in anchors(path))
    ] == []
    assert {path for path in PAGES if ROOT / "docs" in path.parents} <= {
        ROOT / file for page, file, _ in links if page == ROOT / "README.md"
    }


def test_the_query_that_the_architecture_follows(tmp_path):
    page = PAGES[ROOT / "docs/architecture.md"]
    files = {text.split()[1]: text for text in re.findall(r"(?s)```sql\n(.*?)```", page)}
    lineage = analyze(write_tree(tmp_path / "shop", files), "postgres")
    facet = lineage.events()[-1]["outputs"][0]["facets"]["columnLineage"]
    assert json.loads(re.search(r"(?s)```json\n(.*?)```", page)[1]) == {
        key: facet[key] for key in ("fields", "dataset")
    }
    cited = [edge.evidence for edge in (*lineage.graph.edges, *lineage.graph.column_edges)]
    assert {f"{at.line}:{at.position}" for at in cited} == set(re.findall(r"(?m) (\d+:\d+)$", page))
    lines = files["spend.sql"].split("\n")
    quoted = {(lines[at.line - 1][at.position - 1 : at.end_position - 1], str(at.line)) for at in cited}
    assert quoted == set(re.findall(r"\| `([^`]+)`, line (\d) \|", page))
