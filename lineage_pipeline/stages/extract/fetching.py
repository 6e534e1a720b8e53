"""Fetches a live system's objects for the sweep. Unlike a file, each has to be stored until it is read."""

import hashlib
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.errors import SourceError, Throttled
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.formats.registry import READ_ALREADY
from lineage_pipeline.sources.locations import text_location
from lineage_pipeline.sources.source import CatalogSource
from lineage_pipeline.stages.extract.neighbours import Neighbours
from lineage_pipeline.stages.extract.task import ReadRequest, read
from lineage_pipeline.stages.inventory.listing import Candidate
from lineage_pipeline.stages.inventory.settings import load_settings
from lineage_pipeline.stages.sweep.probe import Content


def fetched(
    source: CatalogSource, batch: Sequence[Candidate], resources: StageResources
) -> Iterator[tuple[int, Content | Unread]]:
    """The source has taken the data out of SQL. Python and dynamic SQL show theirs only when they are read."""
    try:
        texts = source.fetch([candidate.file for candidate in batch])
    except Throttled:
        raise
    except SourceError as error:
        texts = {candidate.file.path: Unread(str(error), GapCode.WORKER_FAILED) for candidate in batch}
    programs: dict[int, str] = {}
    for index, candidate in enumerate(batch):
        if isinstance(text := texts[candidate.file.path], Unread):
            yield index, text
        elif candidate.format == "python" or source.may_hold_data(candidate.file.path, text):
            programs[index] = text
        else:
            yield index, _content(candidate.format or "", mask(text))
    if programs:
        texts_read = {batch[index].file.path: (batch[index].format or "", text) for index, text in programs.items()}
        facts = _read_at_once(source, texts_read, resources)
        yield from ((index, facts[batch[index].file.path]) for index in programs)


def _read_at_once(
    source: CatalogSource, programs: dict[str, tuple[str, str]], resources: StageResources
) -> dict[str, Content | Unread]:
    """`programs` has each one's format and text. Its facts are stored in place of that."""
    requests, results = [], dict[str, Content | Unread]()
    for path, settings in load_settings(source).by_path(list(programs)).items():
        options = ReadOptions(
            settings.dialect, settings.dialect is None, settings.target, settings.variables, format_stated=True
        )
        content = replace(_content(*programs[path]), text=None)
        requests.append(ReadRequest(source.name, path, text_location(programs[path][1]), content, options, "utf-8"))
    no_others = Neighbours({}, {}, {}, resources.limits.file_bytes)
    for index, result in resources.work_on_files(read, requests, lambda _, question: no_others.answer(question)):
        if isinstance(result, Failure):
            results[requests[index].path] = Unread(result.reason, result.code)
        else:
            facts = msgspec.json.decode(result, type=FileFacts)
            encoded = msgspec.json.encode(replace(facts, read_as=facts.read_as or requests[index].content.format))
            results[requests[index].path] = _content(READ_ALREADY, encoded.decode())
    return results


def _content(format: str, text: str) -> Content:
    data = text.encode()
    return Content(format, len(data), hashlib.sha256(data).hexdigest(), text=text)
