"""Replaces the rows of the region around what has changed, and keeps all others."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import msgspec
from msgspec import Struct

from lineage_pipeline.compiler.resolver.linked import Linked
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.stages.resolve.assembly.amendments import amended, as_assembled
from lineage_pipeline.stages.resolve.assembly.assembling import Assembled, AssemblyOptions, assemble
from lineage_pipeline.stages.resolve.assembly.footprints import (
    WHOLE_ESTATE,
    Footprint,
    footprint_of_file,
    footprint_of_table,
    region_around,
)
from lineage_pipeline.stages.resolve.assembly.region import Region
from lineage_pipeline.stages.resolve.linking.catalog import Catalog
from lineage_pipeline.stages.resolve.linking.folding import Folded, fold
from lineage_pipeline.stages.resolve.linking.identities import last_part_of_node
from lineage_pipeline.stages.resolve.linking.index import Entry, Index
from lineage_pipeline.stages.resolve.linking.linker import Linker
from lineage_pipeline.stages.resolve.linking.relinking import Relinking
from lineage_pipeline.stages.resolve.rows import NodeRows, by_owner


class DeclaredTable(Struct, frozen=True, array_like=True):
    """`subject` is where the catalog has the table's history."""

    subject: str
    footprint: Footprint | None


class Assembly(NamedTuple):
    """`job_names` is a digest of all by which one job finds another."""

    nodes: Mapping[NodeId, NodeRows] = {}
    footprints: Mapping[NodeId, Footprint] = {}
    tables: Mapping[NodeId, DeclaredTable] = {}
    job_names: str = ""
    found_ties: frozenset[NodeId] = frozenset([WHOLE_ESTATE])


class Reassembly:
    def __init__(self, index: Index, catalog: Catalog, linker: Linker, links: Relinking, earlier: Assembly) -> None:
        self._index = index
        self._catalog = catalog
        self._linker = linker
        self._links = links
        self._earlier = earlier
        self._footprints = dict(earlier.footprints)
        self._tables = dict(earlier.tables)
        self._assembled = as_assembled(earlier.nodes)
        self._folded: dict[NodeId, Folded] = {}

    def run(self, options: AssemblyOptions) -> Assembly:
        earlier, changed_files = self._earlier, set(self._links.changed_files)
        if (job_names := self._job_names()) != earlier.job_names:
            changed_files.update(file for file, footprint in earlier.footprints.items() if footprint.links_jobs)
        changed = [*self._renew_files(changed_files), *self._renew_tables(self._links.changed_subjects)]
        changed += self._respelled(self._links.changed_names)
        if not changed and job_names == earlier.job_names:
            return Assembly(earlier.nodes, self._footprints, self._tables, job_names, earlier.found_ties)
        nodes, found_ties = self._rows_after(changed, options)
        for node, own in amended(nodes, self._index.sources, options).items():
            nodes[node] = old if (old := earlier.nodes.get(node)) and old == own else own
        return Assembly(nodes, self._footprints, self._tables, job_names, found_ties)

    def _rows_after(
        self, changed: list[Footprint], options: AssemblyOptions
    ) -> tuple[dict[NodeId, NodeRows], frozenset[NodeId]]:
        """A region that shows new ties was too small, and is assembled again with all that they bring in."""
        tables = [table.footprint for table in self._tables.values() if table.footprint]
        known_ties = self._earlier.found_ties
        while region := region_around(changed, self._footprints, tables, known_ties):
            files, touched = region
            assembled = assemble(self._region(files, touched), options)
            if assembled.ties <= known_ties & touched:
                return self._with_rows(assembled, touched), (known_ties - touched) | assembled.ties
            known_ties, changed = known_ties | assembled.ties, [*changed, Footprint(tuple(assembled.ties))]
        assembled = assemble(self._region(self._footprints.keys(), None), options)
        return self._with_rows(assembled, self._assembled.keys()), assembled.ties

    def _job_names(self) -> str:
        """With the links that the settings state, which change edges though no file does."""
        names = [(entry.job, entry.unit.labels) for entry in self._index.entries]
        return digest(msgspec.msgpack.encode((names, [source.links for source in self._index.sources])))

    def _renew_files(self, file_ids: set[NodeId]) -> list[Footprint]:
        """Returns their old footprints and their new ones."""
        changed = [self._footprints.pop(file_id) for file_id in file_ids & self._footprints.keys()]
        files = [file for file_id in file_ids if (file := self._index.files.get(file_id))]
        linked = self._linked(root for file in files for root in file.roots)
        for file in files:
            units = ((root, self._links.units[root], linked[root]) for root in file.roots)
            changed.append(footprint_of_file(file, self._index, units))
            self._footprints[file.id] = changed[-1]
        return changed

    def _renew_tables(self, subjects: set[str]) -> list[Footprint]:
        outdated = [node for node, table in self._tables.items() if table.subject in subjects]
        changed = [self._tables.pop(node).footprint or Footprint((node,)) for node in outdated]
        for key, history in self._catalog.histories(subjects):
            node = key.id
            self._folded[node] = fold(history)
            self._tables[node] = DeclaredTable(key.name, footprint := footprint_of_table(node, self._folded[node]))
            changed.append(footprint or Footprint((node,)))
        return changed

    def _respelled(self, last_parts: set[str]) -> list[Footprint]:
        """A file that only mentions a table, as in a grant, is not in its region, and still adds a spelling."""
        nodes = self._assembled if last_parts and self._earlier.footprints else ()
        return [Footprint((node,)) for node in nodes if last_part_of_node(node) in last_parts]

    def _linked(self, roots: Iterable[Entry]) -> dict[Entry, Linked]:
        return self._linker.rows({root: self._links.units[root] for root in roots})

    def _region(self, file_ids: Collection[NodeId], touched: set[NodeId] | None) -> Region:
        """With no `touched`, the whole estate."""
        files = [self._index.files[file_id] for file_id in sorted(file_ids)]
        roots = sorted((root for file in files for root in file.roots), key=lambda root: root.rank)
        declared = self._tables.keys() if touched is None else touched & self._tables.keys()
        every_history = self._catalog.histories({self._tables[node].subject for node in declared})
        histories = [(key, history) for key, history in every_history if touched is None or key.id in declared]
        tables = {(node := key.id): self._folded.get(node) or fold(history) for key, history in histories}
        units = {root: (linked, self._links.units[root].failure) for root, linked in self._linked(roots).items()}
        spellings = self._catalog.identities.spellings(
            None if touched is None else set(map(last_part_of_node, touched))
        )
        region = Region(self._index, files, units, histories, tables, spellings)
        if touched is None:
            return region
        near = (pair for pair in self._assembled.items() if not touched.isdisjoint(pair[1].uses))
        used = {used for node, own in near if node not in touched for used in own.uses}
        known_files = (footprint.files for footprint in self._footprints.values() if footprint.files)
        return region._replace(
            used_elsewhere=(touched & used) - {entry.job for file in files for entry in file.entries},
            files_elsewhere=touched.intersection(set[NodeId]().union(*known_files)),
        )

    def _with_rows(self, assembled: Assembled, replaced: Collection[NodeId]) -> dict[NodeId, NodeRows]:
        """Rows that come out as they were stay the same objects, which is how later steps tell what has changed."""
        fresh, nodes = by_owner(assembled.graph, assembled.idle_jobs), dict(self._assembled)
        for node in replaced:
            if node not in fresh:
                nodes.pop(node, None)
        nodes.update((node, own) for node, own in fresh.items() if own != nodes.get(node))
        return nodes
