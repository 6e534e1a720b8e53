"""Runs a routine as a part of its caller, if the caller's constants name the tables of its dynamic SQL."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from msgspec import Raw, structs

from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.resolver.calls import Arguments, bind
from lineage_pipeline.compiler.resolver.environment import Routine, RoutineTemplate
from lineage_pipeline.compiler.resolver.overloads import parameter_names
from lineage_pipeline.compiler.resolver.session import Memory, Session
from lineage_pipeline.compiler.resolver.values import Value
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.steps import Assign, Body, PassedName, PassNames, Signature, Step
from lineage_pipeline.core.redaction import MASK

_DEEPEST_CALLS = 4
_MOST_RUNS = 5_000


def template_of(signature: Signature, program: Sequence[Step], session: Session) -> RoutineTemplate | None:
    """For a routine that has just been linked. A parameter that it assigns to may no longer be what was passed."""
    naming = [name for name in signature.parameters if _placeholder(name) in session.placeholders.lacking]
    if not naming or signature.opaque:
        return None
    assignments = (node for node in nodes_below(tuple(program)) if isinstance(node, Assign))
    assigned = {target[0] for assignment in assignments for target in assignment.targets}
    script, kept = session.findings.script, tuple(name for name in naming if name not in assigned)
    return RoutineTemplate(script.path, bytes(script.body).decode(), kept) if kept else None


def run_with_names(
    step: PassNames, arguments: Arguments, session: Session, run: Callable[[Sequence[Step]], None]
) -> None:
    """The edges are the caller's, and cite the routine's statements."""
    placeholders, findings = session.placeholders, session.findings
    passed = [name for name in step.names if name.value != MASK]
    placeholders.given.update(name.value for name in passed if not has_hole(name.value))
    names = [parameter for parameter, _ in arguments]
    routines = session.routines(step.call.name, names)
    if len(routines) != 1 or not (routine := routines[0]).template or routine.job.namespace != findings.script.source:
        return
    parameters = parameter_names(routine, names)
    filled = {
        _placeholder(parameters[name.position]): structs.replace(name, value=placeholders.fill(name.value))
        for name in passed
        if parameters[name.position] in routine.template.naming
    }
    given = {placeholder: name for placeholder, name in filled.items() if not has_hole(name.value)}
    placeholders.used.update(name.value for name in given.values())
    if not given or routine.job in session.calling:
        return
    session.runs_with_names += 1
    if len(session.calling) >= _DEEPEST_CALLS or session.runs_with_names > _MOST_RUNS:
        findings.gap(GapCode.EVALUATION_LIMIT, step.line, "names are passed through too many calls to follow")
        return
    _run_body(routine, routine.template, given, bind(routine, arguments), session, run)


def _run_body(
    routine: Routine,
    template: RoutineTemplate,
    given: dict[str, PassedName],
    values: dict[str, Value],
    session: Session,
    run: Callable[[Sequence[Step]], None],
) -> None:
    findings, body = session.findings, Body.decode(Raw(template.body))
    signature = body.signature
    assert signature is not None
    site, caller = findings.site, findings.file
    outer = session.context, session.memory, session.cursors, session.package, session.placeholders, session.scoping
    session.context = replace(session.context, database=routine.key.database or session.context.database, own_schema="")
    session.memory = Memory(dict.fromkeys(signature.parameters, Value()) | values, dict(session.memory.tables))
    session.cursors, session.package, session.scoping = {}, signature.package, body.scoping
    session.placeholders = session.placeholders.for_routine()
    session.calling.append(routine.job)
    with findings.references.giving_apart():
        findings.enter(structs.replace(findings.script, path=template.path), body.snippets)
        run(body.prelude)
        session.context = session.as_owner("routine", (signature.package or signature.name.parts)[:-1])
        for placeholder, name in given.items():
            session.placeholders.assign(placeholder, name.value)
            findings.references.give(caller, placeholder, name.value, name.span)
        run(body.steps)
    session.calling.pop()
    session.context, session.memory, session.cursors, session.package, session.placeholders, session.scoping = outer
    findings.move_to(site)


def _placeholder(parameter: str) -> str:
    """The label of the hole that a parameter leaves in a string."""
    return parameter.lstrip("@").lower()
