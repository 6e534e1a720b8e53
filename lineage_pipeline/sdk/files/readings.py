"""The statements that one reading of a script has recorded, and a worker's memory of scripts read by themselves."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from msgspec import json
from msgspec.structs import astuple

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan import steps
from lineage_pipeline.core.plan.outline import nodes_below
from lineage_pipeline.core.plan.query import Ref
from lineage_pipeline.core.plan.steps import Step
from lineage_pipeline.core.plan.twins import names_in, statement_key, statements_in
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, RecordedJob, Recorder
from lineage_pipeline.sdk.tree import NotingTree

ScriptReader = Callable[[Recorder], None]

# What a script defines for a scheduler is not run with it.
_SCHEDULED_KINDS = ("dag", "task", "asset")


class Statement(NamedTuple):
    """`route` lists the calls that led to it. Two statements with the same `meaning` give the same edges."""

    step: Step
    job: RecordedJob
    file: str
    route: tuple[Span, ...]
    meaning: tuple[object, ...]

    @property
    def site(self) -> tuple[str, int]:
        return self.file, self.step.line


class Reading:
    """Has `read` fill the recorder."""

    def __init__(self, recorder: Recorder, read: ScriptReader) -> None:
        try:
            read(recorder)
        except TooMuchWork:
            reason = "following this script takes too much work, so the rest of it is not read"
            recorder.report(recorder.here(1), GapCode.EVALUATION_LIMIT, reason)
        self.recorder = recorder
        self.jobs = [job for job in recorder.jobs.values() if job.kind not in _SCHEDULED_KINDS]

    @cached_property
    def statements(self) -> list[Statement]:
        routes, found = self.recorder.routes or {}, []
        for job in self.jobs:
            for step, file, server in statements_in(job.steps, self.recorder.tree.path):
                route = routes[id(step)][1] if id(step) in routes else ()
                found.append(Statement(step, job, file, route, (file, step.line, server, _meaning(step))))
        return found

    @cached_property
    def statement_keys(self) -> list[int]:
        return [statement_key(statement.step, statement.file) for statement in self.statements]

    def job_of(self, function: str) -> RecordedJob:
        """A function that its own file calls has no job apart."""
        job = self.recorder.jobs.get(function)
        return job if job and job.steps else self.recorder.jobs[""]


class _ReadingApart:
    """A script as it is read with no caller, with the files and the other readers that the result rests on."""

    def __init__(self, caller: Recorder, read: ScriptReader, path: str, text: str) -> None:
        self._tree = NotingTree(caller.tree, path)
        self._languages: set[str] = set()
        self._scripts: dict[str, str] = {}
        languages, script_reader = caller.languages, caller.script_reader  # So that the caller is not kept alive.

        def noting_language(language: str) -> Callable[[Recorder, EmbeddedCode], None]:
            self._languages.add(language)
            return languages(language)

        def noting_script(script: str, code: str) -> ScriptReader | None:
            self._scripts[script] = code
            return script_reader(script, code)

        recorder = Recorder(text, caller.options, self._tree, noting_language, noting_script)
        recorder.routes = {}
        self.reading = Reading(recorder, read)

    def holds_for(self, caller: Recorder) -> bool:
        """The caller asks the same again, so that its facts depend on the same files and readers."""
        if not self._tree.agrees_with(caller.tree):
            return False
        for language in self._languages:
            caller.languages(language)
        for script, code in self._scripts.items():
            caller.script_reader(script, code)
        return True


def read_apart(caller: Recorder, read: ScriptReader, path: str, text: str) -> Reading:
    """Hundreds of files may run one script, which by itself is the same for them all."""
    latest = _latest_reading(caller.tree.source, path, text, json.encode(caller.options))
    if not (latest and latest[0].holds_for(caller)):
        latest[:] = [_ReadingApart(caller, read, path, text)]
    return latest[0].reading


@lru_cache(maxsize=32)
def _latest_reading(*_script: object) -> list[_ReadingApart]:
    """A place for one."""
    return []


def _meaning(step: Step) -> object:
    if isinstance(step, steps.Report):
        return step.code
    if isinstance(step, steps.Relate | steps.Use | steps.Fill | steps.Include):
        return astuple(step)
    columns = frozenset(node.parts for node in nodes_below(step) if isinstance(node, Ref))
    return type(step), names_in(step), columns
