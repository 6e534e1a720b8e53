"""Takes the values that only the linked graph showed to be data out of a workspace's store.

A publish must work without the sources, so it cannot unlock entries with their files, as a scan of a folder does. What
holds such a value is dropped instead, and the next sweep reads those few objects again. Until then, their last facts
stand in, with the value masked.
"""

from collections.abc import Callable, Container, Iterable
from functools import partial
from itertools import chain
from typing import Any

import msgspec
from msgspec.structs import replace

from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.sweeps import SweepStatus
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.plan.steps import Fill, PassedName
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
from lineage_pipeline.stages.redact.hidden_values import JudgedValues
from lineage_pipeline.workspace.stage_results import StageResults

# Any other sweep goes on from its queue, and ends in a publish of its own.
_ENDED = (SweepStatus.COMPLETE, SweepStatus.FAILED, SweepStatus.AWAITING_CONFIRMATION)
_encode = msgspec.json.Encoder(enc_hook=str).encode


def remove_data(found: JudgedValues, published: Graph, database: Database) -> None:
    if not any(found):
        return
    rows = chain(rows_by_job(published).values(), published.datasets, published.files)
    if not (search := ValueSearch(found.hidden(map(_encode, rows)))):
        return
    data = ValueSearch(one for one in search.sought if one.value in found.data or one.value in found.words)
    masker = _FactsMasker(data, found.unused, published)
    results = StageResults(database)
    for source in sorted(results.sources(Stage.EXTRACT)):
        _mask_facts(source, search, masker, results)
        is_idle = Sweeps(database).state(source).status in _ENDED
        if is_idle and StoredQueue(database).forget_results(source, search.found_in):
            results.discard(Stage.INVENTORY, source)
            results.discard(Stage.SWEEP, source)
    _mask_pushed_sql(search, Documents(database))
    if not StoredCache(database).rewrite(lambda entry: None if search.found_in(entry) else entry):
        database.erase_deleted()


def _mask_facts(source: str, search: ValueSearch, masker: "_FactsMasker", results: StageResults) -> None:
    def masked(files: Iterable[ExtractedFile]) -> tuple[ExtractedFile, ...]:
        return tuple(masker.masked(file) if search.found_in(_encode(file.facts)) else file for file in files)

    if search.found_in(results.load(Stage.EXTRACT, source) or b""):
        with results.lock(Stage.EXTRACT, source):
            facts = results.needed(Stage.EXTRACT, ExtractedSource, source)
            facts = replace(facts, files=masked(facts.files), outlines=masked(facts.outlines))
            results.rewrite(Stage.EXTRACT, source, _encode(facts))


class _FactsMasker:
    """The masked facts must link to the same lineage. So a template keeps the strings that it may use as names."""

    def __init__(self, data: ValueSearch, unused: Container[str], published: Graph) -> None:
        names = {part for dataset in published.datasets for part in dataset.id.name.lower().split(".")}
        names.update(name.lower() for edge in published.column_edges for name in (edge.src_column, edge.dst_column))
        in_templates = ValueSearch(one for one in data.sought if one.value.lower() not in names)
        self._in_plans = partial(data.masked, is_code=False)
        self._in_templates = partial(in_templates.masked, is_code=True)
        self._unused = unused

    def masked(self, file: ExtractedFile) -> ExtractedFile:
        is_template = bool(file.facts.declarations) or any(unit.waits for unit in file.facts.units)
        rewrite = self._in_templates if is_template else self._in_plans
        facts = _with_strings(msgspec.json.decode(_encode(file.facts)), rewrite, self._unused)
        return replace(file, facts=msgspec.json.decode(_encode(facts), type=FileFacts))


def _mask_pushed_sql(search: ValueSearch, documents: Documents) -> None:
    """The store has the only copy, so the value stays masked until the item is pushed again."""
    with documents.lock("scanners"):
        for space in (space for space in documents.spaces() if space.startswith("items ")):
            holding = {key: item for key, item in documents.all(space).items() if search.found_in(item.encode())}
            masked = _with_strings([*map(msgspec.json.decode, holding.values())], partial(search.masked, is_code=True))
            documents.change({space: {key: _encode(item).decode() for key, item in zip(holding, masked, strict=True)}})


def _with_strings(value: Any, rewrite: Callable[[str], str], unused: Container[str] = ()) -> Any:
    """Rewrites the strings in decoded JSON. An `unused` value goes only where a variable or a routine gets it."""
    match value:
        case [Fill.__name__, line, placeholder, str(given), *rest] if given in unused:
            return [Fill.__name__, line, placeholder, MASK, *rest]
        case [PassedName.__name__, position, str(given), *rest] if given in unused:
            return [PassedName.__name__, position, MASK, *rest]
        case dict():
            return {key: _with_strings(inner, rewrite, unused) for key, inner in value.items()}
        case list():
            return [_with_strings(inner, rewrite, unused) for inner in value]
    return rewrite(value) if isinstance(value, str) else value
