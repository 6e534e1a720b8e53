"""The state of a unit while it links: its context, variables and temporary tables. Looks up tables and routines."""

import dataclasses
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.aliases import apply_aliases
from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.identity.files import located_file
from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.tables import Context, TableKey
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE, is_wholly_unknown, unknown_key
from lineage_pipeline.compiler.identity.written import Identity, WrittenName
from lineage_pipeline.compiler.resolver.definitions import Definition, LinkedAlteration
from lineage_pipeline.compiler.resolver.environment import Altered, Created, Environment, FoundTable, Overloads, Routine
from lineage_pipeline.compiler.resolver.findings import HOLE, Findings
from lineage_pipeline.compiler.resolver.mounts import MOUNTED, behind_mounts
from lineage_pipeline.compiler.resolver.naming import Naming, listed
from lineage_pipeline.compiler.resolver.overloads import fitting
from lineage_pipeline.compiler.resolver.placeholders import Placeholders
from lineage_pipeline.compiler.resolver.values import ROWS, Relation, Site, Value
from lineage_pipeline.compiler.resolver.waypoints import Ephemeral
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.core.model.settings import LinkOptions
from lineage_pipeline.core.model.spellings import NameRule
from lineage_pipeline.core.plan.query import Location, Name, Plan
from lineage_pipeline.core.plan.steps import Body, OnConnection

ALIASED = Basis(Confidence.INFERRED, NameRule.ALIAS.reason)
FILLED = Basis(Confidence.INFERRED, NameRule.PLACEHOLDER.reason, interpolated=True)
EXAMPLE = Basis(Confidence.SPECULATIVE, "the name is from a usage example or from nearby settings", interpolated=True)
REDIRECTED = Basis(Confidence.INFERRED, "the name is a synonym or a stage")
ON_THE_CALLERS_PATH = Basis(Confidence.INFERRED, "the routine's own schema declares it, and the search path's do not")

_TEMPORARY_SCHEMAS = {"pg_temp", "_session", "session", "global_temp"}
_WITH_SESSION_TABLES = ("postgres", "redshift", "snowflake", "mysql", "bigquery", "teradata", "sql")
_UNDECLARED = Definition()
_FILE = Definition(DatasetKind.FILE)
_MOST_REDIRECTS = 8
_MOST_GENERATIONS = 4

LocalName = tuple[str, ...]


@dataclass
class Memory:
    """The variables and temporary tables, which each branch of the code gets a copy of."""

    variables: dict[str, Value] = field(default_factory=dict)
    tables: dict[LocalName, Relation] = field(default_factory=dict)

    def copy(self) -> "Memory":
        return Memory(dict(self.variables), dict(self.tables))


class Session:
    def __init__(self, body: Body, options: LinkOptions, environment: Environment, findings: Findings) -> None:
        self.environment = environment
        self.findings = findings
        self.scoping = body.scoping
        self.connection_label = ""
        self.basis = body.basis
        self.context = starting_context(body.engine, options)
        # The holes of a program are its own variables, and no client's.
        self.placeholders = Placeholders(None if body.scoping.many_steps else environment.usual_value)
        self.naming = Naming(environment)
        self.memory = Memory()
        self.cursors: dict[str, Plan] = {}
        self.local_definitions: dict[LocalName, Definition] = {}
        self.local_homes: dict[LocalName, TableKey] = {}
        self.defined: dict[TableKey, Definition] = {}
        self.columns_seen: set[tuple[NodeId, str]] = set()
        self.unread_rows: dict[LocalName, tuple[FoundTable, Site, int]] = {}
        self.received: dict[LocalName, Relation] = {}  # The caller's tables, as the routine at hand got them.
        self.borrowed: set[str] = set()
        self.may_borrow = False
        self.session_tables: dict[LocalName, FoundTable] = {}
        self.ephemeral: Ephemeral | None = None
        self.ephemeral_models: dict[LocalName, NodeId] = {}
        self.package: tuple[str, ...] = ()
        self.outermost_routine = ""
        self.calling: list[NodeId] = []  # The routines that are being run with the names that their callers pass.
        self.runs_with_names = 0
        self.other_snippets = body.other_snippets
        self._bases = dict(body.bases)
        self._own_basis = body.basis
        self._aliases = options.aliases
        self._home = self.context
        self._assumed_database = self.context.database if options.database_is_assumed else None

    def for_references(self) -> "Session":
        """A session in the same state, in which a query leaves nothing behind but its references."""
        other = copy(self)
        other.findings, other.memory = self.findings.for_references(), self.memory.copy()
        other.columns_seen, other.unread_rows, other.naming = set(), {}, self.naming.without_gaps()
        return other

    def connection(self, step: OnConnection) -> Context:
        """Where a connection starts."""
        home = self._home
        server, database = self.filled_place(step.engine, step.server, step.database)
        if engine_named(step.engine).scheme != home.engine.scheme or server not in ("", home.server):
            home = Context(home.engine)
        schema = step.schema or ("" if step.database else "".join(home.search_path[:1]))
        options = LinkOptions(server or home.server, database or home.database, schema)
        return starting_context(step.engine, options)

    def filled_place(self, engine: str, server: str, database: str) -> tuple[str, str]:
        """A server and a database with the client's variables filled in, as for `OPENQUERY([$(Server)], ...)`."""
        if "{" not in server and "{" not in database:
            return server, database
        host, name = self.placeholders.fill(server), self.placeholders.fill(database)
        return (
            server if host == server else host.lower(),
            database if name == database else engine_named(engine).fold_table(name),
        )

    @property
    def has_plain_temporary_names(self) -> bool:
        """Whether a temporary table is named like any other, and outlives the routine that creates it."""
        return self.context.engine.scheme in _WITH_SESSION_TABLES

    def local_name(self, name: Name) -> LocalName:
        return name.parts[-1:] if len(name.parts) > 1 and name.parts[-2].lower() in _TEMPORARY_SCHEMAS else name.parts

    def local(self, name: Name) -> LocalName | None:
        """The temporary table that a name means, if any."""
        parts = self.local_name(name)
        # Only T-SQL qualifies such a name, as in `tempdb..#t`. `Shop.# Measures` is an ordinary table of a BI model.
        may_be_marked = len(parts) == 1 or self.context.engine.scheme in ("mssql", "sql")
        if parts in self.memory.tables or (may_be_marked and "".join(parts[-1:]).startswith(("#", "@"))):
            return parts
        if not self.memory.tables:
            return None
        if same := self._same_temporary_table(name):
            return same
        # A frame's view is named in lower case, since its reader does not know the engine.
        if (
            self.context.engine is engine_named("snowflake")
            and (lower := (".".join(parts).lower(),)) in self.memory.tables
        ):
            return lower
        return next((local for local in self.memory.tables if local[-1:] == parts), None)

    def note_temporary_use(self, local: LocalName) -> None:
        """One that this code has not created may be its caller's."""
        if self.may_borrow and len(local) == 1 and local not in self.local_homes and not local[0].startswith("@"):
            self.borrowed.add(local[0])

    def _same_temporary_table(self, name: Name) -> LocalName | None:
        """Snowflake and MySQL keep temporary tables in ordinary schemas, so any spelling of its place finds one."""
        if self.context.engine.scheme not in ("snowflake", "mysql"):
            return None
        for local, home in self.local_homes.items():
            if local in self.memory.tables and local[-1:] == name.parts[-1:]:
                key = self.context.candidates(name.parts)[0]
                is_same_database = key.database == home.database or "" in (key.database, home.database)
                if is_same_database and key.schema == home.schema != "":
                    return local
        return None

    def place(self, name: Name, rows: Relation | None = None) -> tuple[TableKey, Basis]:
        """Where a new table of this name goes."""
        key, basis = self.meaning(name)
        self.note_write(name, rows)
        self._check_holes(key, name.line)
        return key, basis

    def routine_place(self, name: Name) -> TableKey:
        key = self.written(name)[0][0].key
        self._check_holes(key, name.line)
        return key

    def meaning(self, name: Name) -> tuple[TableKey, Basis]:
        """The table that a name means where none is declared."""
        (written, *_), basis = self.written(name)
        identity = self._identity(written)
        return identity.key, basis.weakest(self._basis_of_join(written, identity, name.line))

    def known_as(self, name: Name) -> TableKey:
        """The same for a name that is no lasting table's, and so says nothing of any."""
        key = self.written(name)[0][0].key
        return self.naming.asked(key).key

    def note_write(self, name: Name, new_rows: Relation | None = None) -> None:
        first, *others = self.written(name)[0]
        sites = [origin.site for origin in new_rows.effects if origin.column == ROWS] if new_rows else None
        for written in (first, *others) if first.schema_is_assumed else (first,):
            self.naming.copies.note_write(written.key, self.findings.site, sites)
        if new_rows:
            self.naming.note_new_rows(first)

    def as_owner(self, kind: str, owner: tuple[str, ...]) -> Context:
        """Where the body of a routine or a view looks for names, given the database and the schema before its own."""
        context = self.context
        if kind == "routine" and context.engine.scheme == "postgres":
            own_schema = "".join(owner[-1:])
            return dataclasses.replace(context, own_schema=own_schema, path_is_assumed=bool(context.search_path))
        if not owner or kind not in context.engine.in_own_schema or any(map(has_hole, owner)):
            return context
        database, schema = (context.database, *owner)[-2:]
        if context.engine.scheme == "mssql":
            return dataclasses.replace(context, own_schema="" if schema == context.engine.default_schema else schema)
        if context.engine.scheme == "mysql":  # It looks in no other database.
            return dataclasses.replace(context, database=database, search_path=(schema,))
        others = context.search_path or (("",) if context.engine.has_owners else ())
        path = tuple(dict.fromkeys((schema, *others)))
        return dataclasses.replace(
            context, database=database, search_path=path, path_is_assumed=context.engine.has_owners
        )

    def renamed(self, old: Name, new: Name) -> TableKey:
        """A table that is given a bare new name stays in its schema."""
        home = self.table(old, follow=False).key
        key, _ = self.place(Name((*old.parts[:-1], *new.parts), new.line) if len(new.parts) == 1 else new)
        is_known = UNKNOWN_NAMESPACE not in (home.namespace, key.namespace)
        is_elsewhere = is_known and len(new.parts) == 1 and home.schema != key.schema
        return replace(home, name=key.name) if is_elsewhere else key

    def dataset(self, source: Name | Location) -> FoundTable:
        table = self.table(source) if isinstance(source, Name) else self.file(source)
        if table.key.is_file:
            self.findings.files.add(table.key.id)
        elif isinstance(source, Name) and self.has_plain_temporary_names and not table.definition.schema.columns:
            self.note_temporary_use(self.local_name(source))
        self._check_holes(table.key, source.line)
        return table

    def table(self, name: Name, *, follow: bool = True) -> FoundTable:
        table, basis = self._looked_up(name)
        for _ in range(_MOST_REDIRECTS if follow else 0):
            if table.definition.stands_for is None:
                break
            table, basis = self._find((table.definition.stands_for,)), basis.weakest(REDIRECTED)
        return replace(self._following_parents(table), basis=basis.weakest(table.basis))

    def _looked_up(self, name: Name) -> tuple[FoundTable, Basis]:
        """SQL Server looks in a routine's own schema first. PostgreSQL does only if its caller's path leads there."""
        if self.context.engine.scheme != "postgres":
            return self._in_own_schema(name) or self._searched(name)
        found = self._searched(name)
        if found[0].definition.schema.columns or not (own := self._in_own_schema(name)):
            return found
        return own[0], own[1].weakest(ON_THE_CALLERS_PATH)

    def _searched(self, name: Name) -> tuple[FoundTable, Basis]:
        written, basis = self.written(name)
        identities = [self._identity(candidate) for candidate in written]
        keys = tuple([identity.key for identity in identities])
        table = self._find(keys)
        at = keys.index(table.key)
        return table, basis.weakest(self._basis_of_join(written[at], identities[at], name.line))

    def _identity(self, written: WrittenName) -> Identity:
        """A name that has gained its connection's label is new to the aliases."""
        identity = self.naming.identity(written, self.findings.site)
        is_labelled = identity.rule is NameRule.OTHER_CONNECTION
        return replace(identity, key=self.aliased(identity.key)) if is_labelled else identity

    def _in_own_schema(self, name: Name) -> tuple[FoundTable, Basis] | None:
        """The table, view or synonym of a routine's own schema, if one is declared."""
        if not self.context.own_schema or len(name.parts) > 1:
            return None
        (written,), basis = self.written(replace(name, parts=(self.context.own_schema, *name.parts)))
        identity = self.naming.asked(written.key)
        table = self._find((identity.key,))
        definition = table.definition
        has_columns = definition.schema.columns and table.columns_basis == LITERAL
        is_declared = has_columns or definition.kind is DatasetKind.VIEW or definition.stands_for
        return (table, basis.weakest(self._basis_of_join(written, identity, name.line))) if is_declared else None

    def _basis_of_join(self, written: WrittenName, identity: Identity, line: int) -> Basis:
        if identity.rivals and written.key not in self.naming.doubted:
            self.naming.doubted.add(written.key)
            reason = f"{written.key.id.name} is kept apart, since it could be {listed(identity.rivals)}"
            self.findings.gap(GapCode.TABLE_AMBIGUOUS, line, reason, identity.key.id)
        return Basis(Confidence.INFERRED, identity.rule.reason) if identity.rule else LITERAL

    def _following_parents(self, table: FoundTable, depth: int = 0) -> FoundTable:
        for parent in table.definition.parents if depth < _MOST_GENERATIONS else ():
            schema = self._following_parents(self._find((parent.key,)), depth + 1).definition.schema
            table = replace(table, definition=table.definition.following(schema, parent.kinship))
        return table

    def create(self, created: Created) -> None:
        # Other files may know more of a table that this one only describes, or creates in case it is missing.
        if not created.if_missing or created.key not in self.defined:
            self.defined[created.key] = created.definition
        self.findings.exports.append(created)

    def alter(self, table: FoundTable, alterations: tuple[LinkedAlteration, ...]) -> None:
        self.defined[table.key] = table.definition.altered(alterations)
        self.findings.exports.append(Altered(table.key, alterations))

    def file(self, location: Location) -> FoundTable:
        path, basis = self._filled(location.path)
        if location.stage is None:
            located = located_file(self.findings.script.source, path)
            key = behind_mounts(located, location.line, self.environment, self.findings)
            basis = basis if key == located else basis.weakest(MOUNTED)
        else:
            stage = self.table(location.stage)
            root = stage.key.name if stage.key.is_file else f"@{stage.key.id.name}"
            key = TableKey(stage.key.namespace, "", "", f"{root}/{path}".strip("/") or "/", is_file=True)
            basis = basis.weakest(stage.basis)
        aliased = self.aliased(key)
        written = WrittenName(aliased)
        identity = self.naming.identity(written, self.findings.site)
        basis = basis.weakest(self._basis_of_join(written, identity, location.line))
        return replace(self._find((identity.key,)), basis=basis if aliased == key else basis.weakest(ALIASED))

    def aliased(self, key: TableKey) -> TableKey:
        key = apply_aliases(key, self._aliases)
        return unknown_key(key) if is_wholly_unknown(key) else key

    def routines(self, name: Name, arguments: Sequence[str] = ()) -> list[Routine]:
        """Those that a call may mean. It gives the names of its arguments, which are empty if they go by position."""
        return fitting(self.overloads(name).routines, arguments, self.findings.script)

    def overloads(self, name: Name) -> Overloads:
        sibling = Name((*self.package, *name.parts), name.line) if len(name.parts) == 1 else name
        own = Name((self.context.own_schema, *name.parts)[-2:], name.line) if len(name.parts) == 1 else name
        names = (written for meant in dict.fromkeys((sibling, name, own)) for written in self.written(meant)[0])
        local = (self.temporary_routine(name, outer) for outer in (self.outermost_routine, ""))
        keys = (*local, *(written.key for written in names))
        return self.environment.routines(tuple(dict.fromkeys(keys)))

    def temporary_routine(self, name: Name, outer: str) -> TableKey:
        script = self.findings.script
        return TableKey(f"script://{script.source}", script.path, outer, ".".join(name.parts))

    def _find(self, candidates: tuple[TableKey, ...]) -> FoundTable:
        if candidates[0].namespace == UNKNOWN_NAMESPACE:
            return FoundTable(candidates[0], _UNDECLARED)
        own = 0
        while own < len(candidates) and candidates[own] not in self.defined:
            own += 1
        found = self.environment.table(candidates[:own]) if own else None
        key = found.key if found else candidates[own if own < len(candidates) else 0]
        if key in self.defined:
            return FoundTable(key, self.defined[key], found.basis if found else LITERAL)
        return found or FoundTable(key, _FILE if key.is_file else _UNDECLARED)

    def written(self, name: Name) -> tuple[list[WrittenName], Basis]:
        """The names that the unit's own context and the aliases make of it, in the order of the search."""
        parts, basis = name.parts, self._basis_of(name.parts)
        if "{" in "".join(parts) and any(map(has_hole, parts)):
            filled = [self._filled(part) for part in parts]
            fold = self.context.engine.fold_table
            parts = tuple(
                piece
                for part, (text, _) in zip(parts, filled, strict=True)
                for piece in ([text] if text == part or has_hole(text) else fold(text).split("."))
            )
            if len(parts) == 4 and parts[0] != name.parts[0] and not has_hole(parts[0]):
                parts = (parts[0].lower(), *parts[1:])  # Oracle folds names to upper case, but this is a server.
            for _, part_basis in filled:
                basis = basis.weakest(part_basis)
        placed = self.context.candidates(parts)
        if has_hole(placed[0].database) or has_hole(placed[0].schema):
            basis = basis.weakest(HOLE)
        text, is_remote = ".".join(name.parts), self.context.is_remote or len(parts) > 3
        names = []
        for key in placed:
            rules = self.context.rules(parts, key)
            if parts != name.parts:
                rules = (NameRule.PLACEHOLDER, *rules)
            if (aliased := self.aliased(key)) != key:
                rules += (NameRule.ALIAS,)
            is_assumed = aliased.database == self._assumed_database and (len(parts) < 3 or parts != name.parts)
            names.append(
                WrittenName(
                    aliased,
                    text if rules else "",
                    rules,
                    is_remote=is_remote,
                    database_is_assumed=is_assumed,
                    schema_is_assumed=self.context.path_is_assumed and len(parts) == 1,
                    connection=self.connection_label if self.context.engine.has_server else "",
                )
            )
        return names, basis if names[0].key == placed[0] else basis.weakest(ALIASED)

    def _basis_of(self, parts: tuple[str, ...]) -> Basis:
        """A doubt about the steps at hand outweighs what is known of the name."""
        return self._bases.get(parts, self.basis) if self.basis is self._own_basis else self.basis

    def _filled(self, text: str) -> tuple[str, Basis]:
        if not has_hole(text):
            return text, self._basis_of((text,))
        filled = self.placeholders.fill(text)
        basis = EXAMPLE if self.placeholders.has_example(text) else FILLED
        return filled, self.basis.weakest(HOLE if has_hole(filled) else basis)

    def _check_holes(self, key: TableKey, line: int) -> None:
        if key.namespace == UNKNOWN_NAMESPACE:
            self.findings.unknown_name(key.id, line)
        elif has_hole(key.name) or has_hole(key.schema) or has_hole(key.database):
            node = key.id
            self.findings.gap(GapCode.TEMPLATE_HOLE, line, f"part of the name {node.name} is not known", node)


def starting_context(engine_name: str, options: LinkOptions) -> Context:
    engine = engine_named(engine_name)
    database, schema = (engine.fold_table(part or "") for part in (options.database, options.schema))
    if engine.two_levels and not schema:
        database, schema = "", database
    return Context(engine, options.server, database, (schema,) if schema else ())
