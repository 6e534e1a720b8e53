"""The part of an estate that is assembled at one time."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.nodes import NodeId, Spelling
from lineage_pipeline.core.workers.pool import Failure
from lineage_pipeline.stages.resolve.linking.catalog import Histories
from lineage_pipeline.stages.resolve.linking.folding import Folded
from lineage_pipeline.stages.resolve.linking.index import Entry, Index, IndexedFile


class Region(NamedTuple):
    """Some files, their units in order, and the declared tables that they touch.

    Of the datasets that they touch, it has the `spellings`. Other files have edges to those `used_elsewhere`, and know
    `files_elsewhere` to be no tables.
    """

    estate: Index
    files: Sequence[IndexedFile]
    units: Mapping[Entry, tuple[Linked, Failure | None]]
    histories: Histories
    tables: Mapping[NodeId, Folded]
    spellings: Mapping[NodeId, tuple[Spelling, ...]]
    used_elsewhere: Collection[NodeId] = ()
    files_elsewhere: Collection[NodeId] = ()
