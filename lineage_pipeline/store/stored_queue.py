"""The queue that survives a kill."""

import time
from collections.abc import Mapping

import sqlalchemy as sa

from lineage_pipeline.store.checksum import sealed, unsealed
from lineage_pipeline.store.database import Database, in_chunks
from lineage_pipeline.store.queue import QueuedObject
from lineage_pipeline.store.tables import objects


class StoredQueue:
    """With `refresh`, every object counts as changed."""

    def __init__(self, database: Database, *, refresh: bool = False) -> None:
        self._database = database
        self._refresh = refresh

    def sync(self, source: str, fingerprints: Mapping[str, str]) -> int:
        listing = sa.select(objects.c.path, objects.c.fingerprint, objects.c.result.is_not(None))
        known = self._database.fetch(listing.where(objects.c.source == source))
        for vanished in in_chunks([path for path, _, _ in known if path not in fingerprints]):
            self._database.execute(objects.delete().where(objects.c.source == source, objects.c.path.in_(vanished)))
        finished = {} if self._refresh else {path: fingerprint for path, fingerprint, has_result in known if has_result}
        now = time.time()
        waiting = [
            {"source": source, "path": path, "fingerprint": fingerprint, "queued_at": now, "result": None}
            for path, fingerprint in fingerprints.items()
            if finished.get(path) != fingerprint
        ]
        self._database.upsert(objects, waiting)
        return len(waiting)

    def results(self, source: str) -> dict[QueuedObject, bytes]:
        listing = sa.select(objects.c.path, objects.c.fingerprint, objects.c.result).where(objects.c.source == source)
        return {
            QueuedObject(path, fingerprint): result
            for path, fingerprint, stored in self._database.fetch(listing)
            if (result := unsealed(stored)) is not None
        }

    def complete(self, source: str, results: Mapping[QueuedObject, bytes]) -> None:
        still_queued = objects.update().where(
            objects.c.source == source,
            objects.c.path == sa.bindparam("swept_path"),
            objects.c.fingerprint == sa.bindparam("swept_fingerprint"),
        )
        rows = [
            {"swept_path": path, "swept_fingerprint": fingerprint, "result": sealed(result)}
            for (path, fingerprint), result in results.items()
        ]
        self._database.execute(still_queued, rows)

    def forget_older_than(self, seconds: float) -> None:
        """Rows of folders that nobody scans any more go this way; the others cost one more hash."""
        self._database.execute(objects.delete().where(objects.c.queued_at < time.time() - seconds))
