"""After any edit, a rescan writes the bytes of a cold scan, and reworks only what the edit can reach."""

import json
import shutil
from random import Random

import pytest

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.config.sources import Folder
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.cache import MemoryCache
from lineage_pipeline.core.state.queue import MemoryQueue
from lineage_pipeline.core.state.sqlite import SqliteDatabase
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.graph.generations import generation_of
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.stages.driver.publish import publish
from lineage_pipeline.stages.driver.scan import read_folder, scan_folder
from lineage_pipeline.stages.redact.scrubbing import redact_graph
from lineage_pipeline.stages.resolve import resolve_graph
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.stages.random_estate import FAMILIES, RandomEstate
from lineage_pipeline_tests.trees import write_tree

EDITS_PER_SEED = 12


class RecordingPool(InlinePool):
    def __init__(self):
        super().__init__()
        self.linked = set()

    def run(self, task, requests, answer=None):
        requests = list(requests)
        if task.__name__ == "link_unit":
            self.linked |= {json.loads(request)[0][2] for request in requests}
        return super().run(task, requests, answer)


def _resources(queue, cache, pool):
    return StageResources(queue, cache, pool, SilentProgress(), Limits.from_environment())


def _cold():
    return _resources(MemoryQueue(), MemoryCache(), InlinePool())


def _scan(root, resources, output):
    scan = scan_folder(Folder(root, name="estate", dialect="postgres"), resources)
    shutil.rmtree(output, ignore_errors=True)
    publish(generation_of(scan.redacted), scan.run, output, OutputOptions(vendor=False), SilentProgress())
    return scan.run, {path.name: path.read_bytes() for path in output.iterdir() if path.name != "manifest.json"}


def _joined(roots, resources):
    """The graph of several sources."""
    sources = [read_folder(Folder(root, name=root.name, dialect="postgres"), resources).facts for root in roots]
    resolved = resolve_graph(sources, resources.cache, resources.pool, resources.progress, merge_by_basename=True)
    return redact_graph(resolved.graph)


@pytest.mark.parametrize("seed", seeds(36, EDITS_PER_SEED))
def test_a_rescan_equals_a_cold_scan_and_reworks_only_what_is_affected(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    estate = RandomEstate(seed)
    root = write_tree(tmp_path / "estate", estate.files)
    with SqliteDatabase(tmp_path / "store") as database:

        def rescan():
            pool = RecordingPool()
            resources = _resources(StoredQueue(database), StoredCache(database), pool)
            return *_scan(root, resources, tmp_path / "warm"), pool.linked

        assert {path.partition("/")[0] for path in rescan()[2]} == set(FAMILIES)
        for _ in range(EDITS_PER_SEED):
            edit = estate.edit()
            edit.apply(root)
            run, warm, linked = rescan()
            _, cold = _scan(root, _cold(), tmp_path / "cold")
            assert [name for name in cold if warm[name] != cold[name]] == [], edit
            if edit.family:
                if any("/dbt/" in path for path in edit.paths):  # Any dbt project may be a package of another.
                    linked = {path for path in linked if "/dbt/" not in path}
                assert {path.partition("/")[0] for path in linked} <= {edit.family}, edit
            if all("/migrations/" in path for path in edit.paths):  # No other file's reader looks at these.
                assert run.extracted.reworked <= len(edit.paths), edit
        run, _, linked = rescan()
        assert (run.extracted.reworked, linked) == (0, set())


@pytest.mark.parametrize("seed", seeds(24, EDITS_PER_SEED))
def test_a_rescan_of_sources_that_share_their_names_equals_a_cold_scan(seed, tmp_path):
    estates = {tmp_path / name: RandomEstate(f"{seed} {name}", size=10) for name in ("first", "second")}
    for root, estate in estates.items():
        write_tree(root, estate.files)
    warm, random = _cold(), Random(seed)
    _joined(estates, warm)
    for _ in range(EDITS_PER_SEED):
        root = random.choice(list(estates))
        edit = estates[root].edit()
        edit.apply(root)
        # Now and then, the other source is taken out for one scan.
        roots = [root] if random.random() < 0.15 else list(estates)
        assert _joined(roots, warm) == _joined(roots, _cold()), (root.name, edit)


def test_only_a_changed_schema_relinks_its_readers(tmp_path):
    files = {
        "orders.sql": "CREATE TABLE orders (id int);",
        "copy.sql": "CREATE VIEW copy AS SELECT * FROM orders;",
        "ids.sql": "CREATE VIEW ids AS SELECT id FROM copy;",
        "top.sql": "CREATE VIEW top AS SELECT * FROM ids;",
    }
    cache = MemoryCache()

    def relinked(changes):
        pool = RecordingPool()
        _scan(
            write_tree(tmp_path / "estate", files | changes), _resources(MemoryQueue(), cache, pool), tmp_path / "out"
        )
        return pool.linked

    assert relinked({}) == set(files)
    assert relinked({"orders.sql": "-- Orders.\nCREATE TABLE orders (id int);"}) == {"orders.sql"}
    assert relinked({"orders.sql": "CREATE TABLE orders (id int, total int);"}) == {"orders.sql", "copy.sql", "ids.sql"}
