"""Works out which units a change reaches, and links only those again.

Each unit keeps the subjects that it asked about. One that is linked again and tells something new sets off those that
asked, in turn. A first scan is the same, with every unit changed.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.reachability import components
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.stages.resolve.linking.catalog import EVERY_TABLE, Catalog, name_subject, subjects_declared_by
from lineage_pipeline.stages.resolve.linking.index import Entry, Index
from lineage_pipeline.stages.resolve.linking.linker import LinkedUnit, Linker
from lineage_pipeline.stages.resolve.linking.order import Wave, waves
from lineage_pipeline.stages.resolve.linking.task import Exports

# A change that is still spreading after this many steps is quicker to settle by going through all units in order.
_MOST_ROUNDS = 32
_NOT_LINKED = LinkedUnit()


class LinkedFile(Struct, frozen=True, array_like=True):
    """`units` are those of the file's roots, in order, at this `version` of it and in this `project` folder."""

    version: str
    declares: tuple[str, ...]
    units: tuple[LinkedUnit, ...]
    project: str = ""


class Relinking:
    """After `run`, `files` is the new state. `changed_files` may have other rows, `changed_subjects` other answers.

    `changed_names` are the last parts of the tables that are now written in other ways.
    """

    def __init__(self, index: Index, catalog: Catalog, linker: Linker, earlier: Mapping[NodeId, LinkedFile]) -> None:
        self.files = dict(earlier)
        self.changed_files: set[NodeId] = earlier.keys() - index.files.keys()
        self.changed_subjects: set[str] = set()
        self.changed_names: set[str] = set()
        self.units: dict[Entry, LinkedUnit] = {}
        self._index = index
        self._catalog = catalog
        self._linker = linker
        self._relinked: set[Entry] = set()

    def run(self, progress: Progress) -> None:
        pending = self._take_over_unchanged()
        progress.start("Linking", len(pending))
        for _ in range(_MOST_ROUNDS):
            if not pending and not (pending := self._askers_of(self._take_changed_names())):
                break
            pending = self._relink(pending)
        if pending:
            self._relink(set(self._index.roots))
        self._take_changed_names()
        self._record_files()

    def _take_over_unchanged(self) -> set[Entry]:
        """Returns the units to start with: those of changed files, those that asked about them, and failed ones."""
        pending: set[Entry] = set()
        for file in self._index.files.values():
            earlier = self.files.get(file.id)
            if earlier is None or earlier.version != file.version or earlier.project != self._marked_folder(file.id):
                self.changed_files.add(file.id)
                self.changed_subjects.update(subjects_declared_by(file))
                pending.update(file.roots)
                continue
            for entry, unit in zip(file.roots, earlier.units, strict=True):
                self.units[entry] = unit
                self._catalog.publish(entry, unit.exports)
                if unit.failure:
                    pending.add(entry)
        for file_id in self.changed_files & self.files.keys():
            earlier = self.files.pop(file_id)
            for unit in earlier.units:
                self._catalog.identities.replace(unit.names, ())
            self.changed_subjects.update(earlier.declares, *(unit.exports.names for unit in earlier.units))
        return pending | self._askers_of(self.changed_subjects)

    def _relink(self, pending: set[Entry]) -> set[Entry]:
        """Links these, with any cycle that one of them is part of. Returns the units that have to follow."""
        is_everything = len(pending) == len(self._index.roots)
        in_cycles = set() if is_everything else self._cycles_through(pending)
        group = pending | in_cycles
        if is_everything or in_cycles:
            # The order within a cycle can decide its result, so it has to be that of a first scan.
            order = [[[entry for entry in turn if entry in group] for turn in wave] for wave in self._all_waves]
        else:
            order = waves(self._index, sorted(group, key=lambda entry: entry.rank))
        changed: set[str] = set()
        for entry, unit in self._linker.link(order, self.units).items():
            changed.update(_subjects_that_differ(self.units.get(entry, _NOT_LINKED).exports, unit.exports))
            self.units[entry] = unit
        self.changed_subjects |= changed
        changed |= self._take_changed_names()
        self._relinked |= group
        misled = self._misled(group)
        if is_everything:
            return misled
        if any(failure.code is GapCode.SCHEMAS_UNSETTLED for entry in group if (failure := self.units[entry].failure)):
            return set(self._index.roots)  # Where it is cut off depends on all that is linked beside it.
        newly_closed = self._cycles_through(group) - in_cycles
        return (self._askers_of(changed) - group) | newly_closed | misled

    def _misled(self, group: set[Entry]) -> set[Entry]:
        """A cycle keeps the columns that it got while a name meant another table, so it has to start again."""
        identities = self._catalog.identities
        if not identities.has_changed_its_mind:
            return set()
        identities.has_changed_its_mind = False
        units = ((entry, self.units[entry]) for entry in group)
        own_cycles = {entry for entry, unit in units if not set(unit.exports.names).isdisjoint(unit.asked)}
        return own_cycles | self._cycles_through(group)

    def _take_changed_names(self) -> set[str]:
        """Returns their subjects."""
        parts = self._catalog.identities.take_changes()
        self.changed_names |= parts
        return set(map(name_subject, parts))

    def _marked_folder(self, file: NodeId) -> str:
        project = self._catalog.project_of(file.namespace, file.name)
        return project.folder if project.is_marked else ""

    def _askers_of(self, subjects: set[str]) -> set[Entry]:
        """One pass over all units is quicker than building an index for the few rounds that follow."""
        units = self.units.items() if subjects else ()
        subjects = subjects | {EVERY_TABLE}
        return {entry for entry, unit in units if not subjects.isdisjoint(unit.asked)}

    def _cycles_through(self, entries: Collection[Entry]) -> set[Entry]:
        """The units of each cycle that holds one of these. A unit that asks about its own table is no cycle."""

        def sources_of(node: Entry | str) -> Sequence[Entry | str]:
            return self._catalog.exporters(node) if isinstance(node, str) else self.units.get(node, _NOT_LINKED).asked

        found: set[Entry] = set()
        starts: Iterable[Entry | str] = entries
        for component in components(starts, sources_of):
            members = [node for node in component if isinstance(node, Entry)]
            if len(members) > 1 and any(member in entries for member in members):
                found.update(members)
        return found

    @cached_property
    def _all_waves(self) -> list[Wave]:
        return waves(self._index, self._index.roots)

    def _record_files(self) -> None:
        relinked = {NodeId(entry.source, entry.file.path) for entry in self._relinked}
        for file_id in (relinked | self.changed_files) & self._index.files.keys():
            file = self._index.files[file_id]
            linked = LinkedFile(
                file.version,
                subjects_declared_by(file),
                tuple(self.units[root] for root in file.roots),
                self._marked_folder(file_id),
            )
            if linked != self.files.get(file_id):
                self.files[file_id] = linked
                self.changed_files.add(file_id)


def _subjects_that_differ(before: Exports, after: Exports) -> Iterable[str]:
    if before == after:
        return ()
    if not before.names or not after.names:
        return (*before.names, *after.names)
    return (name for name in {*before.names, *after.names} if before.by_name.get(name) != after.by_name.get(name))
