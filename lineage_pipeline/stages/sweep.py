"""Drains a source's queue: opens and hashes each waiting file, and commits the results as it goes."""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from lineage_pipeline.model.gaps import PARTIAL_CODES, GapCode
from lineage_pipeline.model.graph import Source
from lineage_pipeline.model.run import Rework
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.sources.folder.origin import commit_holding, remote_url
from lineage_pipeline.sources.folder.repository import enclosing_repository
from lineage_pipeline.stages.inventory import Candidate, Inventory
from lineage_pipeline.stages.probe import Content, ProbeRequest, decode_finding, probe
from lineage_pipeline.stages.workbench import Workbench
from lineage_pipeline.store.batches import Batches
from lineage_pipeline.workers.pool import Failure

# These say more about the machine or the caps than about the file, so it stays in the queue.
_PASSING = PARTIAL_CODES | {GapCode.FILE_UNREADABLE}


class SweptFile(Struct, frozen=True, array_like=True):
    path: str
    location: bytes
    content: Content


class Swept(Struct, frozen=True):
    """`regular_files` are all that rules apply to, with their locations; `files` are those that a format takes."""

    source: Source
    regular_files: dict[str, bytes]
    files: tuple[SweptFile, ...]
    unread: dict[str, Unread]


def sweep_objects(inventory: Inventory, bench: Workbench) -> tuple[Swept, Rework]:
    findings = dict(_earlier_findings(inventory, bench))
    waiting = [candidate for candidate in inventory.candidates if candidate.file.path not in findings]
    findings.update(_new_findings(inventory, waiting, bench))

    files, unread = [], dict(inventory.unread)
    for candidate in inventory.candidates:
        finding = findings[candidate.file.path]
        if isinstance(finding, Content):
            files.append(SweptFile(candidate.file.path, candidate.file.location, finding))
        else:
            unread[candidate.file.path] = finding
    source = _cited_source(inventory, {file.path: file.content.git_blob for file in files})
    return Swept(source, inventory.regular_files, tuple(files), unread), Rework(len(inventory.candidates), len(waiting))


def _earlier_findings(inventory: Inventory, bench: Workbench) -> Iterator[tuple[str, Content | Unread]]:
    results = bench.queue.results(inventory.queue_name)
    for candidate in inventory.candidates:
        if result := results.get(candidate.queued):
            finding = decode_finding(result)
            # The cap may have been lowered since.
            if isinstance(finding, Unread) or finding.size <= bench.limits.file_bytes:
                yield candidate.file.path, finding


def _new_findings(
    inventory: Inventory, waiting: Sequence[Candidate], bench: Workbench
) -> Iterator[tuple[str, Content | Unread]]:
    max_bytes = bench.limits.file_bytes
    requests = [ProbeRequest(each.file.path, each.file.location, each.format, max_bytes) for each in waiting]
    with Batches(partial(bench.queue.complete, inventory.queue_name)) as finished:
        for index, result in bench.work_on_files(f"Hashing {inventory.source}", probe, requests):
            finding = Unread(result.reason, result.code) if isinstance(result, Failure) else decode_finding(result)
            if isinstance(finding, Content) or finding.code not in _PASSING:
                finished.add(waiting[index].queued, msgspec.json.encode(finding))
            yield waiting[index].file.path, finding


def _cited_source(inventory: Inventory, blob_ids: Mapping[str, str]) -> Source:
    repository = enclosing_repository(Path(os.fsdecode(inventory.root)))
    if repository is None:
        return Source(inventory.source)
    return Source(inventory.source, remote_url(repository), commit_holding(repository, blob_ids), repository.prefix)
