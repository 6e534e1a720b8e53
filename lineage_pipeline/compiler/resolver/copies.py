"""Notes where a unit names and fills its tables, to tell which namesakes it shows to be two tables."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from lineage_pipeline.compiler.identity.fuller import combined, differs_only_in_schema
from lineage_pipeline.compiler.identity.holes import has_hole, is_hole
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import WrittenName
from lineage_pipeline.compiler.resolver.values import Site

_Sites = defaultdict[TableKey, set[Site]]


class Copies:
    """By table, the statements in which it is `named` and those in which it is `written`."""

    def __init__(self) -> None:
        self.named: _Sites = defaultdict(set)
        self.written: _Sites = defaultdict(set)
        self._named_outside_subqueries: _Sites = defaultdict(set)
        self._updated: _Sites = defaultdict(set)
        self._filled_from: _Sites = defaultdict(set)
        self._assumed: set[TableKey] = set()
        self._subqueries = 0

    def note_name(self, name: WrittenName, site: Site) -> None:
        self.named[name.key].add(site)
        if not self._subqueries:
            self._named_outside_subqueries[name.key].add(site)
        if name.schema_is_assumed:
            self._assumed.add(name.key)

    def note_write(self, key: TableKey, site: Site, rows_from: Iterable[Site] | None) -> None:
        """The statement at this site changes the table. If it adds rows, they are `rows_from` those statements."""
        self.written[key].add(site)
        if rows_from is None:
            self._updated[key].add(site)
        else:
            self._filled_from[key].update(rows_from)

    @contextmanager
    def in_subquery(self) -> Iterator[None]:
        """`INSERT INTO t ... WHERE NOT EXISTS (SELECT 1 FROM crm.t)` most likely looks at the table that it fills."""
        self._subqueries += 1
        try:
            yield
        finally:
            self._subqueries -= 1

    def apart_from(
        self, key: TableKey, namesakes: Iterable[TableKey], declared: Collection[TableKey]
    ) -> tuple[TableKey, ...]:
        """A path that the unit also has in another bucket is most likely copied between them."""
        others = (other for other in namesakes if other != key)
        if key.is_file and has_hole(key.namespace):
            return tuple(others)
        if key not in self.written:
            return ()
        return tuple(other for other in others if self._might_join(key, other) and self._is_other(key, other, declared))

    def _is_other(self, key: TableKey, other: TableKey, declared: Collection[TableKey]) -> bool:
        """`INSERT INTO dbo.t SELECT * FROM crm.dbo.t` shows two tables, and so does a script that creates both."""
        if other in self.written:
            return key in declared and other in declared
        if not self.written[key].isdisjoint(self._named_outside_subqueries[other]):
            return True
        if not self._updated[key].isdisjoint(self.named[other]) and self._assumed.isdisjoint((key, other)):
            return True
        # A client's unknown project is most likely the one in which its queries look.
        lacks_only_a_hole = not other.database and is_hole(key.database)
        return not lacks_only_a_hole and not self._filled_from[key].isdisjoint(self._named_outside_subqueries[other])

    def _might_join(self, key: TableKey, other: TableKey) -> bool:
        if key in self._assumed and other in self._assumed:
            return False  # They are the places in which one name is looked for.
        if key in self._assumed or other in self._assumed:
            return True
        has_holes = "{" in key.database + key.schema + other.database + other.schema
        return has_holes or combined(key, other, any_owner=True) is not None or differs_only_in_schema(key, other)
