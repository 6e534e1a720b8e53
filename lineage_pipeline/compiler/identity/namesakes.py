"""All that an estate's code says of the tables whose names end in one word, arranged for the rules that join them."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.fuller import known_parts, says_no_more
from lineage_pipeline.compiler.identity.labelled_connections import on_its_connection, on_other_connections
from lineage_pipeline.compiler.identity.patterns import first_spellings, pattern_key
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Project, Standing, WrittenName
from lineage_pipeline.core.model.spellings import NameRule


class Declaration(NamedTuple):
    project: Project
    columns: frozenset[str]

    def may_be(self, other: "Declaration") -> bool:
        """Two projects that each declare `users` have two tables. A dump and the migrations beside it have one."""
        if not (self.columns <= other.columns or other.columns <= self.columns):
            return False
        ours, theirs = self.project, other.project
        is_one_product = ours.source == theirs.source and not (ours.is_marked and theirs.is_marked)
        return ours == theirs or bool(self.columns and other.columns and is_one_product)


class Namesakes:
    """By name: the `projects` that write it and its `declarations`. `used` are those that are more than mentioned.

    `standings` has the highest that any unit gives each.
    Those `with_stated_database` have it from more than a project file's name. Those `with_stated_schema` have it,
    or lack it, in some code's own words; those `only_assumed` stand nowhere but in routines that may look elsewhere.
    By source and name: the namesakes that it is `copied` to or from. `local` are those that need no link to a server.
    Those `on_other_connections` join nothing, and are left out of the rest.
    """

    def __init__(self, names: Iterable[tuple[Project, WrittenName]]) -> None:
        self.projects: dict[TableKey, set[Project]] = {}
        self.declarations: dict[TableKey, list[Declaration]] = {}
        self.used: set[TableKey] = set()
        self.with_stated_database: set[TableKey] = set()
        self.with_stated_schema: set[TableKey] = set()
        self.standings: dict[TableKey, Standing] = {}
        self.copied: defaultdict[tuple[str, TableKey], set[TableKey]] = defaultdict(set)
        self.local: set[tuple[str, TableKey]] = set()
        names = list(names)
        self._spellings = first_spellings(name.key for _, name in names)
        self.on_other_connections = on_other_connections(names)
        for project, name in names:
            if (project.source, on_its_connection(name)) in self.on_other_connections:
                continue
            apart_from = tuple(map(self.spelled, name.apart_from))
            self._add(project, replace(name, key=self.spelled(name.key), apart_from=apart_from))
        placed = {self.spelled(name.key) for _, name in names if not name.schema_is_assumed}
        self.only_assumed = self.projects.keys() - placed - self.declarations.keys()
        self._by_part: defaultdict[tuple[int, str], list[TableKey]] = defaultdict(list)
        for key in self.projects:
            for part in enumerate(known_parts(key)):
                self._by_part[part].append(key)

    def _add(self, project: Project, name: WrittenName) -> None:
        self.projects.setdefault(name.key, set()).add(project)
        self.standings[name.key] = max(name.standing, self.standings.get(name.key, name.standing))
        if name.standing in (Standing.DECLARED, Standing.UNPLACED_MODEL):
            self.declarations.setdefault(name.key, []).append(Declaration(project, frozenset(name.columns)))
        if name.standing is not Standing.MENTIONED:
            self.used.add(name.key)
        if not name.database_is_assumed:
            self.with_stated_database.add(name.key)
        if not name.schema_is_assumed and NameRule.DEFAULT_SCHEMA not in name.rules:
            self.with_stated_schema.add(name.key)
        if not name.is_remote:
            self.local.add((project.source, name.key))
        for other in name.apart_from:
            self.copied[project.source, name.key].add(other)
            self.copied[project.source, other].add(name.key)

    def spelled(self, key: TableKey) -> TableKey:
        """All the above know a pattern by one of its spellings."""
        return self._spellings.get(pattern_key(key), key)

    def near(self, key: TableKey) -> Collection[TableKey]:
        """At least those that do not contradict it. A thousand tenants' `orders` need not all be compared."""
        choices = (
            (self._by_part[place, part], self._by_part[place, ""])
            for place, part in enumerate(known_parts(key))
            if part
        )
        fewest = min(choices, key=lambda pair: len(pair[0]) + len(pair[1]), default=None)
        return [*fewest[0], *fewest[1]] if fewest else self.projects

    def declared_in(self, project: Project, key: TableKey) -> list[Declaration]:
        """The project's declarations under this name, or under one that says less."""
        names = (name for name in self.near(key) if name in self.declarations and says_no_more(name, key))
        return [declared for name in names for declared in self.declarations[name] if declared.project == project]

    def fullest(self, names: Collection[TableKey]) -> list[TableKey]:
        """Those of the names that no other of them adds to."""
        among = set(names)
        return [
            name
            for name in names
            if not any(other in among and other != name and says_no_more(name, other) for other in self.near(name))
        ]
