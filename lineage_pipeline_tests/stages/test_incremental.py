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
from lineage_pipeline.stages.driver.scan import scan_folder
from lineage_pipeline_tests.oracles.seeds import seeds
from lineage_pipeline_tests.trees import write_tree

EDITS_PER_SEED = 30
# Two families of names that never meet, so an edit in one must leave the other alone.
FAMILIES = ("north", "south")
FORMS = (
    "CREATE TABLE {a} ({x} int, {y} int, id int)",
    "CREATE TABLE {a} (LIKE {b})",
    "CREATE VIEW {a} AS SELECT * FROM {b}",
    "CREATE VIEW {a} AS SELECT {x}, {y} + 1 AS z FROM {b} JOIN {c} USING (id)",
    "CREATE TABLE {a} AS SELECT p.*, q.{x} AS more FROM {b} p, {c} q WHERE {y} > 0",
    "INSERT INTO {a} SELECT * FROM {b}",
    "ALTER TABLE {a} RENAME COLUMN {x} TO {y}",
    "ALTER TABLE {a} DROP COLUMN {x}",
    "DROP TABLE {a}",
    "CREATE FUNCTION {a}_f() RETURNS int LANGUAGE sql AS $$ SELECT max({x}) FROM {b} $$",
    "CREATE VIEW {a} AS SELECT {b}_f() AS {x}",
    "\\i {file}",
    "SELECT FROM WHERE (",
)


class Estate:
    """Files of random statements, with cycles, conflicts, includes and migrations among them."""

    def __init__(self, root, seed):
        self.root, self._random = root, Random(seed)
        self.files = {}
        for _ in range(12):
            self._write(self._path(self._random.choice(FAMILIES)))

    def edit(self):
        """Gives the family that it touched, and how many texts are new."""
        path = self._random.choice(sorted(self.files))
        family = path.partition("/")[0]
        action = self._random.choice(
            ["change", "change", "add", "rename", "delete"] if len(self.files) > 6 else ["add"]
        )
        if action in ("change", "add"):
            self._write(path if action == "change" else self._path(family))
            return family, 1
        text = self.files.pop(path)
        (self.root / path).unlink()
        if action == "rename":
            self._write(self._path(family), text)
        return family, 0

    def _path(self, family):
        number = self._random.randrange(8)
        return self._random.choice([f"{family}/part_{number}.sql", f"{family}/migrations/V{number}__step.sql"])

    def _write(self, path, text=None):
        statements = (self._statement(path.partition("/")[0]) for _ in range(self._random.randint(1, 3)))
        self.files[path] = text or "".join(statements)
        write_tree(self.root, {path: self.files[path]})

    def _statement(self, family):
        pick = self._random
        a, b, c = (f"{family}.t{number}" for number in pick.sample(range(5), 3))
        x, y = pick.sample("pqrs", 2)
        sql = pick.choice(FORMS).format(a=a, b=b, c=c, x=x, y=y, file=f"{family}/part_{pick.randrange(8)}.sql")
        return f"{sql}\n" if sql.startswith("\\") else f"{sql};\n"


class RecordingPool(InlinePool):
    def __init__(self):
        super().__init__()
        self.linked = set()

    def run(self, task, requests, answer=None):
        requests = list(requests)
        if task.__name__ == "link_unit":
            self.linked |= {json.loads(request)[0][2] for request in requests}
        return super().run(task, requests, answer)


def _scan(root, queue, cache, pool, output):
    resources = StageResources(queue, cache, pool, SilentProgress(), Limits.from_environment())
    scan = scan_folder(Folder(root, name="estate", dialect="postgres"), resources)
    shutil.rmtree(output, ignore_errors=True)
    publish(generation_of(scan.redacted), scan.run, output, OutputOptions(vendor=False), SilentProgress())
    return scan.run, {path.name: path.read_bytes() for path in output.iterdir() if path.name != "manifest.json"}


@pytest.mark.parametrize("seed", seeds(90, EDITS_PER_SEED))
def test_a_rescan_equals_a_cold_scan_and_reworks_only_what_is_affected(seed, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    estate = Estate(tmp_path / "estate", seed)
    with SqliteDatabase(tmp_path / "store") as database:

        def rescan():
            pool = RecordingPool()
            return *_scan(
                estate.root, StoredQueue(database), StoredCache(database), pool, tmp_path / "warm"
            ), pool.linked

        assert {path.partition("/")[0] for path in rescan()[2]} == set(FAMILIES)
        for _ in range(EDITS_PER_SEED):
            family, new_texts = estate.edit()
            run, warm, linked = rescan()
            _, cold = _scan(estate.root, MemoryQueue(), MemoryCache(), InlinePool(), tmp_path / "cold")
            assert [name for name in cold if warm[name] != cold[name]] == [], estate.files
            assert run.extracted.reworked <= new_texts
            assert {path.partition("/")[0] for path in linked} <= {family}
        run, _, linked = rescan()
        assert (run.extracted.reworked, linked) == (0, set())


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
        _scan(write_tree(tmp_path / "estate", files | changes), MemoryQueue(), cache, pool, tmp_path / "out")
        return pool.linked

    assert relinked({}) == set(files)
    assert relinked({"orders.sql": "-- Orders.\nCREATE TABLE orders (id int);"}) == {"orders.sql"}
    assert relinked({"orders.sql": "CREATE TABLE orders (id int, total int);"}) == {"orders.sql", "copy.sql", "ids.sql"}
