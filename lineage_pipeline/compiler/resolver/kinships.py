"""Resolves the steps that make a table a partition, a child table or a foreign table of another."""

from dataclasses import replace as replace_context

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.identity.tables import Context, TableKey
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.resolver.definitions import ALL_TABLES, Definition, SetParent
from lineage_pipeline.compiler.resolver.environment import Authority, Created, FoundTable
from lineage_pipeline.compiler.resolver.session import Session
from lineage_pipeline.core.config.connections import ENGINES, server_name
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Kinship
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.query import Name

_PORTS = dict(ENGINES.values())
_THIS_MACHINE = ("", "localhost", "127.0.0.1", "::1")
# Servers are kept among the tables, in a schema that no code can name.
_SERVERS = "(foreign servers)"


class Kinships:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._findings = session.findings

    def adopt(self, step: steps.Adopt) -> None:
        session = self._session
        if session.local(step.child) or session.local(step.parent):
            if step.kinship in (Kinship.PARTITION, Kinship.INHERITS):
                reason = f"the rows that {step.child.parts[-1]} shares with its parent are not followed"
                self._findings.gap(GapCode.STATEMENT_UNSUPPORTED, step.line, f"{reason}, since it is temporary")
            return
        child, parent = session.table(step.child), session.table(step.parent)
        self._findings.refer(step.child, child, ReferenceRole.DEFINITION)
        self._findings.refer(step.parent, parent, ReferenceRole.READ)
        if UNKNOWN_NAMESPACE not in (child.key.namespace, parent.key.namespace):
            session.alter(child, (SetParent(parent.key, step.kinship),))
            return
        reason = f"{child.key.id.name} shares rows with {parent.key.id.name}, and one of the two is named at run time"
        known = parent if child.key.namespace == UNKNOWN_NAMESPACE else child
        self._findings.gap(GapCode.NAME_UNKNOWN, step.line, reason, known.key.id)

    def declare_server(self, step: steps.DefineServer) -> None:
        key, _ = self._session.meaning(Name((_SERVERS, step.name), step.line))
        definition = Definition(stands_for=key, server=step.server)
        self._session.create(Created(key, definition, Authority.DDL, self._findings.cite(step.line)))

    def stand_in(self, step: steps.StandIn) -> None:
        session = self._session
        if session.local(step.name):
            self._findings.gap(GapCode.STATEMENT_UNSUPPORTED, step.line, _not_followed(step.name.parts[-1]))
            return
        table = session.table(step.name)
        session.note_write(step.name)
        if (remote := self._remote(step, table.key)) is None:
            if step.imported:
                self._import(step, table.key, Definition())
            return
        if remote.key == table.key:
            return
        parent = SetParent(remote.key, Kinship.FOREIGN, step.renames)
        if step.imported:
            self._import(step, table.key, Definition(schema=remote.definition.schema, parents=(parent,)))
        else:
            session.alter(table, (parent,))

    def _import(self, step: steps.StandIn, key: TableKey, definition: Definition) -> None:
        """A whole schema is kept as a pattern, which the graph's undeclared tables are matched with."""
        if key.name == ALL_TABLES:
            key = replace(key, name=f"{ALL_TABLES}{step.server}/{step.schema}")
            definition = replace(definition, stands_for=key)
        self._session.create(Created(key, definition, Authority.DDL, self._findings.cite(step.line)))

    def _remote(self, step: steps.StandIn, local: TableKey) -> FoundTable | None:
        """The table on the other side. Where that cannot be known, the gap is on the local table."""
        session, server = self._session, step.server
        if isinstance(server, str):
            declared = session.table(Name((_SERVERS, server), step.line), follow=False).definition.server
            if declared is None:
                reason = f"the server {server} is not declared, so it is unknown what {local.id.name} stands for"
                self._findings.gap(GapCode.REFERENCE_NOT_FOUND, step.line, reason, local.id)
                return None
            server = declared
        if server is None or not server.engine:
            self._findings.gap(GapCode.STATEMENT_UNSUPPORTED, step.line, _not_followed(local.id.name), local.id)
            return None
        here, there = session.context, self._context(server)
        is_postgres = server.engine == "postgres"
        schema, name = step.schema or (local.schema if is_postgres else ""), step.table or local.name
        parts = (there.engine.fold_table(part, quoted=True) for part in (schema, name) if part)
        session.context = there
        remote = session.dataset(Name(tuple(parts), step.line))
        session.context = here
        return None if remote.key.namespace == UNKNOWN_NAMESPACE else remote

    def _context(self, server: steps.ForeignServer) -> Context:
        here, engine = self._session.context, engine_named(server.engine)
        usual_port = _PORTS.get(server.engine)
        address = server_name(server.host or "localhost", server.port or usual_port)
        if server.host in _THIS_MACHINE and engine.scheme == here.engine.scheme:
            host, _, port = (here.server or "").rpartition(":")
            if not server.port or str(server.port) == (port or str(usual_port)):
                address = here.server
            elif host:
                address = f"{host}:{server.port}"
        context, database = Context(engine, address, is_remote=True), engine.fold_table(server.database, quoted=True)
        if engine.two_levels:
            return replace_context(context, search_path=(database,) if database else ())
        return replace_context(context, database=database)


def _not_followed(name: str) -> str:
    return f"{name} stands for data in another system, which is not followed"
