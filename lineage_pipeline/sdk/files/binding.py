"""Reads a script once for each caller, with the parameters that the caller gives.

The script's format reads it into a recorder of its own, with the caller's values and once more without any. Where the
two readings name the same data, the caller merely `executes` the script. Otherwise the run is *bound*: the caller's job
takes the statements, and the script's own jobs give up their twins (see `core/plan/twins.py`).
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.facts import ScriptRun, Twin
from lineage_pipeline.core.plan.steps import Step
from lineage_pipeline.core.plan.twins import checksum_of, names_in, only
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.files.passed_values import without_data, without_secrets
from lineage_pipeline.sdk.files.placing import in_pipeline
from lineage_pipeline.sdk.files.readings import Reading, ScriptReader, Statement, read_apart
from lineage_pipeline.sdk.parameters import Parameters, Question, Received
from lineage_pipeline.sdk.recording.recorder import Recorder

_DEEPEST = 6
# For all the scripts that one file runs, in the evaluator's steps. A reading costs some however short it is.
_MOST_WORK = 6_000_000
_WORK_OF_A_READING = 500
_NAMES_NOT_KNOWN = (GapCode.NAME_UNKNOWN, GapCode.DYNAMIC_SQL)


class _Outcome(NamedTuple):
    """The `run` is None where nothing is run at all, as with `--help`. One that is not bound has no `reading`."""

    job: str
    run: ScriptRun | None
    reading: Reading | None = None
    program: tuple[Step, ...] = ()


@dataclass
class _Memory:
    """What has been read for one file and for the scripts that it runs. `running` are those being read right now.

    `outcomes` are by script, function and pipeline, then by what a reading asked for, then by the answers.
    The file `is_apart` if it is itself a script that is being read once for all its callers.
    """

    own_readings: dict[str, Reading] = field(default_factory=dict)
    outcomes: defaultdict[tuple[str, str, object], dict[tuple[Question, ...], dict[object, _Outcome]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    running: list[str] = field(default_factory=list)
    work: int = 0
    is_apart: bool = False


def run_script(
    recorder: Recorder, place: Span, path: str, parameters: Parameters, basis: Basis, function: str = ""
) -> None:
    """The current job runs the file at `path`, from its top or from a `function`. `basis` says how surely."""
    if recorder.muted:
        return
    outcome = _Outcome(path, ScriptRun(path))
    if "--help" in parameters.arguments:
        outcome = _Outcome(path, None)
    elif function or any(parameters):
        outcome = _outcome(recorder, place, path, without_secrets(parameters, recorder), function) or outcome
    recorder.relate(place, EdgeKind.EXECUTES, outcome.job, f"{path.rpartition('/')[2]} is run, and was not read", basis)
    if outcome.run and path != recorder.tree.path:
        recorder.builder.runs[outcome.run] = None
    if outcome.reading:
        recorder.builder.adopt(outcome.reading.recorder.builder)
        # A `USE` in the script ends with it.
        in_script = steps.WithConfidence(0, basis, outcome.program, own_context=True)
        recorder.add(Span(0, file=path), [in_script])


def _outcome(recorder: Recorder, place: Span, path: str, parameters: Parameters, function: str) -> _Outcome | None:
    memory = recorder.shared(_Memory)
    known = memory.outcomes[path, function, parameters.pipeline]
    for questions, by_answers in known.items():
        for with_places in (False, True):
            if found := by_answers.get(_answers(questions, parameters, with_places=with_places)):
                return found
    if path in (*memory.running, recorder.tree.path) or (text := recorder.tree.text(path)) is None:
        return None
    if (read := recorder.script_reader(path, text)) is None:
        return None
    if len(memory.running) >= _DEEPEST or memory.work > _MOST_WORK:
        reason = f"following {path.rpartition('/')[2]} with these parameters takes too much work"
        recorder.report(place, GapCode.EVALUATION_LIMIT, reason)
        return None

    def own_reading() -> Reading:
        if path not in memory.own_readings:
            memory.own_readings[path] = _read(recorder, read, path, text, None)
        return memory.own_readings[path]

    received = Received(parameters, place, function)
    called = _read(recorder, read, path, text, received)
    if parameters.pipeline:
        for job in called.jobs:
            job.steps[:] = in_pipeline(job.steps, parameters.pipeline)
    outcome = _compared(called, received, own_reading, is_placed=parameters.pipeline is not None)
    # A name that is spelled in another place has its reference there, so only a plain run can stand for both.
    answers = _answers(received.questions, parameters, with_places=outcome.reading is not None)
    known.setdefault(tuple(received.questions), {})[answers] = outcome
    return outcome


def _answers(questions: Iterable[Question], parameters: Parameters, *, with_places: bool) -> object:
    return with_places, tuple(
        tuple((key, str(value), with_places and value.runs) for key, value in question.answer(parameters))
        for question in questions
    )


def _read(caller: Recorder, read: ScriptReader, path: str, text: str, received: Received | None) -> Reading:
    memory = caller.shared(_Memory)
    # A file lists the variables that it has used, which a remembered reading would not add to.
    if received is None and not memory.is_apart and not caller.options.variables:
        reading = read_apart(caller, partial(_read_with_own_memory, read), path, text)
    else:
        memory.running.append(path)
        try:
            with caller.for_script(path, text, received) as recorder:
                reading = Reading(recorder, read)
        finally:
            memory.running.pop()
    memory.work += _WORK_OF_A_READING + reading.recorder.work
    return reading


def _read_with_own_memory(read: ScriptReader, recorder: Recorder) -> None:
    memory = recorder.shared(_Memory)
    memory.is_apart, memory.running = True, [recorder.tree.path]
    read(recorder)
    recorder.work += memory.work


def _compared(called: Reading, received: Received, own_reading: Callable[[], Reading], *, is_placed: bool) -> _Outcome:
    """Decides whether a run is bound. One that a pipeline has placed may be although it takes no value."""
    path, taken = called.recorder.tree.path, list(received.taken())
    if not (taken or received.function or is_placed):
        return _Outcome(path, ScriptRun(path))
    own = own_reading()
    own_job = own.job_of(received.function)
    job = own.recorder.job_name(own_job)
    statements = called.statements
    if not statements:
        return _Outcome(job, None if taken else ScriptRun(job))
    usual = (statement for statement in own.statements if statement.job is own_job or statement.job.kind != "function")
    is_same = {statement.meaning for statement in statements} == {statement.meaning for statement in usual}
    # Then what is unknown is the caller's affair, and whoever runs the caller may know it.
    passes_unknowns = any(map(called.recorder.holes.occurs_in, taken)) and any(map(_lacks_a_name, statements))
    if is_same and not passes_unknowns and called.recorder.builder.runs.keys() <= own.recorder.builder.runs.keys():
        return _Outcome(job, ScriptRun(job))
    # The script's own job goes on saying which jobs it runs.
    stated = {statement.meaning for statement in own.statements if isinstance(statement.step, steps.Relate)}
    repeated = {id(statement.step) for statement in statements if statement.meaning in stated}
    recorded = [step for other in called.jobs for step in called.recorder.steps_of(other)]
    program = only(recorded, lambda step: id(step) not in repeated)
    program = without_data(program, taken, called.recorder)
    return _Outcome(job, ScriptRun(job, True, _twins(own, called)), called, program)


def _twins(own: Reading, called: Reading) -> tuple[Twin, ...]:
    """A helper's statement may be reached in several ways, of which this run takes only some.

    A gap may have no statement in its place, as when a settings file that the caller names is opened there.
    """
    recorded, passed = defaultdict(set), defaultdict(set)
    for statement in called.statements:
        recorded[statement.site].add(statement.route)
    for file, line, calls in called.recorder.reached:
        passed[file, line].add(calls)
    routes: defaultdict[int, dict[int, bool]] = defaultdict(dict)
    for statement, key in zip(own.statements, own.statement_keys, strict=True):
        taken = recorded[statement.site]
        if isinstance(statement.step, steps.Report):
            taken = taken | passed[statement.site]
        is_reached = any(_end_alike(statement.route, calls) for calls in taken)
        route = checksum_of(*((call.file, call.line, call.position) for call in statement.route))
        routes[key][route] = is_reached
    return tuple(
        Twin(key, route, len(ways)) for key, ways in routes.items() for route, is_reached in ways.items() if is_reached
    )


def _end_alike(first: Sequence[Span], second: Sequence[Span]) -> bool:
    """By itself, a script's function is read without the calls that lead to it."""
    return all(one == other for one, other in zip(reversed(first), reversed(second), strict=False))


def _lacks_a_name(statement: Statement) -> bool:
    if isinstance(statement.step, steps.Report):
        return statement.step.code in _NAMES_NOT_KNOWN
    return any("{" in name for name in names_in(statement.step))
