"""Follows what files do to other files: from the kept ones, and from the edited ones.

A tie to a kept file is anything that its stand-in does not repeat. A file that only reads a kept table, or a table
that a kept file reads too, has none.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from lineage_pipeline.core.model.graph import FileStatus
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.stages.inventory.listing import OUT_OF_SCOPE
from lineage_pipeline.workspace.upgrades.effects import last_part, names_of
from lineage_pipeline.workspace.upgrades.name_ties import NameTies
from lineage_pipeline.workspace.upgrades.published import File
from lineage_pipeline.workspace.upgrades.row_ties import RowTies, files_cited
from lineage_pipeline.workspace.upgrades.versions import Versions


class Ties:
    """`hidden` is as in a `Provenance`."""

    def __init__(self, versions: Versions, hidden: set[File]) -> None:
        self.versions = versions
        self.comparison = versions.comparison
        self._hidden = hidden
        self._names = NameTies(versions)
        self._losses, self._changes = RowTies(versions, with_gains=False), RowTies(versions, with_gains=True)
        self._lacking = versions.index(lambda file: () if file in versions.edited else versions.lacks(file))

    @cached_property
    def to_kept(self) -> dict[File, File]:
        """Each file that depends on a stand-in or a hidden file, with the next on the way. Those map to themselves."""
        return _closure(self.versions.stand_ins | self._hidden, self._follow_kept)

    @cached_property
    def to_edits(self) -> set[File]:
        """The edited files, and all whose rows an edit may have changed."""
        stand_ins = self.versions.stand_ins
        return set(_closure(self.versions.edited, lambda file: set(self._follow_edit(file)) - stand_ins))

    @cached_property
    def edited_tables(self) -> set[NodeId]:
        """The tables that those files declare or alter."""
        return {table for file in self.to_edits for table in self.versions.tables_of(file)}

    def has_result_to_keep(self, file: File) -> bool:
        """One that no earlier release could read has none. One that was skipped for a file that is now hidden has."""
        if file in self.versions.published or self.versions.was_in_a_suite(file):
            return True
        was, now = self.comparison.old.records.get(file), self.versions.linked.get(file)
        if was is not None and was.status is FileStatus.READ:  # As a definition that another file opened.
            return True
        was_skipped = was is not None and was.status is FileStatus.SKIPPED and was.reason != OUT_OF_SCOPE.reason
        return was_skipped and now is not None and any((file[0], path) in self._hidden for path in now.opened)

    def stand_ins_behind_edits(self) -> dict[File, File]:
        """Each stand-in whose rows were worked out from the code of a file that is now edited, with that file."""
        names, versions, old, new = self._names, self.versions, self.comparison.old, self.comparison.new
        found: dict[File, File] = {}
        for file in sorted(versions.edited):
            has_same_table = {table.id for table in old.rows[file].datasets} == {
                table.id for table in new.rows[file].datasets
            }
            reached = {*names.using_its_objects(file), *(() if file in versions.linked else self._undone_by(file))}
            if not (self._is_model(file) and has_same_table):
                reached.update(names.using_its_declarations(file))
            found |= dict.fromkeys(reached & versions.stand_ins, file)
        for file in versions.stand_ins if versions.edited else ():
            cited = (other for other, job in files_cited(file, old) if job is None)
            if edited := versions.edited.intersection((*cited, *names.run_by(file))):
                found[file] = min(edited)
        return found

    def undone_tables(self, kept: set[File]) -> set[NodeId]:
        """The tables and views of kept migrations that a later one, which is new or edited, drops or makes anew."""
        undone: set[NodeId] = set()
        for file in self.versions.edited:
            if earlier := kept.intersection(self._undone_by(file)):
                replaced = self.versions.effects(file, lambda effects: effects.replaces)
                references = self.comparison.new.rows[file].references
                defined = {place.dataset for place in references if place.role is ReferenceRole.DEFINITION}
                theirs = {table for table in defined if self.comparison.old.declarers.get(table) in earlier}
                undone |= {table for table in theirs if not replaced.isdisjoint(names_of([table]))}
        return undone

    def _follow_kept(self, file: File) -> Iterator[File]:
        names, rows, versions = self._names, self._losses, self.versions
        yield from self._lacking.get(file, ())  # What showed these ties is no longer in the published rows.
        if file in self._hidden:
            yield from names.opening(file)
            yield from names.read_otherwise_without(file)
        if file in versions.stand_ins:
            yield from names.writing_through_it(file)
            yield from names.using_its_schemas(file)
            yield from rows.missing_its_tables(file)
        elif file in self._hidden:
            return
        elif self.comparison.is_read_otherwise(file):
            yield from rows.gaining_rows_of(file)
        yield from names.run_by(file)
        yield from rows.no_longer_in_production(file)
        if file in versions.stand_ins or versions.lacks(file) or self._may_tell_otherwise(file):
            yield from rows.called_by(file)
            yield from names.using_its_objects(file)
            yield from names.using_its_declarations(file)
            yield from names.using_tables(self._tables_changed_without_edit(file))
            yield from rows.losing_rows_of(file)
            yield from rows.with_stars_that_it_opens(file)
            yield from rows.spelling_its_columns(file)
            yield from rows.matched_with(file)
        if file in versions.stand_ins:
            # A migration undoes what earlier ones did. Later ones saw its tables as they were then, not as they ended.
            used = versions.effects(file, lambda effects: (*effects.tables, *effects.uses))
            yield from names.in_its_series(file, used, earlier=True)
            yield from set(names.in_its_series(file, used, earlier=False)) - versions.edited

    def _tables_changed_without_edit(self, file: File) -> Iterator[NodeId]:
        """An edit to a file that needs a kept one is not all the cause of how its own tables have changed."""
        declared = self.versions.declared_by(file)
        for table in self.versions.tables_of(file) & self.comparison.changed_datasets:
            is_only_renamed = table not in declared and last_part(table) not in self.comparison.changed_names
            is_edited = table in self.edited_tables and not (table in declared and file in self.to_edits)
            if not is_only_renamed and not is_edited:
                yield table

    def _follow_edit(self, file: File) -> Iterator[File]:
        names, rows, is_edited = self._names, self._changes, file in self.versions.edited
        yield from names.run_by(file)
        if is_edited:
            yield from names.opening(file)
            yield from rows.losing_rows_of(file)
            yield from rows.gaining_rows_of(file)
            yield from rows.matched_with(file)
            yield from self._undone_by(file)
        if is_edited or self._may_tell_otherwise(file):
            tables = self.versions.tables_of(file) & self.comparison.changed_datasets
            if tables or not self._is_model(file):
                yield from names.using_its_declarations(file)
            yield from names.using_its_objects(file)
            yield from (user for user in names.using_tables(tables) if self._rests_on(user, tables))
            yield from rows.with_stars_that_it_opens(file)

    def _undone_by(self, file: File) -> Iterator[File]:
        """The earlier migrations whose table or view it replaces or drops. A column that goes shows in their rows."""
        replaced = self.versions.effects(file, lambda effects: effects.replaces)
        return self._names.in_its_series(file, replaced, earlier=True)

    def _is_model(self, file: File) -> bool:
        """All that others see of a dbt model is its table."""
        rows = self.comparison.old.rows[file]
        return bool(rows.edges and rows.datasets)

    def _may_tell_otherwise(self, file: File) -> bool:
        """A file of macros has no rows that could show it."""
        return self.comparison.differs(file) or not self.comparison.old.rows[file].edges

    def _rests_on(self, file: File, tables: set[NodeId]) -> bool:
        """A file that only names some columns of a table is not changed by a further column."""
        old, new = self.comparison.old, self.comparison.new
        for table in tables & (old.rows[file].datasets_used() | new.rows[file].datasets_used()):
            before, after = old.datasets.get(table), new.datasets.get(table)
            if not (before and after and before.schema.complete and before.parents == after.parents):
                return True
        return any(self.comparison.outdated_by(side.rows[file], tables) for side in (old, new))


def _closure(roots: Iterable[File], follow: Callable[[File], Iterable[File]]) -> dict[File, File]:
    """Each file that is reached, with the one that it was reached from, on a shortest way."""
    reached = {root: root for root in sorted(roots)}
    pending = deque(reached)
    while pending:
        file = pending.popleft()
        for other in sorted({other for other in follow(file) if other not in reached}):
            reached[other] = file
            pending.append(other)
    return reached
