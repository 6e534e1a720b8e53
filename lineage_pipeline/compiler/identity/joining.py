"""Decides which table a name means, given all the names in the estate that end in the same word.

A name that lacks its engine, server or database joins the one fuller name that agrees with it. With several, its own
project decides, or else it stays as it is. Two different known servers or databases never join.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cache

from lineage_pipeline.compiler.identity.fuller import combined
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity, Project, Standing, WrittenName
from lineage_pipeline.core.model.spellings import NameRule

_Declaration = tuple[Project, WrittenName]


class Namesakes:
    """The names whose last part is the same in any letter case, each with the project that writes it."""

    def __init__(self, names: Iterable[tuple[Project, WrittenName]]) -> None:
        self._projects: defaultdict[TableKey, set[Project]] = defaultdict(set)
        self._declarations: defaultdict[TableKey, list[_Declaration]] = defaultdict(list)
        self._apart: defaultdict[tuple[str, TableKey], set[TableKey]] = defaultdict(set)
        self._used: set[TableKey] = set()
        self._local: set[tuple[str, TableKey]] = set()
        self._by_schema: defaultdict[str, set[TableKey]] = defaultdict(set)
        for project, name in names:
            self._projects[name.key].add(project)
            self._by_schema[name.key.schema.lower()].add(name.key)
            if name.standing is Standing.DECLARED:
                self._declarations[name.key].append((project, name))
            if name.standing is not Standing.MENTIONED:
                self._used.add(name.key)
            if not name.is_remote:
                self._local.add((project.source, name.key))
            for other in name.apart_from:
                self._apart[project.source, name.key].add(other)
                self._apart[project.source, other].add(name.key)
        self._combined = cache(self._combine)
        self._own_identity = cache(self._decide)

    def identity(self, key: TableKey, project: Project) -> Identity:
        """A project that only uses a table follows those that declare it under the same name, if they agree."""
        declaring = {home for home, _ in self._declarations.get(key, ())}
        if declaring and project not in declaring and not project.is_live:
            nearest = {home for home in declaring if home.source == project.source} or declaring
            theirs = {self._own_identity(key, home) for home in nearest}
            if len(theirs) == 1 and not (one := min(theirs, key=_key)).rivals:
                return one
            if len(theirs) > 1 and not any(identity.rivals for identity in theirs):
                tables = sorted({identity.key for identity in theirs})
                return Identity(key, None, tuple(tables)) if len(tables) > 1 else min(theirs, key=repr)
        return self._own_identity(key, project)

    def _decide(self, key: TableKey, project: Project) -> Identity:
        fuller = self._fuller_names(key, project)
        if not fuller:
            return Identity(key)
        if table := self._one_table(key, fuller, project):
            is_owner = not key.schema and self._fit(key, table, any_owner=False) is None
            return Identity(table, NameRule.OWNER if is_owner else NameRule.ONE_FULLER_NAME)
        for own in self._nearest(key, fuller, project):
            if table := self._one_table(key, own, project):
                return Identity(table, NameRule.OWN_PROJECT)
        rivals = self._fullest(fuller)
        shared = [name for name in fuller if all(self._fit(name, rival) == rival for rival in rivals)]
        shared = [name for name in self._fullest(shared) if self._fit(key, name) == name]
        if len(rivals) < 2:
            return Identity(key)
        return (
            Identity(shared[0], NameRule.ONE_FULLER_NAME, rivals) if len(shared) == 1 else Identity(key, None, rivals)
        )

    def _fuller_names(self, key: TableKey, project: Project) -> list[TableKey]:
        """Those that say more than this one, and that nothing shows to be other tables."""
        if project.is_live:
            return []
        near = self._by_schema.get(key.schema.lower(), set()) | self._by_schema.get("", set())
        others = (other for other in (near if key.schema else self._projects) if self._combined(key, other) != key)
        return sorted(other for other in others if self._may_join(key, project, other))

    def _may_join(self, key: TableKey, project: Project, other: TableKey) -> bool:
        if self._combined(key, other) is None:
            return False
        if any(self._fit(copied, other) for copied in self._apart.get((project.source, key), ())):
            return False
        is_linked = all(home.source == project.source for home in self._projects[other])
        if is_linked and (project.source, other) not in self._local and not key.database:
            return False  # Code reaches it through a link, so it is not where that code runs.
        ours = self._declared_in(project, key)
        if not ours:
            return True
        theirs = [pair for pair in self._declarations.get(other, ()) if not pair[0].is_live]
        if not self._declarations.get(other):
            by_project = [self._declared_in(home, other) for home in self._projects[other]]
            theirs = [pair for pairs in by_project for pair in pairs] if all(by_project) else []
        return not theirs or any(_may_be_one_table(own, their) for own in ours for their in theirs)

    def _one_table(self, key: TableKey, fuller: Collection[TableKey], project: Project) -> TableKey | None:
        """What all of these make of the name, if they agree. Where each adds a part, each must have no other choice."""
        table = _together(key, fuller)
        if table is None or table in fuller:
            return table
        choices = ((name, self._fuller_names(name, home)) for name in fuller for home in self._projects[name])
        if all(_together(name, (key, *others)) == table for name, others in choices):
            return table
        whole = [name for name in fuller if self._fit(key, name) == name]
        return self._one_table(key, whole, project) if 0 < len(whole) < len(fuller) else None

    def _nearest(self, key: TableKey, fuller: Collection[TableKey], project: Project) -> Iterator[list[TableKey]]:
        """The names that come first, best first. A mere folder is a project only for the tables that it declares."""
        declared = [(name, home) for name in fuller for home, _ in self._declarations.get(name, ())]
        tiers = (
            [name for name, home in declared if home == project],
            [name for name in fuller if project in self._projects[name]]
            if project.is_marked or self._declared_in(project, key)
            else [],
            [name for name, home in declared if home.source == project.source],
        )
        return filter(None, tiers)

    def _declared_in(self, project: Project, key: TableKey) -> list[_Declaration]:
        """Its declarations there, under this name or one that says less."""
        fitting = (pairs for name, pairs in self._declarations.items() if self._fit(name, key) == key)
        return [pair for pairs in fitting for pair in pairs if pair[0] == project]

    def _fullest(self, names: Collection[TableKey]) -> tuple[TableKey, ...]:
        return tuple(
            name for name in names if not any(other != name and self._fit(name, other) == other for other in names)
        )

    def _combine(self, key: TableKey, other: TableKey) -> TableKey | None:
        """That two names end alike is no evidence, so an owner is only taken where one of them is declared."""
        any_owner = other in self._declarations or (key in self._declarations and other in self._used)
        return combined(key, other, any_owner=any_owner)

    @staticmethod
    def _fit(key: TableKey, other: TableKey, *, any_owner: bool = True) -> TableKey | None:
        return combined(key, other, any_owner=any_owner)


def _key(identity: Identity) -> TableKey:
    return identity.key


def _together(key: TableKey, others: Iterable[TableKey]) -> TableKey | None:
    """Names go before holes, since two holes agree only through a name."""
    table: TableKey | None = key
    for other in sorted(others, key=lambda other: "{" in other.namespace + other.database):
        table = table and combined(table, other, any_owner=True)
    return table


def _may_be_one_table(one: _Declaration, other: _Declaration) -> bool:
    """Two projects that each declare `users` have two tables. A dump and the migrations beside it have one."""
    (home, name), (other_home, other_name) = one, other
    fewer, more = sorted((set(name.columns), set(other_name.columns)), key=len)
    if not fewer <= more:
        return False
    is_one_product = home.source == other_home.source and not (home.is_marked and other_home.is_marked)
    return home == other_home or (bool(fewer) and is_one_product)
