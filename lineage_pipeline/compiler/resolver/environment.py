"""The interface between a unit and the rest of the estate: what it can ask, and what it exports.

A unit's result depends only on its own body and the answers that it got, "not found" included. That is what lets a
rescan reuse it.
"""

from __future__ import annotations

from enum import StrEnum
from typing import Protocol

from msgspec import Raw, Struct

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity
from lineage_pipeline.compiler.resolver.definitions import Definition, LinkedAlteration
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import Role, RowEvent
from lineage_pipeline.core.model.fields import WHOLE, FieldPaths
from lineage_pipeline.core.model.nodes import Column, Evidence, NodeId
from lineage_pipeline.core.model.routes import Routes


class Message(Struct, frozen=True, tag=True, array_like=True):
    """The base of all questions and exports. It is stored as a JSON array that starts with the class's name."""


class Authority(StrEnum):
    """Where a definition comes from."""

    DDL = "ddl"
    QUERY = "query"
    DOCUMENT = "document"


class Created(Message, frozen=True):
    """A table that a unit creates. One declared with no schema is `unplaced`, and may lend its columns to others."""

    key: TableKey
    definition: Definition
    authority: Authority
    evidence: Evidence
    unplaced: bool = False
    if_missing: bool = False


class Altered(Message, frozen=True):
    key: TableKey
    alterations: tuple[LinkedAlteration, ...]


class Dropped(Message, frozen=True):
    key: TableKey


class Term(Struct, frozen=True, array_like=True):
    """An origin of a routine's result, and the number of the routine's `route` from there to the result."""

    table: NodeId
    column: str
    role: Role
    basis: Basis
    route: int | None = None
    paths: FieldPaths = WHOLE


class RoutineOutput(Struct, frozen=True, array_like=True):
    """A column that a routine returns. It lists the `fields` of a struct, where those are known."""

    name: str
    terms: tuple[Term, ...]
    open: bool = False
    fields: tuple[Column, ...] = ()


class RoutineSink(Struct, frozen=True, array_like=True):
    """A column that a routine fills from one of its parameters."""

    parameter: str
    table: NodeId
    column: str
    role: Role
    basis: Basis
    route: int = 0
    paths: FieldPaths = WHOLE


class RoutineTemplate(Struct, frozen=True):
    """The encoded body of a routine whose `naming` parameters are parts of names, or of a package's cursors."""

    path: str
    body: str
    naming: tuple[str, ...]


class LeftTable(Struct, frozen=True, array_like=True):
    """A temporary table or a table parameter, as a routine leaves it to its caller."""

    name: str
    columns: tuple[RoutineOutput, ...]
    effects: tuple[Term, ...]


class LentTable(Struct, frozen=True, array_like=True):
    """A caller's temporary table that a routine uses. Callers declare lists of these under its `lending_key`."""

    name: str
    columns: tuple[str, ...]
    is_complete: bool
    generated: tuple[str, ...]


def lending_key(routine: NodeId) -> str:
    return f"tables lent to {routine.namespace} {routine.name}"


class Routine(Message, frozen=True):
    """A routine as its callers see it. `results` is None where the body does not show them.

    Where they are declared as the `rows_of` a table, their names are those of its columns.
    It `borrows` the names that it uses and that may be those of a caller's temporary tables.
    """

    key: TableKey
    job: NodeId
    parameters: tuple[str, ...]
    results: tuple[RoutineOutput, ...] | None = None
    effects: tuple[Term, ...] = ()
    outputs: tuple[RoutineOutput, ...] = ()
    sinks: tuple[RoutineSink, ...] = ()
    routes: Routes = Routes()
    rows_of: TableKey | None = None
    template: RoutineTemplate | None = None
    types: tuple[tuple[str, str], ...] = ()
    borrows: tuple[str, ...] = ()
    leaves: tuple[LeftTable, ...] = ()


class Overloads(Struct, frozen=True, array_like=True):
    """The routines of one name. One more may be `awaited`, which in a cycle of calls has not been linked yet."""

    routines: tuple[Routine, ...]
    awaited: bool


class Attached(Message, frozen=True):
    """The trigger function `key` fires on `table`."""

    key: TableKey
    table: TableKey
    rows: tuple[str, ...] = ()
    events: tuple[RowEvent, ...] = ()


class Included(Message, frozen=True):
    """The file `key` is run by another script, which has this database and search path at the time."""

    key: TableKey
    database: str
    search_path: tuple[str, ...]
    fills: tuple[tuple[str, str], ...]


class Declared(Message, frozen=True):
    """A declaration that a unit made when it was lowered or linked. Only the name of its key counts."""

    key: TableKey
    value: Raw

    def __hash__(self) -> int:
        return hash((self.key, bytes(self.value)))


MOUNTS = TableKey("", "", "", "mounted folders")


class Mounted(Struct, frozen=True, order=True, array_like=True):
    """The paths below `folder` are those below `target`. Units declare these under `MOUNTS`."""

    folder: str
    target: TableKey


Export = Created | Altered | Dropped | Routine | Attached | Included | Declared


class FoundTable(Struct, frozen=True, array_like=True):
    """A table that a lookup found. `columns_basis` is weaker if its columns came from a namesake's declaration."""

    key: TableKey
    definition: Definition
    basis: Basis = LITERAL
    columns_basis: Basis = LITERAL


class Script(Struct, frozen=True, array_like=True):
    """A unit together with its source, path and job."""

    job: NodeId
    source: str
    path: str
    body: Raw


class Environment(Protocol):
    def identity(self, key: TableKey) -> Identity | None:
        """The table that a name means, unless that is just what it says."""

    def usual_value(self, variable: str) -> str | None:
        """What the source's scripts agree on for a client's variable that names a schema or a database."""

    def table(self, candidates: tuple[TableKey, ...]) -> FoundTable | None:
        """The first of the candidates that is declared."""

    def routines(self, candidates: tuple[TableKey, ...]) -> Overloads:
        """The overloads of the first candidate that is defined."""

    def triggers(self, routine: TableKey) -> tuple[Attached, ...]:
        """The tables that a trigger function fires on."""

    def script(self, path: str, included_from: str) -> Script | None:
        """The file that an include names."""

    def mounts(self) -> list[tuple[str, str, Mounted]]:
        """Each with the source and the path of the file that shows it."""

    def lent_tables(self, routine: NodeId) -> list[LentTable]:
        """The temporary tables that its callers have, of those that it borrows."""

    def inclusions(self, file: TableKey) -> tuple[Included, ...]:
        """The contexts in which other scripts run a file."""
