"""Airflow's DAGs, tasks and task groups as values, and the dependencies that `>>` sets between them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.python.airflow.context import TaskVariables, set_params
from lineage_pipeline.formats.code.python.airflow.fields import rendered
from lineage_pipeline.formats.code.python.libraries.settings import template_variables
from lineage_pipeline.formats.code.python.values import (
    MISSING,
    Call,
    Thing,
    Unknown,
    Value,
    flattened,
    merged,
    options_of,
)
from lineage_pipeline.sdk.connections import parse_connection
from lineage_pipeline.sdk.datasets.transfers import End
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.recording.recorder import RecordedJob
from lineage_pipeline.sdk.text import Text

_NAMES_A_FOLDER = re.compile(r"(?:dir|directory|folder|path|cwd|root)$")


@dataclass
class Open:
    """The DAGs and groups whose `with` blocks the code is in, every task so far, and what they have pushed."""

    dags: list[Dag] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    tasks: dict[str, Task] = field(default_factory=dict)
    pushed: dict[str, list[Value]] = field(default_factory=dict)
    numbers: Counter[str] = field(default_factory=Counter)
    last_dag: Dag | None = None


class Dag(Thing):
    """A DAG. It has no job while its file is only imported, or while its arguments are unknown."""

    def __init__(self, name: str, options: Call) -> None:
        self.name, self.options, self.job = name, options, None
        defaults = options.get(None, "default_args")
        self.defaults = defaults if isinstance(defaults, dict) else {}
        recorder = options.recorder
        options.machine.state(Open).last_dag = self
        if recorder.muted or (options.machine.guesses_arguments and recorder.holes.occurs_in(name)):
            return
        self.job = recorder.named_job(name, "dag", options.machine.line_of(options))
        self.job.labels.append(f"airflow:{name}")
        self.job.description = options.text(None, "description")
        schedule = options.get(None, "schedule", "schedule_interval", "timetable")
        tags = (tag for tag in flattened([options.get(None, "tags")]) if isinstance(tag, Text))
        self.job.annotations = recorder.annotations(owners_in(self.defaults), tags, schedule=_schedule(schedule))
        with recorder.recording(self.job):
            for end in assets_in(schedule, options):
                options.transfers.read(end)

    def enter(self, at: Call) -> Value:
        at.machine.state(Open).dags.append(self)
        return self

    def leave(self, at: Call) -> None:
        at.machine.state(Open).dags.pop()

    def truth(self) -> bool:
        return True

    def attribute(self, name: str, at: Call) -> Value:
        return Text(self.name, at.place) if name == "dag_id" else Unknown(name, Unknown("airflow"))


class Ordered(Thing):
    """What `>>` and `<<` work on."""

    def ends(self, *, first: bool) -> list[Task]:
        raise NotImplementedError

    def operate(self, operator: str, left: Value, right: Value, at: Call) -> Value:
        if operator not in ("RShift", "LShift"):
            return MISSING
        if isinstance(right, Unknown) and right.name == "Label":
            return left
        order(*((left, right) if operator == "RShift" else (right, left)), at)
        return right

    def method(self, name: str, call: Call) -> Value:
        if name in ("set_downstream", "set_upstream"):
            self.operate("RShift" if name == "set_downstream" else "LShift", self, call.get(0), call)
        return self

    def truth(self) -> bool:
        return True


class Group(Ordered):
    def __init__(self, name: str, at: Call) -> None:
        outer = at.machine.state(Open).groups
        self.prefix: str = (outer[-1].prefix if outer else "") + (
            "" if at.get(None, "prefix_group_id") is False else f"{name}."
        )
        self.tasks: list[Task] = []

    def enter(self, at: Call) -> Value:
        at.machine.state(Open).groups.append(self)
        return self

    def leave(self, at: Call) -> None:
        at.machine.state(Open).groups.pop()

    def ends(self, *, first: bool) -> list[Task]:
        own = set(self.tasks)
        if first:
            return [task for task in self.tasks if own.isdisjoint(task.upstream)]
        followed = {upstream for task in self.tasks for upstream in task.upstream}
        return [task for task in self.tasks if task not in followed]


class Task(Ordered):
    """A task, which is a job of its own.

    `work` does what the task does, with the arguments that it was given. It runs after the file's top level.
    """

    def __init__(self, name: str, options: Call, work: Callable[[Call], Value], *, is_numbered: bool = False) -> None:
        state, recorder = options.machine.state(Open), options.recorder
        given = options.get(None, "dag")
        self.dag = given if isinstance(given, Dag) else state.dags[-1] if state.dags else state.last_dag
        if recorder.job.kind == "task":  # An operator that a running task makes is a part of that task.
            self.dag = None
        if isinstance(params := options.get(None, "params"), dict):  # Airflow copies them, so code may reuse its own.
            options = options.given(*options.args, **{**options.kwargs, "params": dict(params)})
        group = options.get(None, "task_group")
        groups = [*state.groups, *([group] if isinstance(group, Group) else [])]
        self.name = full = (groups[-1].prefix if groups else "") + name
        dag_name = f"{self.dag.name}." if self.dag else ""
        while is_numbered and dag_name + self.name in state.tasks:
            state.numbers[dag_name + full] += 1
            self.name = f"{full}__{state.numbers[dag_name + full]}"
        state.tasks[dag_name + self.name] = self
        for enclosing in groups:
            enclosing.tasks.append(self)
        self.upstream: dict[Task, None] = {}
        self._result: Value = Unknown("xcom")
        self._waiting: list[tuple[Call, Callable[[Call], Value]]] = []
        self.job: RecordedJob | None = None if recorder.muted else recorder.job
        if self.dag and self.dag.job and not recorder.muted:
            self.job = self._own_job(dag_name + self.name, self.dag, options)
        order(_tasks_in(options.values), self, options)
        if self.job:
            self._waiting.append((options, work))
            options.machine.deferred.append(self._run_once)

    def result(self) -> Value:
        """A task that another pulls from runs first, wherever it stands in the file."""
        self._run_once()
        return self._result

    def _run_once(self) -> None:
        if self._waiting:
            self._run(*self._waiting.pop())

    def ends(self, *, first: bool) -> list[Task]:
        return [self]

    def attribute(self, name: str, at: Call) -> Value:
        return Text(self.name, at.place) if name == "task_id" else self

    def item(self, key: Value, at: Call) -> Value:
        return _Output(self, lambda whole: _member(whole, key, at))

    def method(self, name: str, call: Call) -> Value:
        if name == "map" and call.args:
            return _Output(
                self, lambda whole: [call.invoke(call.get(0), part) for part in call.machine.some_elements(whole, call)]
            )
        return super().method(name, call)

    def _own_job(self, symbol: str, dag: Dag, options: Call) -> RecordedJob:
        recorder = options.recorder
        job = recorder.named_job(symbol, "task", options.machine.line_of(options))
        job.labels.append(f"airflow:{symbol}")
        job.annotations = recorder.annotations(owners_in(options.kwargs) or owners_in(dag.defaults))
        with recorder.recording(dag.job):
            recorder.relate(options.place, EdgeKind.SCHEDULES, recorder.job_name(job))
        return job

    def _run(self, options: Call, work: Callable[[Call], Value]) -> None:
        defaults = {str(key): value for key, value in self.dag.defaults.items()} if self.dag else {}
        given = options.given(
            *map(resolved, options.args), **defaults | {key: resolved(value) for key, value in options.kwargs.items()}
        )
        with options.recorder.recording(self.job):
            job = options.recorder.job
            of_dag = self.dag.options if self.dag else options.given()
            if not isinstance(job.variables, TaskVariables):
                job.variables = TaskVariables(job.variables, of_dag.get(None, "user_defined_macros"), given)
            if self.dag:
                job.variables["dag.dag_id"] = self.dag.name
                set_params(of_dag.get(None, "params"), given.get(None, "params"), options)
            for owner in (of_dag, given):
                job.variables |= template_variables(rendered(owner.get(None, "params"), options), options, "params.")
                job.variables |= template_variables(owner.get(None, "user_defined_macros"), options)
                job.folders += [
                    options.as_text(folder) for folder in flattened([owner.get(None, "template_searchpath")])
                ]
            job.folders += _working_folders(given)
            inlets = [options.transfers.read(end) for end in assets_in(options.get(None, "inlets"), options)]
            self._result = work(given)
            for end in assets_in(options.get(None, "outlets"), options):
                options.transfers.pour(end, inlets)


def _working_folders(options: Call) -> list[Text]:
    """A project's own operator often takes the folder of its program apart from the command."""
    named = (value for key, value in options.kwargs.items() if _NAMES_A_FOLDER.search(key))
    return [folder for folder in named if isinstance(folder, Text)]


@dataclass(eq=False)
class _Output(Ordered):
    """What is taken from a task's result, as by `extract()["path"]` or `extract().map(path_of)`."""

    task: Task
    take: Callable[[Value], Value]

    def ends(self, *, first: bool) -> list[Task]:
        return [self.task]

    def item(self, key: Value, at: Call) -> Value:
        return _Output(self.task, lambda whole: _member(self.take(whole), key, at))

    def result(self) -> Value:
        return self.take(self.task.result())


def _member(whole: Value, key: Value, at: Call) -> Value:
    """Where the result is no mapping, as when it is rows, it stands for its parts."""
    mappings = [option for option in options_of(whole) if isinstance(option, dict)]
    return merged([at.machine.item(mapping, key, at) for mapping in mappings], at) if mappings else whole


def order(before: Value, after: Value, at: Call) -> None:
    earlier, later = (
        [
            task
            for item in flattened([side])
            for option in options_of(item)
            if isinstance(option, Ordered)
            for task in option.ends(first=first)
        ]
        for side, first in ((before, False), (after, True))
    )
    for task, upstream in ((task, upstream) for task in later for upstream in earlier):
        task.upstream[upstream] = None
        if task.job and upstream.job and task.job is not upstream.job:
            with at.recorder.recording(task.job):
                at.recorder.relate(at.place, EdgeKind.DEPENDS_ON, at.recorder.job_name(upstream.job))


def owners_in(settings: Value) -> list[str]:
    owner = settings.get("owner")
    return owner.split(",") if isinstance(owner, Text) else []


def assets_in(value: Value, call: Call) -> list[End]:
    """A URI with a database's scheme names a table. One with no scheme at all is a mere signal."""
    made = (
        item.call_of("Dataset", "Asset", "File", "Table") for item in flattened([value]) if isinstance(item, Unknown)
    )
    ends = []
    for uri in filter(
        None,
        (
            dataset.text(None, "uri", "url") or dataset.text(len(dataset.args) - 1)
            for dataset in made
            if dataset and dataset.values
        ),
    ):
        connection, (scheme, found, rest) = parse_connection(uri), uri.partition("://")
        if connection.dialect and found:
            parts = (
                rest.replace("/", ".", 9).split(".")
                if connection.dialect == "bigquery"
                else rest.split("/")[2:] or rest.split("/")[1:]
            )
            ends.append(call.transfers.table(uri.changed(".".join(parts)), connection=connection))
        elif "/" in uri and not scheme.startswith("x-"):
            ends.append(call.transfers.file(uri))
    return ends


def _schedule(value: Value) -> str | None:
    if isinstance(value, Unknown) and value.called and value.name not in ("Dataset", "Asset"):
        return value.called.code
    return value if isinstance(value, Text) else None


def _tasks_in(values: Value, depth: int = 3) -> list[Task]:
    if isinstance(values, list | dict) and depth:
        return [
            task
            for item in (values.values() if isinstance(values, dict) else values)
            for task in _tasks_in(item, depth - 1)
        ]
    return values.ends(first=False) if isinstance(values, Task | _Output) else []


def resolved(value: Value, depth: int = 2) -> Value:
    """An upstream task stands for what it returned."""
    if isinstance(value, dict) and depth:
        return {key: resolved(item, depth - 1) for key, item in value.items()}
    if isinstance(value, list) and depth:
        return [resolved(item, depth - 1) for item in value]
    return value.result() if isinstance(value, Task | _Output) else value
