"""A script that callers bind follows each edit of either side, and is read no more often than needed."""

import pytest

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.formats.code import python
from lineage_pipeline.sdk.files import binding
from lineage_pipeline.stages.driver.folder import FolderReader
from lineage_pipeline.stages.driver.project import Project
from lineage_pipeline_tests.trees import write_tree

SCRIPT = """
import os, psycopg2
def main():
    table = os.getenv('TABLE', 'mart.usual')
    psycopg2.connect("").cursor().execute(f"delete from {table} where d = '{os.getenv('DAY')}'")
if __name__ == "__main__":
    main()
"""
DAG = """
from airflow import DAG
from airflow.operators.bash import BashOperator
with DAG("d"):
    for name in {names}:
        BashOperator(task_id=name, bash_command="python load.py", env={environment})
"""

# Each step is the files that are written, and which job writes which table afterwards.
EDITS = [
    ({"load.py": SCRIPT}, {"load.py mart.usual"}),
    ({"a.sh": "TABLE=mart.a python load.py"}, {"a.sh mart.a"}),
    ({"b.sh": "python load.py"}, {"a.sh mart.a", "load.py mart.usual"}),
    ({"crontab": "0 1 * * * TABLE=mart.b ./b.sh"}, {"a.sh mart.a", "crontab#b mart.b"}),
    ({"load.py": SCRIPT.replace("} where", "}_old where")}, {"a.sh mart.a_old", "crontab#b mart.b_old"}),
    ({"crontab": "", "b.sh": "", "a.sh": "TABLE=mart.c load"}, {"load.py mart.usual_old"}),
    ({"pyproject.toml": '[project.scripts]\nload = "load:main"'}, {"a.sh mart.c_old"}),
    ({"pyproject.toml": "[project]"}, {"load.py mart.usual_old"}),
]


def _project(root):
    resources = StageResources(MemoryQueue(), MemoryCache(), InlinePool(), SilentProgress(), Limits.from_environment())
    return Project(FolderReader(Folder(root, dialect="postgres")), resources)


def _writes(graph):
    return {f"{edge.job.name} {edge.node.name}" for edge in graph.edges if edge.kind is EdgeKind.WRITES}


def test_a_rescan_follows_each_edit_and_equals_a_cold_scan(tmp_path):
    project = _project(tmp_path)
    for files, writes in EDITS:
        write_tree(tmp_path, files)
        warm = project.refresh(list(files)).generation.whole
        assert warm == _project(tmp_path).refresh().generation.whole, files
        assert _writes(warm.graph) == writes, files


@pytest.mark.parametrize(
    ("environment", "readings"),
    [('{"TASK": name}', 1), ('{"TASK": name, "TABLE": "mart.a"}', 1), ('{"TABLE": "mart." + name}', 20)],
)
def test_a_script_is_read_again_only_for_values_that_it_uses(environment, readings, tmp_path, monkeypatch):
    for_callers, follow = [], python.follow

    def counted(recorder):
        for_callers.extend(filter(None, [recorder.received]))
        follow(recorder)

    monkeypatch.setattr(python, "follow", counted)
    names = [f"t{number}" for number in range(20)]
    write_tree(tmp_path, {"load.py": SCRIPT, "dag.py": DAG.format(names=names, environment=environment)})
    graph = _project(tmp_path).refresh().generation.whole.graph
    assert len(for_callers) == readings
    assert len(_writes(graph)) == (20 if "TABLE" in environment else 1)


def test_runs_beyond_the_limit_are_gaps_and_leave_the_script_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(binding, "_MOST_WORK", 1)
    dag = DAG.format(names=["a", "b"], environment='{"TABLE": "mart." + name}')
    graph = _project(write_tree(tmp_path, {"load.py": SCRIPT, "dag.py": dag})).refresh().generation.whole.graph
    assert _writes(graph) == {"dag.py#d.a mart.a", "load.py mart.usual"}
    assert [(gap.code, gap.job.name) for gap in graph.gaps] == [(GapCode.EVALUATION_LIMIT, "dag.py#d.b")]
