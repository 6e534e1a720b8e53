"""Links the facts of all files and sources into one graph."""

from collections.abc import Sequence
from typing import NamedTuple

from lineage_pipeline.core.model.graph import Graph
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.core.state.cache import Cache
from lineage_pipeline.core.workers.pool import Pool
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.extract.unread_words import with_spelled_words
from lineage_pipeline.stages.resolve.assembly.assembling import assemble
from lineage_pipeline.stages.resolve.assembly.associations import with_associations
from lineage_pipeline.stages.resolve.assembly.basenames import with_possible_aliases
from lineage_pipeline.stages.resolve.assembly.encodings import with_encoding_doubts
from lineage_pipeline.stages.resolve.assembly.runtime import with_runtime
from lineage_pipeline.stages.resolve.linking.catalog import Catalog
from lineage_pipeline.stages.resolve.linking.index import Index
from lineage_pipeline.stages.resolve.linking.linker import Linker
from lineage_pipeline.stages.resolve.linking.order import waves


class Resolved(NamedTuple):
    graph: Graph
    linked: Rework


def resolve_graph(
    sources: Sequence[ExtractedSource], cache: Cache, pool: Pool, progress: Progress, *, merge_by_basename: bool = False
) -> Resolved:
    """The index and the catalog start empty on every scan, so nothing that was deleted can linger in them."""
    index = Index(sources)
    catalog = Catalog(index)
    linker = Linker(catalog, cache, pool, progress)
    results = linker.link(waves(index))
    graph = with_runtime(with_associations(assemble(index, catalog, results), sources), sources)
    graph = with_spelled_words(with_encoding_doubts(graph, sources), sources)
    return Resolved(with_possible_aliases(graph) if merge_by_basename else graph, linker.rework)
