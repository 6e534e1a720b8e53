"""Turns each swept file into facts, reading only what the cache does not hold."""

from collections.abc import Mapping, Sequence

import msgspec
from msgspec import Raw, Struct

from lineage_pipeline.compiler.sql.detection import choose_dialects
from lineage_pipeline.core.config.rules import FileSettings
from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.graph import FileRecord, FileStatus
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.batches import Batches
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.formats.claims import HEAD_BYTES, claims_by_project
from lineage_pipeline.formats.registry import BY_MODEL, FORMATS, LEAST_PRECISION, READ_ALREADY
from lineage_pipeline.sources.locations import text_location
from lineage_pipeline.sources.source import CatalogSource, OpenSource
from lineage_pipeline.stages.extract.extracted import ExtractedFile, ExtractedSource
from lineage_pipeline.stages.extract.neighbours import Neighbours
from lineage_pipeline.stages.extract.outlines import OutlineRequest, read_outlines
from lineage_pipeline.stages.extract.suites import IN_A_SUITE, suite_files
from lineage_pipeline.stages.extract.task import CHANGED, ReadRequest, read
from lineage_pipeline.stages.extract.unread_words import Text, unread_words
from lineage_pipeline.stages.inventory.settings import load_settings
from lineage_pipeline.stages.sweep.draining import Swept, SweptFile

_CHANGED = Unread("the file changed after it was listed", GapCode.WORKER_FAILED)
_WORTH_AN_OUTLINE = (GapCode.WORKER_FAILED, GapCode.FILE_TOO_LARGE, GapCode.FILE_UNREADABLE)


class CachedFacts(Struct, frozen=True, array_like=True):
    """A file's encoded facts, the questions that its reader asked of other files, and a digest of the answers."""

    facts: Raw
    questions: tuple[str, ...]
    answers: str


_decode_cached = msgspec.json.Decoder(CachedFacts).decode
_decode_facts = msgspec.json.Decoder(FileFacts).decode


def extract_facts(opened: OpenSource, swept: Swept, resources: StageResources) -> tuple[ExtractedSource, Rework]:
    source, settings = opened.name, load_settings(opened)
    stated, taken, swept = settings.by_path(list(swept.regular_files)), swept.files, _precise_enough(swept, opened)
    options = _read_options(swept.files, stated)
    encodings = {path: file_settings.encoding for path, file_settings in stated.items() if file_settings.encoding}
    requests = {
        file.path: ReadRequest(
            source, file.path, _location(file, opened), file.content, options[file.path], encodings.get(file.path)
        )
        for file in swept.files
    }
    keys = {path: request.key for path, request in requests.items()}
    hashed = {path: request.located for path, request in requests.items() if request.content.format != BY_MODEL}
    locations = {path: opened.locate(location) for path, location in swept.regular_files.items()}
    neighbours = Neighbours(locations, hashed, encodings, resources.limits.file_bytes)
    cached = _still_valid(resources.cache.get_many(sorted(set(keys.values()))), neighbours)
    waiting = {keys[path]: request for path, request in requests.items() if keys[path] not in cached}
    fresh = _read(source, waiting, neighbours, resources)

    files, records, unread, questions = [], [], dict(swept.unread), {}
    for path, request in requests.items():
        result = cached.get(keys[path]) or fresh[keys[path]]
        if isinstance(result, Unread):
            unread[path] = result
        elif (facts := _decode_facts(result.facts)).unread:
            unread[path] = facts.unread
        else:
            record = _record_of_read(request, facts)
            link_options, format = settings.link_options(stated[path]), facts.read_as or request.content.format
            files.append(ExtractedFile(path, request.content.sha256, format, record.dialect, facts, link_options))
            records.append(record)
            questions[path] = result.questions
    if not isinstance(opened, CatalogSource):
        in_suites = suite_files(files, unread, lambda path: neighbours.paths_asked_for(questions[path]))
        unread |= {path: IN_A_SUITE for path in in_suites if path not in stated or not stated[path].format}
        files = [file for file in files if file.path not in unread]
        records = [record for record in records if record.path not in unread]
    outlined = read_outlines(_outline_requests(source, unread, requests, locations, stated), neighbours, resources)
    outlines = [
        ExtractedFile(
            asked.path,
            "",
            facts.read_as or asked.format,
            asked.options.dialect,
            facts,
            settings.link_options(stated[asked.path]),
            is_outline=True,
        )
        for asked, facts in sorted(outlined, key=lambda pair: pair[0].path)
    ]
    records += (_record_of_unread(source, path, why) for path, why in unread.items())
    records.sort(key=lambda record: record.path)
    gaps = tuple(Gap(why.code, source, path, 0, why.reason) for path, why in sorted(unread.items()) if why.code)
    reworked = sum(key in fresh for key in keys.values())
    extracted = ExtractedSource(
        swept.source,
        tuple(files),
        tuple(records),
        gaps,
        isinstance(opened, CatalogSource) and opened.outranks_code,
        outlines=tuple(outlines),
    )
    with_gaps = {gap.file for gap in gaps} | {file.path for file in files if file.facts.notes}
    texts = {path: Text(locations[path], version, encodings.get(path)) for path, version in swept.unsupported.items()}
    texts |= {
        file.path: Text(_location(file, opened), file.content.sha256, encodings.get(file.path))
        for file in taken
        if file.path in with_gaps and file.content.format not in (BY_MODEL, READ_ALREADY)
    }
    return msgspec.structs.replace(extracted, words=unread_words(extracted, texts, resources)), Rework(
        len(keys), reworked
    )


def _outline_requests(
    source: str,
    unread: Mapping[str, Unread],
    requests: Mapping[str, ReadRequest],
    locations: Mapping[str, bytes],
    stated: Mapping[str, FileSettings],
) -> list[OutlineRequest]:
    """For files whose reader failed, and for the start of a project's files that never got to their reader."""
    failed = [path for path, why in unread.items() if why.code in _WORTH_AN_OUTLINE and path in locations]
    in_projects = claims_by_project(locations) if failed else {}
    outlines = []
    for path in failed:
        settings = stated[path]
        if request := requests.get(path):
            start = request.location, request.content.size, request.content.format, request.options
        elif path in in_projects and not settings.format:
            options = ReadOptions(settings.dialect, settings.dialect is None, variables=settings.variables)
            start = locations[path], HEAD_BYTES, in_projects[path], options
        else:
            continue
        outlines.append(OutlineRequest(source, path, *start, settings.encoding))
    return [outline for outline in outlines if FORMATS[outline.format].has_outline]


def _precise_enough(swept: Swept, opened: OpenSource) -> Swept:
    left_out = {
        file.path: Unread(f"the {file.content.format} reader's precision is only {precision}", GapCode.LOW_PRECISION)
        for file in (() if opened.settings.include_low_precision else swept.files)
        if (precision := FORMATS[file.content.format].precision) is not None and precision < LEAST_PRECISION
    }
    files = tuple(file for file in swept.files if file.path not in left_out)
    return msgspec.structs.replace(swept, files=files, unread=swept.unread | left_out)


def _location(file: SweptFile, opened: OpenSource) -> bytes:
    return opened.locate(file.location) if file.content.text is None else text_location(file.content.text)


def _read_options(files: Sequence[SweptFile], stated: Mapping[str, FileSettings]) -> dict[str, ReadOptions]:
    in_a_dialect = {file.path: file.content.dialect_hints for file in files if FORMATS[file.content.format].has_dialect}
    detected = choose_dialects({path: hints for path, hints in in_a_dialect.items() if stated[path].dialect is None})

    def options(path: str) -> ReadOptions:
        settings = stated[path]
        if path not in in_a_dialect:
            return ReadOptions(target=settings.target)
        dialect = settings.dialect or detected.get(path)
        return ReadOptions(dialect, settings.dialect is None, settings.target, settings.variables)

    return {file.path: options(file.path) for file in files}


def _still_valid(stored: Mapping[str, bytes], neighbours: Neighbours) -> dict[str, CachedFacts]:
    readings = {key: _decode_cached(payload) for key, payload in stored.items()}
    return {key: cached for key, cached in readings.items() if cached.answers == _answers(cached.questions, neighbours)}


def _answers(questions: Sequence[str], neighbours: Neighbours) -> str:
    return digest(*(neighbours.answer_fingerprint(question.encode()) for question in questions)) if questions else ""


def _read(
    source: str, requests: Mapping[str, ReadRequest], neighbours: Neighbours, resources: StageResources
) -> dict[str, CachedFacts | Unread]:
    # The largest go first, so that no worker is left alone with one at the end.
    keys = sorted(requests, key=lambda key: -requests[key].content.size)
    asked: list[list[str]] = [[] for _ in keys]
    results: dict[str, CachedFacts | Unread] = {}

    def answer(index: int, question: bytes) -> bytes:
        asked[index].append(question.decode())
        return neighbours.answer(question)

    with Batches(resources.cache.put_many) as finished:
        resources.progress.start(f"Reading {source}", len(keys))
        for index, result in resources.work_on_files(read, [requests[key] for key in keys], answer):
            resources.progress.advance()
            if isinstance(result, Failure):
                results[keys[index]] = Unread(result.reason, result.code)
            elif result == CHANGED:
                results[keys[index]] = _CHANGED
            else:
                results[keys[index]] = CachedFacts(Raw(result), tuple(asked[index]), _answers(asked[index], neighbours))
                finished.add(keys[index], msgspec.json.encode(results[keys[index]]))
    return results


def _record_of_read(request: ReadRequest, facts: FileFacts) -> FileRecord:
    return FileRecord(
        request.source,
        request.path,
        FileStatus.READ,
        format=facts.read_as or request.content.format,
        dialect=request.options.dialect,
        dialect_detected=request.options.dialect_detected,
        secrets_masked=facts.secrets_masked,
        encoding=facts.encoding.name,
    )


def _record_of_unread(source: str, path: str, why: Unread) -> FileRecord:
    return FileRecord(source, path, FileStatus.GAP if why.code else FileStatus.SKIPPED, why.reason)
