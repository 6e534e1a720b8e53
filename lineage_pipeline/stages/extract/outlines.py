"""A second, plainer reading of a file that could not be read: only the tables that it builds and uses.

Without it, the readers of a dbt model that crashed its worker would be told that no such model exists.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import msgspec
from msgspec import Struct

from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.text.decoding import decode, is_binary
from lineage_pipeline.core.workers.pool import Ask, Failure
from lineage_pipeline.formats.claims import impostor
from lineage_pipeline.formats.reading import read_as
from lineage_pipeline.sources.locations import open_object
from lineage_pipeline.stages.extract.neighbours import AskingTree, FileChanged, Neighbours
from lineage_pipeline.stages.extract.task import CHANGED, encoded_facts


class OutlineRequest(Struct, frozen=True, array_like=True):
    """A request for a file's outline. Only the whole lines within the first `max_bytes` are read."""

    source: str
    path: str
    location: bytes
    max_bytes: int
    format: str
    options: ReadOptions
    encoding: str | None


def read_outlines(
    requests: Sequence[OutlineRequest], neighbours: Neighbours, resources: StageResources
) -> Iterator[tuple[OutlineRequest, FileFacts]]:
    """None is cached: the next scan tries the whole file again."""
    for index, result in resources.work_on_files(
        read_outline, requests, lambda _, question: neighbours.answer(question)
    ):
        if not isinstance(result, Failure) and result != CHANGED:
            facts = msgspec.json.decode(result, type=FileFacts)
            if not facts.unread:
                yield requests[index], facts


def read_outline(request: bytes, ask: Ask) -> bytes:
    asked = msgspec.json.decode(request, type=OutlineRequest)
    text = _readable_start(asked)
    tree = AskingTree(asked.source, asked.path, text, ask)
    try:
        facts = read_as(asked.format, text, msgspec.structs.replace(asked.options, outline=True), tree)
    except FileChanged:
        return CHANGED
    # The file's one gap says it all, and a cut in the text would add false ones.
    return encoded_facts(msgspec.structs.replace(facts, notes=()), text, tree)


def _readable_start(asked: OutlineRequest) -> str:
    """Where there is none, the file's name and place may still say what it builds."""
    data = b""
    with suppress(OSError), open_object(asked.location) as file:
        data = file.read(asked.max_bytes + 1)
    text = None if is_binary(data, asked.encoding) else decode(data, asked.encoding)
    if text is None or impostor(text):
        return ""
    return text if len(data) <= asked.max_bytes else text[: text.rfind("\n") + 1]
