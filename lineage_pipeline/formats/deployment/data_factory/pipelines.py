"""Goes through a pipeline's activities in the order of their dependencies. Each that does work is a job."""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from graphlib import CycleError, TopologicalSorter

from lineage_pipeline.formats.deployment.data_factory import copies, launches
from lineage_pipeline.formats.deployment.data_factory.expressions import Scope, Unknown, structured
from lineage_pipeline.formats.deployment.data_factory.naming import MOVES_NO_DATA, may_depend_on_caller
from lineage_pipeline.formats.deployment.jobs import defined_job
from lineage_pipeline.sdk.documents import PlacedMapping, entries, section, text_at
from lineage_pipeline.sdk.model import EdgeKind, GapCode

_WORK: dict[str, Callable[[Scope, PlacedMapping], None]] = {
    "Copy": copies.copy,
    "Lookup": copies.look_up,
    "Script": copies.run_scripts,
    **dict.fromkeys(("SqlServerStoredProcedure", "SqlPoolStoredProcedure"), copies.call_procedure),
    **dict.fromkeys(("DatabricksNotebook", "SynapseNotebook", "TridentNotebook"), launches.run_notebook),
    **dict.fromkeys(("DatabricksSparkPython", "DatabricksSparkJar", "SparkJob"), launches.run_spark_job),
    **dict.fromkeys(("ExecutePipeline", "InvokePipeline"), launches.run_child),
    "ExecuteDataFlow": launches.run_data_flow,
    "RefreshDataflow": launches.refresh_dataflow,
}
_CONTAINERS = ("ForEach", "Until", "IfCondition", "Switch")
_MOST_ROUNDS = 500
_MOST_ACTIVITIES = 20_000


class Reading(Enum):
    """Which of a pipeline's activities are recorded."""

    WHOLE = auto()  # Each as a task.
    FOR_CALLER = auto()  # Those that its parameters may change, as part of the caller's job.
    WITHOUT_CALLERS_PART = auto()  # Each as a task, which is empty where its callers have the work.


class Pipeline:
    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        self._related: set[tuple[str, str]] = set()
        self._activities_left = _MOST_ACTIVITIES

    def run(self, scope: Scope, activities: list[PlacedMapping], before: set[str]) -> set[str]:
        """Takes the names of the tasks that come right before these, and gives those that end them."""
        ends: dict[str, set[str]] = {}
        awaited: set[str] = set()
        for activity in _in_order(activities):
            needed = _needed_by(activity)
            earlier = set[str]().union(*(ends.get(name, ()) for name in needed)) if needed else before
            ends[text_at(activity, "name")] = self._activity(scope, activity, earlier)
            awaited.update(needed)
        return set[str]().union(*(ends[name] for name in ends.keys() - awaited)) if ends else before

    def _activity(self, scope: Scope, activity: PlacedMapping, before: set[str]) -> set[str]:
        kind, settings = text_at(activity, "type"), section(activity, "typeProperties")
        self._activities_left -= 1
        if self._activities_left == 0:
            scope.recorder.report(kind.place, GapCode.EVALUATION_LIMIT, "the further rounds of this loop are not read")
        if kind in MOVES_NO_DATA or activity.get("state") == "Inactive" or self._activities_left <= 0:
            return before
        if kind in ("SetVariable", "AppendVariable"):
            name = text_at(settings, "variableName")
            scope.variables[name] = scope.value(settings.get("value")) if kind == "SetVariable" else Unknown(name)
            return before
        if kind in _CONTAINERS:
            ends = [self.run(inner, activities, before) for inner, activities in _bodies(scope, kind, settings)]
            return set[str]().union(*ends) or before
        if self._reading is Reading.FOR_CALLER:
            if may_depend_on_caller(activity):
                _do_work(scope, activity)
            return before
        return {self._task(scope, activity, before)}

    def _task(self, scope: Scope, activity: PlacedMapping, before: set[str]) -> str:
        recorder, name = scope.recorder, text_at(activity, "name")
        symbol = f"{recorder.job.symbol}/{name}" if recorder.job.symbol else name
        with defined_job(recorder, symbol, name.place.line) as job:
            task = recorder.job_name(job)
            for other in sorted(before):
                if self._is_new(task, other):
                    recorder.relate(name.place, EdgeKind.DEPENDS_ON, other)
            if self._reading is Reading.WHOLE or not may_depend_on_caller(activity):
                _do_work(scope, activity)
        if self._is_new("", task):
            recorder.relate(name.place, EdgeKind.SCHEDULES, task)
        return task

    def _is_new(self, job: str, other: str) -> bool:
        """A loop comes by the same activity in each round."""
        is_new = (job, other) not in self._related
        self._related.add((job, other))
        return is_new


def _do_work(scope: Scope, activity: PlacedMapping) -> None:
    kind = text_at(activity, "type")
    if work := _WORK.get(kind):
        work(scope, activity)
    else:
        scope.recorder.report(kind.place, GapCode.OPERATION_UNSUPPORTED, f"what a {kind} activity does is not followed")


def _needed_by(activity: PlacedMapping) -> list[str]:
    return [text_at(dependency, "activity") for dependency in entries(activity, "dependsOn")]


def _in_order(activities: list[PlacedMapping]) -> list[PlacedMapping]:
    by_name: dict[str, PlacedMapping] = {text_at(activity, "name"): activity for activity in activities}
    try:
        names = list(TopologicalSorter({name: _needed_by(by_name[name]) for name in by_name}).static_order())
    except CycleError:
        return activities
    return [by_name[name] for name in names if name in by_name]


def _bodies(scope: Scope, kind: str, settings: PlacedMapping) -> Iterator[tuple[Scope, list[PlacedMapping]]]:
    """Each round of a loop, or each branch that may be taken."""
    if kind == "ForEach":
        items = structured(scope.value(settings.get("items")))
        rounds = items if isinstance(items, list) and items else [Unknown("item")]
        if len(rounds) > _MOST_ROUNDS:
            reason = f"only {_MOST_ROUNDS} rounds of this loop are read"
            scope.recorder.report(settings.place, GapCode.EVALUATION_LIMIT, reason)
        yield from ((scope.having(item=item), entries(settings, "activities")) for item in rounds[:_MOST_ROUNDS])
    else:
        yield from _side_by_side(scope, _branches(scope, settings))


def _branches(scope: Scope, settings: PlacedMapping) -> list[list[PlacedMapping]]:
    if "on" in settings:
        cases = [entries(case, "activities") for case in entries(settings, "cases")]
        return [*cases, entries(settings, "defaultActivities")]
    if "activities" in settings:
        return [entries(settings, "activities")]
    outcome = scope.value(settings.get("expression"))
    keys = {"ifTrueActivities": False, "ifFalseActivities": True}
    return [entries(settings, key) for key, excluded_by in keys.items() if outcome is not excluded_by]


def _side_by_side(scope: Scope, branches: list[list[PlacedMapping]]) -> Iterator[tuple[Scope, list[PlacedMapping]]]:
    """A variable that the branches leave with different values is unknown after them."""
    scopes = [Scope(scope.recorder, scope.names, dict(scope.variables)) for _ in branches]
    yield from zip(scopes, branches, strict=True)
    for name in {name for inner in scopes for name in inner.variables}:
        first, *others = (inner.variables.get(name) for inner in scopes)
        scope.variables[name] = first if all(other == first for other in others) else Unknown(name)
