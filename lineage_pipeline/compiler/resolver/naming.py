"""Asks the identity service what a unit's names mean, and keeps what the unit has to tell it in turn."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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
        self._filled_from: defaultdict[TableKey, set[Site]] = defaultdict(set)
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
        if name.schema_is_assumed:
            self._assumed.add(name.key)
        return identity_of(name, self.asked)

    def asked(self, key: TableKey) -> Identity:
        if key not in self._identities:
            may_join = key.namespace != UNKNOWN_NAMESPACE and not (key.is_file and is_plain_file(key))
            self._identities[key] = (may_join and self._environment.identity(key)) or Identity(key)
        return self._identities[key]

    def note_mention(self, site: Site) -> None:
        """The statement at this site moves no data."""
        self._mentions.add(site)

    def note_write(self, key: TableKey, site: Site, rows_from: Iterable[Site]) -> None:
        """The statement at this site changes the table. `rows_from` are the earlier ones whose rows it stores."""
        self._written[key].add(site)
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
        for name in self._names:
            key = name.key
            if name.connection and (key, name.connection) in self._given_rows:
                others = (label for label in labels_read if lead_to_different_places(label, name.connection))
                name = replace(name, fed_from=tuple(others))
            if key in self._declared:
                name = replace(name, standing=self._declared[key][0], columns=self._declared[key][1])
            elif self._sites[key] <= self._mentions and key not in self._written:
                name = replace(name, standing=Standing.MENTIONED)
            if key in self._written and len(alike := namesakes[key.name.lower()]) > 1:
                name = replace(name, apart_from=tuple(other for other in alike if self._is_other(key, other)))
            elif key.is_file and has_hole(key.namespace):
                name = replace(name, apart_from=tuple(other for other in namesakes[key.name.lower()] if other != key))
            if key.namespace != UNKNOWN_NAMESPACE:
                yield name

    def _is_only_read(self, name: WrittenName) -> bool:
        return (name.key, name.connection) not in self._given_rows and not self._sites[name.key] <= self._mentions

    def _is_other(self, key: TableKey, other: TableKey) -> bool:
        """`INSERT INTO dbo.t SELECT * FROM crm.dbo.t` shows two tables, and so does a script that creates both."""
        if other == key or not self._might_join(key, other):
            return False
        if other in self._written:
            return key in self._declared and other in self._declared
        if not self._written[key].isdisjoint(self._sites[other]):
            return True
        # A client's unknown project is most likely the one in which its queries look.
        lacks_only_a_hole = not other.database and is_hole(key.database)
        return not lacks_only_a_hole and not self._filled_from[key].isdisjoint(self._sites[other])

    def _might_join(self, key: TableKey, other: TableKey) -> bool:
        if key in self._assumed and other in self._assumed:
            return False  # They are the places in which one name is looked for.
        if key in self._assumed or other in self._assumed:
            return True
        has_holes = "{" in key.database + key.schema + other.database + other.schema
        return has_holes or combined(key, other, any_owner=True) is not None
