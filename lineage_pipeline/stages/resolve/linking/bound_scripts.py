"""Takes from a script's own jobs the statements that its callers have read with their parameters."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import replace

from lineage_pipeline.core.plan.facts import Unit
from lineage_pipeline.core.plan.steps import Body
from lineage_pipeline.core.plan.twins import without_twins
from lineage_pipeline.stages.extract.extracted import ExtractedFile


class BoundScripts:
    """The scripts of one source that callers have bound. One that any caller runs as it is keeps all its statements."""

    def __init__(self, files: Sequence[ExtractedFile]) -> None:
        # A module or an image whose jobs another file has taken over runs nothing by itself.
        absorbed = {job.removesuffix("#*") for file in files for job in file.facts.absorbs}
        runs = [(file.path, run) for file in files if file.path not in absorbed for run in file.facts.runs]
        self._executed = {run.job for _, run in runs}
        plain = {(caller, run.script) for caller, run in runs if not run.is_bound}
        # `load.sh` runs `load.py` as it is, but whoever runs `load.sh` may give both an environment.
        bound_from_above = {(run.through, run.script) for _, run in runs if run.is_bound}
        whole = {script for _, script in plain - bound_from_above}
        while more := {script for caller, script in plain if caller in whole} - whole:
            whole |= more
        routes: defaultdict[tuple[str, int, int], set[int]] = defaultdict(set)
        for _, run in runs:
            for twin in () if run.script in whole else run.twins:
                routes[run.script, twin.statement, twin.routes].add(twin.route)
        self._twins: defaultdict[str, set[int]] = defaultdict(set)
        for (script, statement, count), reached in routes.items():
            if len(reached) >= count:
                self._twins[script].add(statement)

    def __contains__(self, path: str) -> bool:
        return path in self._twins

    def remaining(self, path: str, units: Sequence[Unit]) -> list[Unit]:
        """A function or a model of which nothing is left is no job, unless a caller executes it by its name."""
        remaining = []
        for unit in units:
            if unit.waits or unit.routine:
                remaining.append(unit)
                continue
            body = Body.decode(unit.body)
            steps = without_twins(body.steps, path, self._twins[path])
            is_spent = body.steps and not steps and unit.symbol and not unit.labels
            if not is_spent or f"{path}#{unit.symbol}" in self._executed:
                remaining.append(replace(unit, body=replace(body, steps=steps).encode()))
        return remaining
