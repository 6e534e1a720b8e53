"""Which files and tables have to be assembled together.

Most rows come from one unit alone. Some come from several: if a view is `SELECT * FROM t`, each reader of the view adds
an edge to the view's job. So the view's file *ties* the view, and every file that *touches* the view joins its region.

Some ties only show once a region is assembled, as when it turns out to write to a view. Those are `found_ties`.
"""

from collections.abc import Iterable, Iterator, Mapping, Set
from itertools import chain, compress
from operator import attrgetter, not_

from msgspec import Struct

from lineage_pipeline.compiler.resolver.environment import Altered, Created, Dropped
from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.edges import JOB_EDGES
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.stages.resolve.assembly.column_patterns import edges_into_patterns
from lineage_pipeline.stages.resolve.assembly.folders import folders_read, folders_written
from lineage_pipeline.stages.resolve.assembly.parents import is_wildcard, start_of_pattern, starting_with
from lineage_pipeline.stages.resolve.assembly.records.mismatches import is_record_file
from lineage_pipeline.stages.resolve.linking.folding import Folded
from lineage_pipeline.stages.resolve.linking.index import Entry, Index, IndexedFile
from lineage_pipeline.stages.resolve.linking.linker import LinkedUnit
from lineage_pipeline.stages.resolve.rows import owner_of

# Made-up nodes, which only found ties tie. The first stands for every node.
WHOLE_ESTATE = NodeId("", "whole estate")
CALLS = NodeId("", "calls between jobs")
NON_ASCII_NAMES = NodeId("", "names that an encoding could garble")

_LONGEST_CHAIN = 24
_job, _src, _dst = attrgetter("job"), attrgetter("src"), attrgetter("dst")


class Footprint(Struct, frozen=True, array_like=True):
    """`touches` holds `ties` too. `tied_starts` tie every node of their namespace whose name starts so.

    `files` are the touched datasets that it knows to be no tables. One that `links_jobs` looks for other jobs by name.
    """

    touches: tuple[NodeId, ...] = ()
    ties: tuple[NodeId, ...] = ()
    tied_starts: tuple[NodeId, ...] = ()
    files: tuple[NodeId, ...] = ()
    links_jobs: bool = False


def footprint_of_file(file: IndexedFile, index: Index, units: Iterable[tuple[Entry, LinkedUnit, Linked]]) -> Footprint:
    stated = file.extracted.facts.units if file.extracted else ()
    ties = {file.id, *(NodeId(file.id.namespace, f"{file.id.name}#{unit.symbol}") for unit in stated if unit.symbol)}
    touches: set[NodeId] = set()
    files: set[NodeId] = set()
    links_jobs = False
    for entry, unit, linked in units:
        touches.update(_datasets_named(linked))
        for exports in unit.exports.by_name.values():
            touches.update(export.key.id for export in exports if isinstance(export, Created | Altered | Dropped))
        ties.update(_tied_by(linked))
        if entry.series:  # A later migration renames what an earlier one made.
            ties.add(NodeId(entry.series[0], f"{entry.series[1]}/ migrations"))
        if unit.failure:  # The scripts that it includes were not read either.
            ties.update(NodeId(script.source, script.file.path) for script in index.run_by(entry))
        if linked.files:
            files.update(linked.files)
            touches.update(folders_written(linked.edges, linked.files))
            ties.update(folders_read(linked.edges, linked.files))
        links_jobs |= bool(linked.job_links)
        if linked.job_links or linked.temporary_tables or any(edge.kind in JOB_EDGES for edge in linked.edges):
            touches.add(CALLS)
        if not (unit.exports.encoded.isascii() and "".join(_column_names(linked)).isascii()):
            touches.add(NON_ASCII_NAMES)
    if not all(node.name.isascii() for node in touches):
        touches.add(NON_ASCII_NAMES)
    ties.update(filter(is_record_file, touches))
    starts = tuple(start_of_pattern(node) for node in touches if is_wildcard(node))
    return Footprint(tuple(touches | ties), tuple(ties), starts, tuple(files), links_jobs)


def footprint_of_table(node: NodeId, table: Folded) -> Footprint | None:
    """None for a plain table. Reads and writes of any other are carried on to its relatives or its other columns."""
    definition = table.definition
    relatives = (*(parent.key for parent in definition.parents), *definition.former_names, *definition.symlinks)
    if not relatives and not definition.formulas:
        return None
    ties = {node, *(key.id for key in relatives), *map(_job, definition.formulas)}
    operands = (operand.table for formula in definition.formulas for operand in formula.operands if operand.table)
    starts = (*(location.id for location in definition.symlinks), *filter(is_wildcard, ties))
    return Footprint(tuple(ties.union(operands)), tuple(ties), tuple(map(start_of_pattern, starts)))


def _datasets_named(linked: Linked) -> Iterable[NodeId]:
    flows = (*linked.column_edges, *linked.open_stars, *linked.only_reads, *linked.in_place)
    ends = (edge.node for edge in linked.edges if edge.kind not in JOB_EDGES)
    fed = (node for edge in linked.edges for node in edge.feeds)
    return filter(None, {*map(_src, flows), *map(_dst, flows), *ends, *fed, *linked.files})


def _column_names(linked: Linked) -> Iterable[str]:
    sources, targets = (map(attrgetter(end), linked.column_edges) for end in ("src_column", "dst_column"))
    return chain(sources, targets, *(edge.names for edge in linked.edges))


def _tied_by(linked: Linked) -> Iterator[NodeId]:
    """The owners of its rows, and the datasets whose other users have a part in them."""
    yield from {*map(_job, chain(linked.edges, linked.column_edges, linked.references))}
    yield from map(_job, chain(linked.open_stars, linked.job_links, linked.temporary_tables))
    yield from map(owner_of, linked.gaps)
    yield from map(_dst, chain(linked.open_stars, edges_into_patterns(linked.column_edges)))
    yield from (layout.dataset for layout in linked.layouts)
    yield from (place.id for place in linked.places)
    yield from (temporary.table for temporary in linked.temporary_tables)


def region_around(
    changed: Iterable[Footprint],
    files: Mapping[NodeId, Footprint],
    tables: Iterable[Footprint],
    found_ties: Set[NodeId],
) -> tuple[set[NodeId], set[NodeId]] | None:
    """The files that are tied to these footprints at any distance, and all the nodes that they touch.

    None for the whole estate, which is also quicker than following a very long chain of ties.
    """
    if WHOLE_ESTATE in found_ties:
        return None
    outside: list[tuple[NodeId | None, Footprint]] = [*files.items(), *((None, table) for table in tables)]
    joined: set[NodeId] = set()
    touched: set[NodeId] = set()
    pending = list(changed)
    for _ in range(_LONGEST_CHAIN):
        newly_touched = {node for footprint in pending for node in footprint.touches} - touched
        newly_tied = {node for footprint in pending for node in footprint.ties} | (newly_touched & found_ties)
        if starts := [start for footprint in pending for start in footprint.tied_starts]:
            others = sorted({node for _, footprint in outside for node in footprint.touches})
            newly_tied.update(node for start in starts for node in starting_with(start, others))
        touched |= newly_touched
        ordered, is_apart, is_untouched = sorted(newly_touched), newly_tied.isdisjoint, newly_touched.isdisjoint
        stays_outside = [
            is_apart(own.touches)
            and is_untouched(own.ties)
            and not (own.tied_starts and any(any(starting_with(start, ordered)) for start in own.tied_starts))
            for _, own in outside
        ]
        if all(stays_outside):
            return joined, touched
        found = list(compress(outside, map(not_, stays_outside)))
        joined.update(file for file, _ in found if file)
        pending, outside = [footprint for _, footprint in found], list(compress(outside, stays_outside))
    return None
