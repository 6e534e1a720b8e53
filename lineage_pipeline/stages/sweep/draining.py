"""Drains a source's queue: opens or fetches each waiting object, and commits the results as it goes."""

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import attrgetter

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from lineage_pipeline.core.model.gaps import PARTIAL_CODES, GapCode
from lineage_pipeline.core.model.graph import Source
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.batches import Batches
from lineage_pipeline.core.state.queue import Allowance, Lease, Result
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.sources.source import CatalogSource, OpenSource
from lineage_pipeline.stages.inventory.listing import Candidate, Inventory
from lineage_pipeline.stages.sweep.probe import Content, ProbeRequest, decode_finding, probe

MOST_ATTEMPTS = 3
# These say more about the machine or the caps than about the object, so the next listing queues it again.
_PASSING = PARTIAL_CODES | {GapCode.FILE_UNREADABLE, GapCode.MODEL_FAILED, GapCode.DEFINITION_HIDDEN}
_NOT_SWEPT = Unread("the sweep stopped before it", GapCode.NOT_SWEPT)
# A batch grows while it stays quick, so that a stop is noticed within seconds.
_SMALLEST_BATCH, _LARGEST_BATCH, _QUICK_S = 4, 512, 1.0
_BACK_OFF_S, _POLL_S = 0.5, 0.1


class SweptFile(Struct, frozen=True, array_like=True):
    path: str
    location: bytes
    content: Content


class Swept(Struct, frozen=True):
    """The result of draining a source's queue.

    `regular_files` are all that rules apply to, with their locations; `files` are those that a format takes.

    `unsupported` has the fingerprints of those that no reader takes.
    """

    source: Source
    regular_files: dict[str, bytes]
    files: tuple[SweptFile, ...]
    unread: dict[str, Unread]
    unsupported: dict[str, str] = {}

    @property
    def is_unfinished(self) -> bool:
        """Whether the next sweep may get further with a file that has not changed."""
        return any(why.code in _PASSING - {GapCode.FILE_TOO_LARGE} for why in self.unread.values())


# Gets a batch of a live system's objects. It belongs to extraction, since some code is read at once and never stored.
Fetch = Callable[[CatalogSource, Sequence[Candidate], StageResources], Iterator[tuple[int, Content | Unread]]]


class Terms:
    """Says when to stop draining. This default is for a scan that has no budget."""

    allowance: Allowance | None = None

    def must_stop(self) -> bool:
        return False

    def spend(self, seconds: float) -> None:
        pass

    def settled(self, location: bytes, encoding: str | None, found: Content | Unread) -> Content | Unread | None:
        """What becomes of a file once it was opened. None where it has to wait for tokens."""
        return found

    def halt_for_tokens(self) -> None:
        pass


def drain(
    source: OpenSource,
    inventory: Inventory,
    resources: StageResources,
    terms: Terms,
    waiting: int = 0,
    fetch: Fetch | None = None,
) -> None:
    """Any number of processes may drain one queue. Each stays until all is done, to take over from one that dies.

    A folder's files are opened in workers. A live system needs `fetch`.
    """
    queue, name, size = resources.queue, source.queue_name, _SMALLEST_BATCH
    listed = {(candidate.file.path, candidate.file.fingerprint): candidate for candidate in inventory.candidates}
    resources.progress.start(f"{'Fetching' if isinstance(source, CatalogSource) else 'Hashing'} {source.name}", waiting)
    unpaid: list[Lease] = []  # Held until the end, so that the files which cost nothing are all read.
    while not terms.must_stop():
        started, leases = time.monotonic(), queue.claim(name, size, terms.allowance)
        if not leases and unpaid:
            terms.halt_for_tokens()
            break
        if not leases and not queue.awaits(name, terms.allowance):
            break
        if not leases:
            time.sleep(_POLL_S)
            continue
        if any(lease[:2] not in listed for lease in leases):  # Another run has listed the source since.
            queue.release(name, leases)
            break
        try:
            unpaid += _work_off(source, leases, [listed[lease[:2]] for lease in leases], resources, terms, fetch)
        except BaseException:
            queue.release(name, unpaid)
            raise
        finally:
            terms.spend(seconds := time.monotonic() - started)
        size = min(2 * size, _LARGEST_BATCH) if seconds < _QUICK_S else max(size // 2, _SMALLEST_BATCH)
    queue.release(name, unpaid)


def gather(source: OpenSource, inventory: Inventory, resources: StageResources) -> Swept:
    return with_citation(source, findings(source, inventory, resources))


def findings(source: OpenSource, inventory: Inventory, resources: StageResources) -> Swept:
    """What the queue holds for each object of the inventory."""
    results = resources.queue.results(source.queue_name)
    files, unread, unsupported = [], dict(inventory.unread), dict(inventory.unsupported)
    for file in (candidate.file for candidate in inventory.candidates):
        result = results.get((file.path, file.fingerprint))
        finding = decode_finding(result) if result else _NOT_SWEPT
        if isinstance(finding, Content):
            files.append(SweptFile(file.path, file.location, finding))
        else:
            unread[file.path] = finding
            if finding.code is GapCode.LANGUAGE_UNSUPPORTED:
                unsupported[file.path] = file.fingerprint
    return Swept(Source(source.name), inventory.regular_files, tuple(files), unread, unsupported)


def with_reswept(earlier: Swept, part: Swept) -> Swept:
    """A source's sweep, in which some files that it already had were swept again."""
    again = part.regular_files
    files = sorted((*(file for file in earlier.files if file.path not in again), *part.files), key=attrgetter("path"))
    unread = {path: why for path, why in earlier.unread.items() if path not in again} | part.unread
    unsupported = {path: found for path, found in earlier.unsupported.items() if path not in again} | part.unsupported
    return Swept(earlier.source, earlier.regular_files, tuple(files), unread, unsupported)


def with_citation(source: OpenSource, swept: Swept) -> Swept:
    """Says where the files can be seen just as they were read, such as at a commit."""
    return replace(swept, source=source.cited({file.path: file.content.git_blob for file in swept.files}))


def _work_off(
    source: OpenSource,
    leases: Sequence[Lease],
    candidates: Sequence[Candidate],
    resources: StageResources,
    terms: Terms,
    fetch: Fetch | None,
) -> list[Lease]:
    """Returns the leases of the files that wait for tokens."""
    queue, name, unpaid = resources.queue, source.queue_name, []
    if isinstance(source, CatalogSource):
        assert fetch is not None, "a live system is drained, and nothing fetches its objects"
        found = fetch(source, candidates, resources)
    else:
        found = _probed(source, candidates, resources)
    try:
        with Batches(partial(queue.complete, name)) as finished:
            for index, opened in found:
                candidate = candidates[index]
                if (
                    finding := terms.settled(source.locate(candidate.file.location), candidate.encoding, opened)
                ) is None:
                    unpaid.append(leases[index])
                    continue
                lease, code = leases[index], finding.code if isinstance(finding, Unread) else None
                if code is GapCode.WORKER_FAILED and lease.attempts + 1 < MOST_ATTEMPTS:
                    queue.release(name, [lease], _BACK_OFF_S * 2**lease.attempts)
                else:
                    finished.add(lease, Result(msgspec.json.encode(finding), lasting=code not in _PASSING))
                    resources.progress.advance()
    except BaseException:
        queue.release(name, leases)
        raise
    return unpaid


def _probed(
    source: OpenSource, batch: Sequence[Candidate], resources: StageResources
) -> Iterator[tuple[int, Content | Unread]]:
    terms = resources.limits.file_bytes, source.settings.dialect is not None
    requests = [
        ProbeRequest(
            candidate.file.path, source.locate(candidate.file.location), candidate.format, *terms, candidate.encoding
        )
        for candidate in batch
    ]
    for index, result in resources.work_on_files(probe, requests):
        yield index, Unread(result.reason, result.code) if isinstance(result, Failure) else decode_finding(result)
