"""Asks the identity service what a unit's names mean, and keeps what the unit has to tell it in turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.fuller import combined
from lineage_pipeline.compiler.identity.holes import has_hole, is_hole
from lineage_pipeline.compiler.identity.labelled_connections import identity_of, lead_to_different_places
from lineage_pipeline.compiler.identity.partitions import is_plain_file
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.identity.written import MOST_RIVALS, Identity, Standing, WrittenName
from lineage_pipeline.compiler.resolver.environment import Environment
from lineage_pipeline.compiler.resolver.values import Site

# Enough to tell two products' tables apart.
_TELLING_COLUMNS = 8


def listed(rivals: Sequence[TableKey]) -> str:
    names = [f"{table.namespace}/{table.id.name}" for table in rivals]
    return f"{', '.join(names[:-1])} or {names[-1]}{', among others' if len(names) == MOST_RIVALS else ''}"


class Naming:
    """Nothing that it tells depends on an answer, so the names of an estate settle at once."""

    def __init__(self, environment: Environment) -> None:
        self.doubted: set[TableKey] = set()
        self._environment = environment
        self._identities: dict[TableKey, Identity] = {}
        self._names: dict[WrittenName, None] = {}
        self._declared: dict[TableKey, tuple[Standing, tuple[str, ...]]] = {}
        self._sites: defaultdict[TableKey, set[Site]] = defaultdict(set)
        self._written: defaultdict[TableKey, set[Site]] = defaultdict(set)
        self._given_rows: set[tuple[TableKey, str]] = set()
        self._mentions: set[Site] = set()
        self._updated: defaultdict[TableKey, set[Site]] = defaultdict(set)
        self._filled_from: defaultdict[TableKey, set[Site]] = defaultdict(set)
        self._outer_sites: defaultdict[TableKey, set[Site]] = defaultdict(set)
        self._subqueries = 0
        self._assumed: set[TableKey] = set()

    def without_gaps(self) -> "Naming":
        """For a query whose gaps are dropped, so that a later one still reports its own."""
        other = copy(self)
        other.doubted = set()
        return other

    def identity(self, name: WrittenName, site: Site) -> Identity:
        """The statement at this site writes the name."""
        self._names[name] = None
        self._sites[name.key].add(site)
        if not self._subqueries:
            self._outer_sites[name.key].add(site)
        if name.schema_is_assumed:
            self._assumed.add(name.key)
        return identity_of(name, self.asked)

    @contextmanager
    def in_subquery(self) -> Iterator[None]:
        """`INSERT INTO t ... WHERE NOT EXISTS (SELECT 1 FROM crm.t)` most likely looks at the table that it fills."""
        self._subqueries += 1
        try:
            yield
        finally:
            self._subqueries -= 1

    def asked(self, key: TableKey) -> Identity:
        if key not in self._identities:
            may_join = key.namespace != UNKNOWN_NAMESPACE and not (key.is_file and is_plain_file(key))
            self._identities[key] = (may_join and self._environment.identity(key)) or Identity(key)
        return self._identities[key]

    def note_mention(self, site: Site) -> None:
        """The statement at this site moves no data."""
        self._mentions.add(site)

    def note_write(self, key: TableKey, site: Site, rows_from: Iterable[Site] | None) -> None:
        """The statement at this site changes the table. If it adds rows, they are `rows_from` those statements."""
        self._written[key].add(site)
        if rows_from is None:
            self._updated[key].add(site)
        else:
            self._filled_from[key].update(rows_from)

    def note_new_rows(self, name: WrittenName) -> None:
        """The table gets rows, as a copy does and an update does not."""
        self._given_rows.add((name.key, name.connection))

    def note_declaration(self, key: TableKey, standing: Standing, columns: Sequence[str]) -> None:
        if standing >= self._declared.get(key, (Standing.USED,))[0]:
            self._declared[key] = standing, tuple(column.lower() for column in columns[:_TELLING_COLUMNS])

    def told(self) -> Iterator[WrittenName]:
        namesakes: defaultdict[str, list[TableKey]] = defaultdict(list)
        for key in self._sites:
            namesakes[key.name.lower()].append(key)
        labels_read = sorted({name.connection for name in self._names if self._is_only_read(name)} - {""})
        builds_model = any(standing is Standing.UNPLACED_MODEL for standing, _ in self._declared.values())
        for name in self._names:
            key = name.key
            standing, columns = self._declared.get(key) or (self._standing(key, builds_model=builds_model), ())
            apart_from = self._apart_from(key, namesakes[key.name.lower()])
            labels = labels_read if name.connection and (key, name.connection) in self._given_rows else ()
            fed_from = tuple(label for label in labels if lead_to_different_places(label, name.connection))
            if key.namespace != UNKNOWN_NAMESPACE:
                yield replace(name, standing=standing, columns=columns, apart_from=apart_from, fed_from=fed_from)

    def _standing(self, key: TableKey, *, builds_model: bool) -> Standing:
        """Of a table that the unit does not declare."""
        if key in self._written:
            return Standing.WRITTEN
        if self._sites[key] <= self._mentions:
            return Standing.MENTIONED
        return Standing.FEEDS_A_MODEL if builds_model else Standing.USED

    def _apart_from(self, key: TableKey, namesakes: Sequence[TableKey]) -> tuple[TableKey, ...]:
        """A path that the unit also has in another bucket is most likely copied between them."""
        if key.is_file and has_hole(key.namespace):
            return tuple(other for other in namesakes if other != key)
        return tuple(other for other in namesakes if self._is_other(key, other)) if key in self._written else ()

    def _is_only_read(self, name: WrittenName) -> bool:
        return (name.key, name.connection) not in self._given_rows and not self._sites[name.key] <= self._mentions

    def _is_other(self, key: TableKey, other: TableKey) -> bool:
        """`INSERT INTO dbo.t SELECT * FROM crm.dbo.t` shows two tables, and so does a script that creates both."""
        if other == key or not self._might_join(key, other):
            return False
        if other in self._written:
            return key in self._declared and other in self._declared
        if not self._written[key].isdisjoint(self._outer_sites[other]):
            return True
        if not self._updated[key].isdisjoint(self._sites[other]) and self._assumed.isdisjoint((key, other)):
            return True
        # A client's unknown project is most likely the one in which its queries look.
        lacks_only_a_hole = not other.database and is_hole(key.database)
        return not lacks_only_a_hole and not self._filled_from[key].isdisjoint(self._outer_sites[other])

    def _might_join(self, key: TableKey, other: TableKey) -> bool:
        if key in self._assumed and other in self._assumed:
            return False  # They are the places in which one name is looked for.
        if key in self._assumed or other in self._assumed:
            return True
        has_holes = "{" in key.database + key.schema + other.database + other.schema
        return has_holes or combined(key, other, any_owner=True) is not None
