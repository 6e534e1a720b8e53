"""Follows a unit's steps in order, through all its branches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product

from msgspec import structs

from lineage_pipeline.compiler.identity.files import scanned_file
from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.resolver.contexts import Contexts
from lineage_pipeline.compiler.resolver.environment import Attached, Included
from lineage_pipeline.compiler.resolver.findings import Destination
from lineage_pipeline.compiler.resolver.kinships import Kinships
from lineage_pipeline.compiler.resolver.linked import GivenLayout, JobLink
from lineage_pipeline.compiler.resolver.mounts import mount
from lineage_pipeline.compiler.resolver.overloads import parameter_names
from lineage_pipeline.compiler.resolver.passed_names import run_with_names
from lineage_pipeline.compiler.resolver.reads import also_named_after
from lineage_pipeline.compiler.resolver.records import settled, settled_rows
from lineage_pipeline.compiler.resolver.relations import Relations
from lineage_pipeline.compiler.resolver.scope import Scope
from lineage_pipeline.compiler.resolver.session import EXAMPLE, Memory, Session
from lineage_pipeline.compiler.resolver.shared_tables import declare_table
from lineage_pipeline.compiler.resolver.tables import Tables
from lineage_pipeline.compiler.resolver.unions import unite_relations, unite_values, weight
from lineage_pipeline.compiler.resolver.values import Relation
from lineage_pipeline.compiler.resolver.variables import Variables
from lineage_pipeline.compiler.resolver.waypoints import Ephemeral
from lineage_pipeline.core.model.confidence import BY_END_OF_PATH, LITERAL
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.core.model.references import EPHEMERAL_NAMESPACE, ReferenceRole
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.query import Name, Ref, Variable
from lineage_pipeline.core.plan.steps import Body, Step

# Each round of a loop carries a value through one more variable. Nested loops multiply, so inner ones get fewer.
_ROUNDS_BY_DEPTH = (8, 3, 2)
_MOST_INCLUDES = 10_000


class Interpreter:
    def __init__(self, session: Session) -> None:
        self.results: list[Relation] = []
        self._session = session
        self._findings = session.findings
        self._relations = Relations(session)
        self._tables = Tables(session, self._relations)
        self._kinships = Kinships(session)
        self.variables = Variables(session, self._relations)
        self._running = [session.findings.script.path]
        self._includes = 0
        self._loop_depth = 0
        self._contexts = Contexts(session)

    def run(self, program: Sequence[Step]) -> None:
        for step in program:
            self._findings.start(step)
            if self._contexts.others:
                self._step_in_each_context(step)
            else:
                self._step(step)

    def _step_in_each_context(self, step: Step) -> None:
        before, after = self._session.memory, []
        for _ in self._contexts.one_by_one():
            self._session.memory = before.copy()
            self._step(step)
            after.append(self._session.memory)
        self._session.memory = _united(after)

    def finish(self) -> None:
        self._relations.writes.hand_on_unread_rows()

    def _step(self, step: Step) -> None:
        session = self._session
        match step:
            case steps.Run():
                self._run(step)
            case steps.Define():
                self._tables.define(step)
            case steps.Alter():
                self._tables.alter(step)
            case steps.Mention():
                session.naming.note_mention(self._findings.site)
                self._tables.mention(step)
            case steps.MentionQuery():
                self._tables.mention_query(step)
            case steps.Adopt():
                self._kinships.adopt(step)
            case steps.DefineServer():
                self._kinships.declare_server(step)
            case steps.StandIn():
                self._kinships.stand_in(step)
            case steps.Drop():
                self._tables.drop(step)
            case steps.Rename():
                self._tables.rename(step)
            case steps.Redirect():
                self._tables.redirect(step)
            case steps.Use():
                self._use(step)
            case steps.Fill():
                self._fill(step)
            case steps.Mount():
                mount(step.folder, session.file(step.location).key, self._findings)
            case steps.Include():
                self._include(step)
            case steps.Declare():
                self.variables.declare(step)
            case steps.DeclareTable():
                declare_table(step, session)
            case steps.Assign():
                self.variables.assign(step)
            case steps.Cursor():
                session.cursors[step.name] = step.plan
                if step.checked:
                    self._relations.rows(step.plan, Scope())
            case steps.Invoke():
                self._invoke(step)
            case steps.PassNames():
                arguments = self._relations.expressions.arguments(step.call, Scope())
                run_with_names(step, arguments, session, Interpreter(session).run)
            case steps.Attach():
                self._attach(step)
            case steps.Order():
                self._order(step)
            case steps.Choose():
                self._choose(step.arms, in_turn=step.in_turn)
            case steps.Repeat():
                self._repeat(step)
            case steps.WithConfidence():
                self._with_confidence(step)
            case steps.Inline():
                self._inline(step)
            case steps.Within():
                self._within(step)
            case steps.InView():
                self._in_view(step)
            case steps.OnConnection():
                self._on_connection(step)
            case steps.Relate():
                job, evidence = self._findings.script.job, self._findings.cite(step.line, span=step.span)
                link = JobLink(
                    job, step.kind, step.target, step.if_missing, session.basis, evidence, step.fallbacks, step.is_group
                )
                self._findings.job_links[link] = None
            case steps.Report():
                file = session.file(step.if_used).key.id if step.if_used else None
                self._findings.gap(step.code, step.line, step.reason, file)
            case steps.LayOut():
                dataset = session.dataset(step.name).key.id
                self._findings.layouts[GivenLayout(self._findings.script.job, dataset, step.layout)] = None
            case steps.PlaceJob():
                self._findings.places[Dataset(step.place, step.place_kind, description=step.display_name)] = None
                self._findings.edge(step.kind, step.place, session.basis, step.line)

    def _with_confidence(self, step: steps.WithConfidence) -> None:
        session = self._session
        basis, contexts = session.basis, self._contexts.current
        session.basis = basis.weakest(step.basis)
        self.run(step.steps)
        session.basis = basis
        if step.own_context:
            self._contexts.current = contexts

    @contextmanager
    def _in_file(self, path: str) -> Iterator[None]:
        findings, site = self._findings, self._findings.site
        findings.enter(structs.replace(findings.script, path=path), self._session.other_snippets.get(path, {}))
        yield
        findings.move_to(site)

    def _within(self, step: steps.Within) -> None:
        with self._in_file(step.path):
            self.run(step.steps)

    def _inline(self, step: steps.Inline) -> None:
        session = self._session
        if step.references_only:
            quiet = session.for_references()
            Interpreter(quiet)._within(step)
            session.memory = quiet.memory
        else:
            self._run_with_waypoints(step)
        self._name_ephemeral(step)

    def _name_ephemeral(self, step: steps.Inline) -> None:
        """From here on, the names of its columns are references to the model too."""
        session, findings = self._session, self._findings
        local, model = session.local_name(step.table), NodeId(EPHEMERAL_NAMESPACE, step.name)
        if (relation := session.memory.tables.get(local)) is None:
            return
        session.ephemeral_models[local] = model
        if step.path == findings.script.path:
            role = ReferenceRole.DEFINITION
            findings.references.table(findings.file, step.table, model, role, LITERAL)
            findings.references.outputs(findings.file, relation.row, step.table, model, role, LITERAL)
        session.memory.tables[local] = structs.replace(
            relation, row=also_named_after(relation.row, model, findings.site)
        )

    def _run_with_waypoints(self, step: steps.Inline) -> None:
        session, findings = self._session, self._findings
        ephemeral = Ephemeral(NodeId(findings.script.job.namespace, step.path), findings.cite_origin)
        with self._in_file(step.path):
            session.ephemeral = ephemeral
            self.run(step.steps)
            session.ephemeral = None
            local, select = session.local_name(step.table), findings.cite(step.table.line, span=step.table.span)
            if relation := session.memory.tables.get(local):
                session.memory.tables[local] = ephemeral.result(relation, select)

    def _in_view(self, step: steps.InView) -> None:
        session, context = self._session, self._session.context
        session.context = session.as_owner("view", step.view.parts[:-1])
        self.run(step.steps)
        session.context = context

    def _on_connection(self, step: steps.OnConnection) -> None:
        """A connection stays where an earlier statement on it has moved it."""
        session = self._session
        scoping, label = session.scoping, session.connection_label
        with self._contexts.connected(session.connection(step)):
            session.scoping, session.connection_label = step.scoping, step.label
            self.run(step.steps)
        session.scoping, session.connection_label = scoping, label

    def _run(self, step: steps.Run) -> None:
        relation = self._relations.rows(step.plan, Scope())
        if step.returns and relation.row.slots:
            self.results.append(relation)
            self._findings.deliver(relation.row, relation.effects, Destination(None, self._session.basis))

    def _fill(self, step: steps.Fill) -> None:
        if not step.is_example or len(self._running) == 1:
            self._session.placeholders.assign(step.placeholder, step.value, is_example=step.is_example)
            self._findings.references.give(self._findings.file, step.placeholder, step.value, step.span)

    def _use(self, step: steps.Use) -> None:
        session = self._session

        def filled(name: str) -> str:
            if session.placeholders.has_example(name):
                session.basis = session.basis.weakest(EXAMPLE)
            value = session.placeholders.fill(name)
            return name if value == name else session.context.engine.fold_table(value)

        if step.database is not None:
            session.context = replace(session.context, database=filled(step.database), search_path=())
        if step.search_path is not None:
            path = tuple(map(filled, step.search_path))
            session.context = replace(session.context, search_path=path, own_schema="", path_is_assumed=False)

    def _include(self, step: steps.Include) -> None:
        session, findings = self._session, self._findings
        script = session.environment.script(step.path, findings.script.path)
        self._includes += 1
        if script is None or self._includes > _MOST_INCLUDES:
            reason = f"{step.path} is not among the SQL files read" if script is None else "too many files are included"
            findings.gap(GapCode.INCLUDE_NOT_FOUND, step.line, reason)
            return
        match = session.basis.weakest(BY_END_OF_PATH) if has_hole(step.path) else session.basis
        findings.edge(EdgeKind.EXECUTES, script.job, match, step.line)
        if script.path in self._running:
            return
        context, fills = session.context, session.placeholders.items()
        file = scanned_file(script.source, script.path)
        findings.exports.append(Included(file, context.database, context.search_path, fills))
        body = Body.decode(script.body)
        site, basis = findings.site, session.basis
        findings.enter(script, body.snippets)
        session.basis = body.basis.weakest(step.basis)
        self._running.append(script.path)
        self.run(body.steps)
        self._running.pop()
        findings.move_to(site)
        session.basis = basis

    def _invoke(self, step: steps.Invoke) -> None:
        call, expressions = step.call, self._relations.expressions
        arguments = expressions.arguments(call, Scope())
        if (entered := expressions.calls.enter(call, arguments)) is None:
            expressions.calls.not_found(call.name, "so what it reads and writes is missing")
            return
        routine = entered.routine
        outputs = {output.name: output for output in routine.outputs}
        parameters = parameter_names(routine, (argument.name for argument in call.arguments))
        for parameter, argument in zip(parameters, call.arguments, strict=True):
            if parameter in outputs and isinstance(argument.value, Ref | Variable):
                self.variables.store(
                    argument.value.parts, expressions.calls.output(outputs[parameter], entered, step.line)
                )

    def _attach(self, step: steps.Attach) -> None:
        routines = self._session.routines(step.routine)
        table = self._session.dataset(step.table)
        self._findings.refer(step.table, table, ReferenceRole.READ)
        if not routines:
            self._relations.expressions.calls.not_found(step.routine, "so what the trigger writes is missing")
        else:
            self._findings.exports.append(Attached(routines[0].key, table.key, step.rows, step.events))

    def _order(self, step: steps.Order) -> None:
        findings = self._findings
        jobs = self._jobs(step.of) if step.of else [findings.script.job]
        for other, job in product(self._jobs(step.other), jobs):
            evidence = findings.cite(step.line, span=step.other.span)
            findings.edge(step.kind, other, self._session.basis, step.line, job=job, evidence=evidence)

    def _jobs(self, name: Name) -> list[NodeId]:
        if not (found := self._session.routines(name)):
            self._findings.gap(
                GapCode.JOB_NOT_FOUND, name.line, f"{'.'.join(name.parts)} is not defined in the code read"
            )
        return [routine.job for routine in found]

    def _choose(self, arms: Sequence[Sequence[Step]], *, in_turn: bool = False) -> None:
        before, after = self._session.memory, []
        for arm in self._contexts.apart(arms):
            self._session.memory = before if in_turn else before.copy()
            self.run(arm)
            after.append(self._session.memory)
            before = self._session.memory if in_turn else before
        self._session.memory = _united(after) if after and not in_turn else before

    def _repeat(self, step: steps.Repeat) -> None:
        rounds = _ROUNDS_BY_DEPTH[self._loop_depth] if self._loop_depth < len(_ROUNDS_BY_DEPTH) else 1
        self._loop_depth += 1
        for number in range(rounds):
            earlier = self._session.memory.copy()
            before = _weight(earlier)
            self._choose([(), step.steps])
            if number:
                _settle(self._session.memory, earlier)
            if _weight(self._session.memory) == before:
                break
        self._loop_depth -= 1


def _settle(memory: Memory, earlier: Memory) -> None:
    """After a round of a loop, in which a document may have been put inside itself."""
    for name in memory.variables.keys() & earlier.variables.keys():
        memory.variables[name] = settled(memory.variables[name], earlier.variables[name])
    for local in memory.tables.keys() & earlier.tables.keys():
        if memory.tables[local] is not earlier.tables[local]:
            memory.tables[local] = settled_rows(memory.tables[local], earlier.tables[local])


def _united(memories: Sequence[Memory]) -> Memory:
    """What no arm changed is the same object in all of them, and needs no uniting."""
    united = Memory()
    for name in dict.fromkeys(name for memory in memories for name in memory.variables):
        values = {id(m.variables[name]): m.variables[name] for m in memories if name in m.variables}
        united.variables[name] = unite_values(list(values.values()))
    for local in dict.fromkeys(local for memory in memories for local in memory.tables):
        states = {id(m.tables[local]): m.tables[local] for m in memories if local in m.tables}
        united.tables[local] = unite_relations(list(states.values()))
    return united


def _weight(memory: Memory) -> int:
    return sum(len(value.origins) for value in memory.variables.values()) + sum(map(weight, memory.tables.values()))
