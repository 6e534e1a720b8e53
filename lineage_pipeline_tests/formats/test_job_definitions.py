"""Files that define jobs: a rescan follows each file that lends them a value, and no damage makes a reader fail."""

import random
from pathlib import Path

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
from lineage_pipeline.sdk.testing import load_cases
from lineage_pipeline.stages.driver.folder import FolderReader
from lineage_pipeline.stages.driver.project import Project
from lineage_pipeline_tests.trees import write_tree

DATA = Path(__file__).parents[1] / "cases" / "data"
CASES = [case for topic in ("terraform", "deployment") for case in load_cases(DATA / f"{topic}.yaml")]

SCRIPT = "import os\nspark.table(os.environ['TABLE']).count()"
MODULE = """
variable "table" { default = "raw.default" }
resource "aws_lambda_function" "load" {
  handler = "load.handler"
  runtime = "python3.12"
  environment { variables = { TABLE = var.table } }
}
"""
CALL = 'variable "table" { default = "raw.root" }\nmodule "a" {\n source = "./job"\n table = var.table\n}'
PIPELINE = "resources:\n  pipelines:\n    p: {catalog: c, schema: '${var.area}', libraries: [glob: {include: src/**}]}"
POD = "kind: Job\nspec: {template: {spec: {containers: [{image: loader, envFrom: [configMapRef: {name: names}]}]}}}"

# Each step is the files that are written, and all that is read afterwards.
HISTORIES = {
    "terraform": [
        ({"load.py": SCRIPT.replace("\n", "\ndef handler(event, context): "), "job/main.tf": MODULE}, {"raw.default"}),
        ({"main.tf": CALL}, {"raw.root"}),
        ({"env/prod.tfvars": 'table = "raw.prod"'}, {"raw.prod"}),
        ({"job/main.tf": MODULE.replace("var.table", '"${var.table}_2"')}, {"raw.prod_2"}),
        ({"main.tf": "", "env/prod.tfvars": ""}, {"raw.default_2"}),
    ],
    "bundle": [
        (
            {
                "databricks.yml": "include: [p.yml]\nvariables: {area: {default: one}}",
                "p.yml": PIPELINE,
                "src/a.py": "import dlt\n@dlt.table\ndef b(): return dlt.read('a')",
            },
            {"c.one.a"},
        ),
        ({"databricks.yml": "include: [p.yml]\nvariables: {area: {default: two}}"}, {"c.two.a"}),
        ({"src/b.sql": "CREATE MATERIALIZED VIEW d AS SELECT k FROM LIVE.b"}, {"c.two.a", "c.two.b"}),
    ],
    "image": [
        ({"loader/load.py": SCRIPT, "loader/Dockerfile": "ENV TABLE=raw.image\nCMD python load.py"}, {"raw.image"}),
        ({"job.yaml": POD}, {"raw.image"}),
        ({"names.yaml": "kind: ConfigMap\nmetadata: {name: names}\ndata: {TABLE: raw.pod}"}, {"raw.pod"}),
        ({"loader/other.py": "spark.table('raw.other').count()", "job.yaml": ""}, {"raw.image", "raw.other"}),
    ],
    "make": [
        ({"load.py": SCRIPT, "Makefile": "-include a.mk\nexport TABLE ?= raw.own\nx:\n\tpython load.py"}, {"raw.own"}),
        ({"a.mk": "TABLE = raw.included"}, {"raw.included"}),
    ],
}


def _project(root):
    resources = StageResources(MemoryQueue(), MemoryCache(), InlinePool(), SilentProgress(), Limits.from_environment())
    return Project(FolderReader(Folder(root)), resources)


@pytest.mark.parametrize("history", HISTORIES)
def test_a_rescan_follows_the_edit_and_equals_a_cold_scan(history, tmp_path):
    project = _project(tmp_path)
    for files, reads in HISTORIES[history]:
        write_tree(tmp_path, files)
        warm, cold = project.refresh(list(files)).generation.whole, _project(tmp_path).refresh().generation.whole
        assert warm == cold, files
        assert {edge.node.name for edge in warm.graph.edges if edge.kind is EdgeKind.READS} == reads, files


def _damaged(text, chance):
    at = chance.randrange(len(text) + 1)
    new = chance.choice(["", "", "\n", '"', "{", "}", "[", "${", "$(", "{{", ":", "=", "é", " null ", " [] ", " 1 "])
    return text[:at] + new + text[at + chance.choice([0, 1, 4, 12]) :]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_damage_gives_gaps_and_no_failure(case, tmp_path):
    chance, project = random.Random(case.id), _project(tmp_path)
    for _ in range(3):
        files = {path: text if path.endswith(".py") else _damaged(text, chance) for path, text in case.files.items()}
        write_tree(tmp_path, files)
        gaps = project.refresh(list(files)).generation.whole.graph.gaps
        assert [gap.reason for gap in gaps if gap.code is GapCode.WORKER_FAILED] == [], files


def test_values_that_grow_without_bound_are_cut_short(tmp_path):
    doubling = "\n".join(f"a{at + 1} = [local.a{at}, local.a{at}]" for at in range(60))
    job = 'resource "aws_glue_job" "j" { default_arguments = local.a60 }'
    recipe = "\n".join(f"A{at + 1} = $(A{at}) $(A{at})" for at in range(28))
    write_tree(
        tmp_path, {"main.tf": f"locals {{\na0 = 1\n{doubling}\n}}\n{job}", "Makefile": f"{recipe}\nx:\n\t$(A28)"}
    )
    gaps = _project(tmp_path).refresh().generation.whole.graph.gaps
    assert {(gap.file, gap.code) for gap in gaps} == {
        ("main.tf", GapCode.EVALUATION_LIMIT),
        ("Makefile", GapCode.EVALUATION_LIMIT),
    }
