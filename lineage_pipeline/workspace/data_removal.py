"""Takes the values that only the linked graph showed to be data out of a workspace's store.

A publish must work without the sources, so it cannot unlock entries with their files, as a scan of a folder does. What
holds such a value is dropped instead, and the next sweep reads those few objects again. Until then, their last facts
stand in, with the value masked.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.sweeps import SweepStatus
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.plan.steps import Body
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.value_search import ValueSearch
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.state.sweeps import Sweeps
from lineage_pipeline.graph.store.generation import rows_by_job
from lineage_pipeline.stages.extract.extracted import ExtractedFile, ExtractedSource
from lineage_pipeline.stages.redact.hidden_values import not_shown
from lineage_pipeline.workspace.stage_results import StageResults

# Any other sweep goes on from its queue, and ends in a publish of its own.
_ENDED = (SweepStatus.COMPLETE, SweepStatus.FAILED, SweepStatus.AWAITING_CONFIRMATION)
_encode = msgspec.json.Encoder(enc_hook=str).encode
# A number of fewer digits in the facts may be a position.
_SMALLEST_DATA_NUMBER = 10**7


def remove_data(values: Collection[str], published: Graph, database: Database) -> None:
    if not values:
        return
    rows = chain(rows_by_job(published).values(), published.datasets, published.files)
    if not (search := ValueSearch(not_shown(values, map(_encode, rows)))):
        return
    results = StageResults(database)
    for source in sorted(results.sources(Stage.EXTRACT)):
        _mask_facts(source, search, results)
        is_idle = Sweeps(database).state(source).status in _ENDED
        if is_idle and StoredQueue(database).forget_results(source, search.found_in):
            results.discard(Stage.INVENTORY, source)
            results.discard(Stage.SWEEP, source)
    _mask_pushed_sql(search, Documents(database))
    if not StoredCache(database).rewrite(lambda entry: None if search.found_in(entry) else entry):
        database.erase_deleted()


def _mask_facts(source: str, search: ValueSearch, results: StageResults) -> None:
    def masked(files: Iterable[ExtractedFile]) -> tuple[ExtractedFile, ...]:
        return tuple(replace(file, facts=_masked_facts(file.facts, search)) for file in files)

    if search.found_in(results.load(Stage.EXTRACT, source) or b""):
        with results.lock(Stage.EXTRACT, source):
            facts = results.needed(Stage.EXTRACT, ExtractedSource, source)
            facts = replace(facts, files=masked(facts.files), outlines=masked(facts.outlines))
            results.rewrite(Stage.EXTRACT, source, _encode(facts))


def _masked_facts(facts: FileFacts, search: ValueSearch) -> FileFacts:
    if not search.found_in(encoded := _encode(facts)):
        return facts
    is_code = bool(facts.declarations) or any(unit.waits for unit in facts.units)

    def masked(text: str) -> str:
        return text if text in _plan_words() else search.masked(text, is_code=is_code)

    return msgspec.json.decode(_encode(_with_strings(msgspec.json.decode(encoded), masked)), type=FileFacts)


@cache
def _plan_words() -> frozenset[str]:
    """The tags and enum values that facts are encoded with. A nickname may be `Star`, and every `SELECT *` is one."""

    def words(schema: Any) -> Iterator[str]:
        if isinstance(schema, dict):
            yield from schema.get("enum", ())
            schema = list(schema.values())
        for part in schema if isinstance(schema, list) else ():
            yield from words(part)

    return frozenset(words(msgspec.json.schema(tuple[FileFacts, Body])))


def _mask_pushed_sql(search: ValueSearch, documents: Documents) -> None:
    """The store has the only copy, so the value stays masked until the item is pushed again."""
    with documents.lock("scanners"):
        for space in (space for space in documents.spaces() if space.startswith("items ")):
            holding = {key: item for key, item in documents.all(space).items() if search.found_in(item.encode())}
            masked = _with_strings([*map(msgspec.json.decode, holding.values())], partial(search.masked, is_code=True))
            documents.change({space: {key: _encode(item).decode() for key, item in zip(holding, masked, strict=True)}})


def _with_strings(value: Any, rewrite: Callable[[str], str]) -> Any:
    """Rewrites the values in decoded JSON. A dbt variable may also be a number."""
    if isinstance(value, dict):
        return {key: _with_strings(inner, rewrite) for key, inner in value.items()}
    if isinstance(value, list):
        return [_with_strings(inner, rewrite) for inner in value]
    if isinstance(value, int) and value >= _SMALLEST_DATA_NUMBER and rewrite(str(value)) != str(value):
        return MASK
    return rewrite(value) if isinstance(value, str) else value
