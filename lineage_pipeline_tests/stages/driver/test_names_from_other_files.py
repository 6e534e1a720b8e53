"""Names that one file takes from another follow each edit of it, as a cold scan would have them."""

import pytest

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.stages.driver.folder import FolderReader
from lineage_pipeline.stages.driver.project import Project
from lineage_pipeline_tests.trees import write_tree

LISTING = "{{ dbt_utils.union_relations(dbt_utils.get_relations_by_pattern('raw', 'day_%')) }}"

# Each step is the files that are written, and all that is read afterwards.
HISTORIES = {
    "listing": [
        ({"dbt/dbt_project.yml": "name: p", "dbt/models/days.sql": LISTING, "ddl.sql": ""}, set()),
        ({"ddl.sql": "create table raw.day_1 (a int);"}, {"raw.day_1"}),
        ({"more.sql": "create table raw.day_2 (b int);"}, {"raw.day_1", "raw.day_2"}),
        ({"ddl.sql": "create table raw.week_1 (a int);"}, {"raw.day_2"}),
        ({"more.sql": "create table raw.day_3 as select * from days;"}, {"raw.day_3", "public.days"}),
        ({"more.sql": "select 1;"}, set()),
    ],
    "paths": [
        (
            {
                "dbt/dbt_project.yml": "name: p",
                "dbt/models/a.sql": "select k from {{ raw() }}",
                "common/raw.sql": "{% macro raw() %}raw.first{% endmacro %}",
            },
            set(),
        ),
        ({"dbt/dbt_project.yml": "name: p\nmacro-paths: [../common]"}, {"raw.first"}),
        ({"common/raw.sql": "{% macro raw() %}raw.second{% endmacro %}"}, {"raw.second"}),
        ({"dbt/dbt_project.yml": "name: p"}, set()),
    ],
}


def _project(root):
    resources = StageResources(MemoryQueue(), MemoryCache(), InlinePool(), SilentProgress(), Limits.from_environment())
    return Project(FolderReader(Folder(root, dialect="postgres")), resources)


@pytest.mark.parametrize("history", HISTORIES)
def test_a_rescan_follows_the_edit_and_equals_a_cold_scan(history, tmp_path):
    project = _project(tmp_path)
    for files, reads in HISTORIES[history]:
        write_tree(tmp_path, files)
        warm, cold = project.refresh(list(files)), _project(tmp_path).refresh()
        assert (warm.generation.whole, warm.notices) == (cold.generation.whole, cold.notices), files
        edges = warm.generation.whole.graph.edges
        assert {edge.node.name for edge in edges if edge.kind is EdgeKind.READS} == reads, files
