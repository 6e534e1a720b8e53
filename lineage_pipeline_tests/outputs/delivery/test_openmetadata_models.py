"""The models that OpenMetadata generates from its server's JSON schemas, as a check of our events."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lineage_pipeline.core.model.edges import ROW_ROLES

ROOT = Path(__file__).parents[3]
PACKAGE = ROOT / ".venv" / "openmetadata" / "metadata"
# The package's own `__init__` imports its profiler, and with that some hundred dependencies.
READ_EVENTS = """
import json, sys, types
package = sys.modules["metadata"] = types.ModuleType("metadata")
package.__path__ = [sys.argv[1]]
from metadata.generated.schema.api.lineage.openlineage.openLineageRunEvent import OpenLineageRunEvent
for line in open(sys.argv[2], encoding="utf-8"):
    [output] = OpenLineageRunEvent.model_validate_json(line).outputs
    lineage = output.outputFacets.columnLineage
    assert lineage == output.facets.columnLineage
    for column, sources in lineage.fields.items() if lineage else ():
        for source in sources.inputFields:
            print(json.dumps([source.name, source.field, output.name, column]))
"""


def test_its_models_read_every_column_edge_between_the_example_estates_tables(estate):
    if not PACKAGE.exists():
        pytest.skip("needs OpenMetadata's models: run `make .venv/openmetadata/installed`")
    left_out = shutil.ignore_patterns("lineage-out", ".lineage")
    shutil.copytree(ROOT / "examples", estate.folder, dirs_exist_ok=True, ignore=left_out)
    sink = "deliver: {catalog: {type: file, path: sent.ndjson, profile: openmetadata}}\n"
    estate.sweep(sink + (estate.folder / "lineage.yaml").read_text())
    read = subprocess.check_output(
        [sys.executable, "-c", READ_EVENTS, PACKAGE, estate.folder / "sent.ndjson"], text=True
    )
    assert {tuple(json.loads(line)) for line in read.splitlines()} == {
        (edge.src.name, edge.src_column, edge.dst.name, edge.dst_column)
        for edge in estate.graph.column_edges
        if edge.src and edge.dst and edge.dst_column and edge.role not in ROW_ROLES
        if edge.src.namespace.startswith("postgres") and edge.dst.namespace.startswith("postgres")
    }
