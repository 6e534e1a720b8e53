"""Decides which table a name means, given all the names in the estate that end in the same word.

A name that lacks its engine, server or database joins the one fuller name that agrees with it. With several, its own
project decides, or else it stays as it is. Two different known servers or databases never join.
"""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import sql_engine_of
from lineage_pipeline.compiler.identity.filling import in_production, is_telling, may_fill, with_stand_ins_as_holes
from lineage_pipeline.compiler.identity.fuller import all_combined, combined, differs_only_in_schema, says_no_more
from lineage_pipeline.compiler.identity.holes import has_hole, is_hole
from lineage_pipeline.compiler.identity.namesakes import Declaration, Namesakes
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import MOST_RIVALS, Identity, Project, Standing
from lineage_pipeline.core.model.spellings import NameRule


class Joining:
    def __init__(self, names: Namesakes) -> None:
        self._names = names
        self._decided = cache(self._decide)
        self._fuller_names = cache(self._find_fuller_names)

    def identity(self, key: TableKey, project: Project) -> Identity:
        if table := self._names.on_other_connections.get((project.source, key)):
            return Identity(table, NameRule.OTHER_CONNECTION)
        found = self._as_its_declarers(self._names.spelled(key), project)
        return found if found.rule or found.key == key else replace(found, rule=NameRule.SAME_PATTERN)

    def _as_its_declarers(self, key: TableKey, project: Project) -> Identity:
        """A project that only uses a table follows those that declare it under the same name, if they are sure."""
        declaring = {declared.project for declared in self._names.declarations.get(key, ())}
        if not declaring or project in declaring or project.is_live:
            return self._decided(key, project)
        nearest = {other for other in declaring if other.source == project.source} or declaring
        theirs = [self._decided(key, other) for other in sorted(nearest)]
        if any(identity.rivals for identity in theirs):
            return self._decided(key, project)
        tables = sorted({identity.key for identity in theirs})
        return theirs[0] if len(tables) == 1 else Identity(key, None, tuple(tables[:MOST_RIVALS]))

    def _decide(self, key: TableKey, project: Project) -> Identity:
        if found := self._in_another_schema(key, project):
            return found
        if not (fuller := self._fuller_names(key, project)):
            return self._as_deployed(key, project) or Identity(key)
        if table := self._one_table(key, fuller):
            return Identity(table, NameRule.ONE_FULLER_NAME if combined(key, table) else NameRule.OWNER)
        for nearest in self._nearest_first(key, fuller, project):
            if table := self._one_table(key, nearest):
                return Identity(table, NameRule.OWN_PROJECT)
        return self._undecided(key, fuller)

    def _in_another_schema(self, key: TableKey, project: Project) -> Identity | None:
        if has_hole(key.schema) or _is_partly_known(key.database) or with_stand_ins_as_holes(key) != key:
            return self._with_holes_filled(key, project)
        if self._names.standings.get(key) is Standing.UNPLACED_MODEL:
            return self._where_it_is_read(key, project)
        return self._outside_the_routine(key, project) if key.schema and key in self._names.only_assumed else None

    def _with_holes_filled(self, key: TableKey, project: Project) -> Identity | None:
        """A table that is copied from one unknown place to another is not the same table in both."""
        names, pattern = self._names, with_stand_ins_as_holes(key)
        if any(has_hole(other.database + other.schema) for other in names.copied.get((project.source, key), ())):
            return None
        stated = self._of_its_source(names.with_stated_schema, project)
        meant = in_production((other for other in stated if _fills(other, pattern)), pattern)
        tables = {self._as_its_declarers(other, project).key for other in meant}
        if len(tables) != 1 or any(self._is_copy(key, project, other) for other in meant):
            return None
        if any(self._is_declared_apart(key, project, other) for other in meant):
            return None
        return Identity(tables.pop(), NameRule.FILLED_IN)

    def _where_it_is_read(self, key: TableKey, project: Project) -> Identity | None:
        """What code reads, and nothing but this model could fill. A model is often named after its source."""
        names = self._names
        if not is_telling(key.name) or (key.schema and key in names.with_stated_schema):
            return None
        others = [other for other in names.with_stated_schema if differs_only_in_schema(key, other)]
        filled = {other.schema.lower() for other in others if names.standings[other] > Standing.USED}
        read = [other for other in others if other.schema.lower() not in filled and not has_hole(other.schema)]
        tables = {self._as_its_declarers(other, project).key for other in read}
        if len(tables) != 1 or any(self._is_copied(other) for other in read):
            return None
        table = tables.pop()
        is_as_full = says_no_more(replace(key, schema=table.schema), table)
        return Identity(table, NameRule.WHERE_IT_IS_READ) if is_as_full else None

    def _outside_the_routine(self, key: TableKey, project: Project) -> Identity | None:
        """The routine's schema may lack it. It is where DDL puts it, or where code with no schema finds it."""
        names, bare = self._names, replace(key, schema="")
        if bare in names.declarations or names.standings.get(bare) is Standing.SYNONYM:
            return None  # The search goes on to that.
        declared = self._of_its_source(names.declarations, project)
        others = (other for other in declared if differs_only_in_schema(key, other))
        meant = (other for other in others if not self._is_copy(key, project, other))
        tables = sorted({self._as_its_declarers(other, project).key for other in meant})
        if len(tables) > 1:
            return Identity(key, None, tuple(tables[:MOST_RIVALS]))
        if tables:
            return Identity(tables[0], NameRule.DECLARED_ELSEWHERE)
        if bare in names.with_stated_schema and not names.copied.get((project.source, key)):
            table = self._decided(bare, project).key
            return None if table == key else Identity(table, NameRule.NOT_ITS_OWN)
        return None

    def _of_its_source(self, keys: Iterable[TableKey], project: Project) -> Iterator[TableKey]:
        return (key for key in keys if any(writer.source == project.source for writer in self._names.projects[key]))

    def _as_deployed(self, key: TableKey, project: Project) -> Identity | None:
        """`Shop.Database.sqlproj` may be deployed as `shop`. A name that its own code spells is another database's."""
        if key in self._names.with_stated_database or key not in self._names.declarations:
            return None
        unplaced = replace(key, database="")
        others = [
            other
            for other in self._fuller_names(unplaced, project)
            if other.database
            and other in self._names.with_stated_database
            and project not in self._names.projects[other]
            if not self._declarations_behind(other) and not self._is_copy(key, project, other)
        ]
        table = self._one_table(unplaced, others) if others else None
        return Identity(table, NameRule.DEPLOYED_AS) if table else None

    def _find_fuller_names(self, key: TableKey, project: Project) -> list[TableKey]:
        """Those that add something to the name, and that nothing shows to be other tables."""
        others = () if project.is_live else self._names.near(key)
        fuller = [other for other in others if self._combined(key, other) not in (None, key)]
        return sorted(
            other
            for other in fuller
            if not self._is_copy(key, project, other) and not self._is_behind_a_link(key, project, other)
            if not _repeats_its_schema(other) and not self._is_declared_apart(key, project, other)
        )

    def _is_declared_apart(self, key: TableKey, project: Project, other: TableKey) -> bool:
        """Whether both are declared, in ways that cannot be of one table."""
        declarations = self._names.declared_in(project, key)
        theirs = self._declarations_behind(other) if declarations else []
        return bool(theirs) and not any(ours.may_be(their) for ours in declarations for their in theirs)

    def _combined(self, key: TableKey, other: TableKey) -> TableKey | None:
        """That two names end alike is no evidence, so an owner is only taken where one of them is declared.

        A telling name is evidence too. MySQL's owners are its databases, which any name may lack.
        """
        names, engine = self._names, sql_engine_of(other.namespace)
        is_likely = key in names.declarations or (engine is not None and engine.two_levels)
        is_likely = is_likely or (is_telling(key.name) and other in names.with_stated_schema)
        is_owner = other in names.declarations or (is_likely and other in names.used)
        return combined(key, other, any_owner=is_owner and names.standings.get(key) is not Standing.SYNONYM)

    def _is_copy(self, key: TableKey, project: Project, other: TableKey) -> bool:
        copied = self._names.copied.get((project.source, key), ())
        return other in copied or any(combined(namesake, other, any_owner=True) for namesake in copied)

    def _is_copied(self, key: TableKey) -> bool:
        """To or from a namesake, as a loader does with an application's table."""
        return any(self._names.copied.get((project.source, key)) for project in self._names.projects[key])

    def _is_behind_a_link(self, key: TableKey, project: Project, other: TableKey) -> bool:
        """What a source only reaches through a linked server is not where its code runs."""
        sources = {writer.source for writer in self._names.projects[other]}
        return not key.database and sources == {project.source} and (project.source, other) not in self._names.local

    def _declarations_behind(self, key: TableKey) -> list[Declaration]:
        """Its own in code, or else those of the projects that write it, if each has one. A live table fits any."""
        if own := self._names.declarations.get(key):
            return [] if any(declared.project.is_live for declared in own) else own
        by_project = [self._names.declared_in(project, key) for project in self._names.projects[key]]
        return [declared for own in by_project for declared in own] if all(by_project) else []

    def _one_table(self, key: TableKey, fuller: Collection[TableKey]) -> TableKey | None:
        """What all of these make of the name, if they agree. Where each adds a part, each must have no other choice."""
        table = all_combined(key, fuller)
        if table is None or table in fuller:
            return table
        choices = (
            (name, self._fuller_names(name, project)) for name in fuller for project in self._names.projects[name]
        )
        if all(all_combined(name, (key, *others)) == table for name, others in choices):
            return table
        whole = [name for name in fuller if says_no_more(key, name)]
        return self._one_table(key, whole) if 0 < len(whole) < len(fuller) else None

    def _nearest_first(self, key: TableKey, fuller: Collection[TableKey], project: Project) -> Iterator[list[TableKey]]:
        """A folder with no project file is a project only for the tables that it declares."""
        declared = [(name, own.project) for name in fuller for own in self._names.declarations.get(name, ())]
        is_project = project.is_marked or self._names.declared_in(project, key)
        tiers = (
            [name for name, declarer in declared if declarer == project],
            [name for name in fuller if is_project and project in self._names.projects[name]],
            [name for name, declarer in declared if declarer.source == project.source],
        )
        return filter(None, tiers)

    def _undecided(self, key: TableKey, fuller: Collection[TableKey]) -> Identity:
        """It still takes what the rivals have in common, if some code writes that: their engine, say."""
        rivals = self._names.fullest(fuller)
        if len(rivals) < 2:
            return Identity(key)
        common = [
            name for name in fuller if says_no_more(key, name) and all(says_no_more(name, rival) for rival in rivals)
        ]
        listed = tuple(rivals[:MOST_RIVALS])
        if len(common := self._names.fullest(common)) == 1:
            return Identity(common[0], NameRule.ONE_FULLER_NAME, listed)
        return Identity(key, None, listed)


def _is_partly_known(part: str) -> bool:
    return has_hole(part) and not is_hole(part)


def _fills(other: TableKey, key: TableKey) -> bool:
    """Whether it is the key with the holes of its schema and its database filled in."""
    if with_stand_ins_as_holes(other) != other:
        return False
    fills_database = _is_partly_known(key.database)
    if fills_database and not may_fill(other.database, key.database, key.name):
        return False
    if not may_fill(other.schema, key.schema, key.name):
        return False
    filled = replace(key, database=other.database if fills_database else key.database, schema=other.schema)
    return combined(filled, other) is not None


def _repeats_its_schema(key: TableKey) -> bool:
    """Spark's `sales.sales.orders` comes from code that qualifies a name twice, and is no fuller name of the table."""
    return key.namespace.startswith("hive:") and key.database == key.schema != ""
