"""Asks the identity service what a unit's names mean, and keeps what the unit has to tell it in turn."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import copy

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.labelled_connections import identity_of, lead_to_different_places
from lineage_pipeline.compiler.identity.partitions import is_plain_file
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.identity.written import MOST_RIVALS, Identity, Standing, WrittenName
from lineage_pipeline.compiler.resolver.copies import Copies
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
        self.copies = Copies()
        self._environment = environment
        self._identities: dict[TableKey, Identity] = {}
        self._names: dict[WrittenName, None] = {}
        self._declared: dict[TableKey, tuple[Standing, tuple[str, ...]]] = {}
        self._given_rows: set[tuple[TableKey, str]] = set()
        self._mentions: set[Site] = set()

    def without_gaps(self) -> "Naming":
        """For a query whose gaps are dropped, so that a later one still reports its own."""
        other = copy(self)
        other.doubted = set()
        return other

    def identity(self, name: WrittenName, site: Site) -> Identity:
        """The statement at this site writes the name."""
        self._names[name] = None
        self.copies.note_name(name, site)
        return identity_of(name, self.asked)

    def asked(self, key: TableKey) -> Identity:
        if key not in self._identities:
            may_join = key.namespace != UNKNOWN_NAMESPACE and not (key.is_file and is_plain_file(key))
            self._identities[key] = (may_join and self._environment.identity(key)) or Identity(key)
        return self._identities[key]

    def note_mention(self, site: Site) -> None:
        """The statement at this site moves no data."""
        self._mentions.add(site)

    def note_new_rows(self, name: WrittenName) -> None:
        """The table gets rows, as a copy does and an update does not."""
        self._given_rows.add((name.key, name.connection))

    def note_declaration(self, key: TableKey, standing: Standing, columns: Sequence[str]) -> None:
        if standing >= self._declared.get(key, (Standing.USED,))[0]:
            self._declared[key] = standing, tuple(column.lower() for column in columns[:_TELLING_COLUMNS])

    def told(self) -> Iterator[WrittenName]:
        namesakes: defaultdict[str, list[TableKey]] = defaultdict(list)
        for key in self.copies.named:
            namesakes[key.name.lower()].append(key)
        labels_read = sorted({name.connection for name in self._names if self._is_only_read(name)} - {""})
        builds_model = any(standing is Standing.UNPLACED_MODEL for standing, _ in self._declared.values())
        for name in self._names:
            key = name.key
            standing, columns = self._declared.get(key) or (self._standing(key, builds_model=builds_model), ())
            apart_from = self.copies.apart_from(key, namesakes[key.name.lower()], self._declared)
            labels = labels_read if name.connection and (key, name.connection) in self._given_rows else ()
            fed_from = tuple(label for label in labels if lead_to_different_places(label, name.connection))
            if key.namespace != UNKNOWN_NAMESPACE:
                yield replace(name, standing=standing, columns=columns, apart_from=apart_from, fed_from=fed_from)

    def _standing(self, key: TableKey, *, builds_model: bool) -> Standing:
        """Of a table that the unit does not declare."""
        if key in self.copies.written:
            return Standing.WRITTEN
        if self.copies.named[key] <= self._mentions:
            return Standing.MENTIONED
        return Standing.FEEDS_A_MODEL if builds_model else Standing.USED

    def _is_only_read(self, name: WrittenName) -> bool:
        return (name.key, name.connection) not in self._given_rows and not self.copies.named[name.key] <= self._mentions
