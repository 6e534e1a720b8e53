"""Records Databricks' jobs and pipelines, from the documents that its API takes."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from lineage_pipeline.formats.deployment.jobs import as_options, defined_job, listed_values, named_values, scalar, words
from lineage_pipeline.sdk.connections import InSchema
from lineage_pipeline.sdk.datasets.queries import SqlRunner, file_text
from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, load_json, section, text_at, texts
from lineage_pipeline.sdk.files.globs import matching_files
from lineage_pipeline.sdk.files.jobs import find_job, run_class, run_entry_point, run_job
from lineage_pipeline.sdk.files.paths import ROOT, file_name
from lineage_pipeline.sdk.files.placing import in_pipeline
from lineage_pipeline.sdk.model import Connection, EdgeKind, GapCode, Unparsable
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text, joined

_DYNAMIC_VALUE = re.compile(r"\{\{\s*([^{}]*?)\s*\}\}")
_SQL_SETTING = re.compile(r"\$\{[\w.-]+\}")
_SQL_PARAMETER = re.compile(r"\{\{\s*\w+\s*\}\}|(?<![\w:])(?<![]`)]):\w+")
_WITHOUT_DATA = ("condition_task", "dashboard_task", "power_bi_task")
_SOURCE_FILES = (".py", ".sql", ".ipynb")
_MOST_INPUTS = 500
_DEEPEST_RUN = 4


class Workspace(NamedTuple):
    """How a kind of file names things: `locate` turns a path into one that the source's files are found by."""

    recorder: Recorder
    locate: Callable[[Text], Text]
    job_named: Callable[[str], PlacedMapping | None] = lambda name: None
    query_named: Callable[[str], Text | None] = lambda name: None


def is_job(value: PlacedMapping) -> bool:
    return any(map(_kind_of, entries(value, "tasks") or [value]))


def is_pipeline(value: PlacedMapping) -> bool:
    return any(library.keys() & {"notebook", "file", "glob"} for library in entries(value, "libraries"))


def record_job(workspace: Workspace, symbol: str, place: Span, job: PlacedMapping) -> None:
    """The job is a workflow, and each of its tasks a job. `place` is in the file being read."""
    recorder, schedule = workspace.recorder, text_at(job, "schedule", "quartz_cron_expression")
    label = f"databricks:{text_at(job, 'name')}"
    with defined_job(recorder, symbol, place.line, label=label, kind="workflow", schedule=schedule):
        if not entries(job, "tasks"):
            if _kind_of(job):
                _Task.of(workspace, place, job, {}).run(job)
            elif job.get("tasks"):
                recorder.report(place, GapCode.OPERATION_UNSUPPORTED, "its tasks could not be worked out")
        for task in entries(job, "tasks"):
            own = task.place if task.place.file == place.file else place
            with defined_job(recorder, f"{symbol}.{text_at(task, 'task_key')}", own.line) as recorded:
                for earlier in entries(task, "depends_on"):
                    name = f"{recorder.tree.path}#{symbol}.{text_at(earlier, 'task_key')}"
                    recorder.relate(own, EdgeKind.DEPENDS_ON, name)
                _Task.of(workspace, own, job, {}).run(task)
            recorder.relate(own, EdgeKind.SCHEDULES, recorder.job_name(recorded))


def record_pipeline(workspace: Workspace, symbol: str, place: Span, pipeline: PlacedMapping) -> None:
    """Its catalog and schema are where the tables of its notebooks go, and where their short names are looked for."""
    recorder = workspace.recorder
    catalog, schema = text_at(pipeline, "catalog"), text_at(pipeline, "schema") or text_at(pipeline, "target")
    database, default_schema = (recorder.holes.restore(name.lower()) for name in (catalog, schema))
    home = InSchema("databricks", database=database, schema=default_schema)
    parameters = Parameters(named=named_values(pipeline.get("configuration"), place), pipeline=home)
    with defined_job(
        recorder, symbol, place.line, label=f"databricks pipeline:{text_at(pipeline, 'name')}", kind="pipeline"
    ):
        for library in entries(pipeline, "libraries"):
            own = library.place if library.place.file == place.file else place
            for path in _sources(library, workspace, own):
                first = len(recorder.job.steps)
                if _is_plain_sql(recorder, own, path):
                    _run_sql_file(recorder, own, path, parameters.named, _SQL_SETTING)
                    recorder.job.steps[first:] = in_pipeline(recorder.job.steps[first:], home)
                else:
                    run_job(recorder, own, path, parameters, is_notebook=True)
        if pipeline.get("ingestion_definition"):
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, "what a managed ingestion copies is not read")


def _sources(library: PlacedMapping, workspace: Workspace, place: Span) -> Iterator[Text]:
    yield from map(workspace.locate, texts(library, "notebook", "path") + texts(library, "file", "path"))
    for pattern in map(workspace.locate, texts(library, "glob", "include")):
        tree, parts = workspace.recorder.tree, pattern.removeprefix(f"{ROOT}/").strip("/").split("/")
        # A path in the workspace ends like the one in the repository.
        tails = ["/".join(parts[at:]) for at in range(1 if ROOT in pattern else len(parts)) if "*" not in parts[at]]
        found = next(filter(None, (matching_files(tree, tail) for tail in tails)), [])
        yield from (Text(f"{ROOT}/{path}", pattern.place) for path in found if path.endswith(_SOURCE_FILES))
        if not found:
            workspace.recorder.report(place, GapCode.JOB_NOT_FOUND, "no file fits the pattern of this library")


def _is_plain_sql(recorder: Recorder, place: Span, path: Text) -> bool:
    found = find_job(recorder, place, path, is_notebook=True) or ""
    return found.endswith(".sql") and not (recorder.tree.text(found) or "").startswith("-- Databricks notebook")


def _run_sql_file(
    recorder: Recorder, place: Span, path: Text, values: Mapping[str, Text], marks: re.Pattern[str]
) -> None:
    """As a part of this job, since only here is it known to be Databricks' SQL. A parameter is put in as a string."""
    found = find_job(recorder, place, path, is_notebook=True)
    if not found or (sql := file_text(recorder, found)) is None:
        recorder.report(place, GapCode.JOB_NOT_FOUND, f"{file_name(path)} is run, and is not among the files")
        return
    quote = Text("'" if marks is _SQL_PARAMETER else "", place)
    uses = ((mark, mark[0].strip("${}: ")) for mark in marks.finditer(sql))
    known = ((mark, name) for mark, name in uses if name in values and classify(name) is not Naming.SECRET)
    sql = sql.substituted([(*mark.span(), joined([quote, values[name], quote])) for mark, name in known])
    SqlRunner(recorder, place, Connection("databricks")).run(sql.part(0))


def _kind_of(task: PlacedMapping) -> str:
    return next((key for key, value in task.items() if key.endswith("_task") and isinstance(value, dict)), "")


@dataclass
class _Task:
    """One run of a task. `parameters` are its job's, and `input` is the item of the loop that it is in."""

    workspace: Workspace
    place: Span
    job: PlacedMapping
    parameters: Mapping[str, Text]
    input: Any = None
    depth: int = 0

    @staticmethod
    def of(workspace: Workspace, place: Span, job: PlacedMapping, given: Mapping[str, Text]) -> "_Task":
        defaults = listed_values(entries(job, "parameters"), place, value="default")
        return _Task(workspace, place, job, _Task(workspace, place, job, {})._named(defaults) | dict(given))

    def run(self, task: PlacedMapping) -> None:
        recorder, place, kind = self.workspace.recorder, self.place, _kind_of(task)
        work, cluster = section(task, kind), self._cluster(task)
        environment, settings = self._named(cluster.get("spark_env_vars")), self._named(cluster.get("spark_conf"))
        arguments = [self._filled(word) for word in words(work.get("parameters"), place)]
        parameters = Parameters(arguments, environment, settings)
        if kind == "notebook_task":
            named = settings | self._named(work.get("base_parameters")) | dict(self.parameters)
            path = self._path(work, "notebook_path")
            run_job(recorder, place, path, parameters._replace(named=named), is_notebook=True)
        elif kind == "spark_python_task":
            run_job(recorder, place, self._path(work, "python_file"), parameters)
        elif kind == "python_wheel_task":
            keywords = {} if arguments else self._named(work.get("named_parameters")) | dict(self.parameters)
            parameters = parameters._replace(arguments=arguments or as_options(keywords, "--"))
            run_entry_point(
                recorder, place, text_at(work, "entry_point"), parameters, package=text_at(work, "package_name")
            )
        elif kind == "spark_jar_task":
            run_class(recorder, place, text_at(work, "main_class_name"), parameters)
        elif kind == "spark_submit_task":
            recorder.run_command(place, [Text("spark-submit", place), *arguments], environment)
        elif kind == "sql_task":
            self._run_sql(work)
        elif kind == "dbt_task":
            folder = self._path(work, "project_directory") if work.get("project_directory") else None
            for command in texts(work, "commands"):
                recorder.run_shell(self._filled(command), environment, folder)
        elif kind == "pipeline_task":
            self._start("databricks pipeline", text_at(work, "pipeline_id"))
        elif kind == "run_job_task":
            self._run_other_job(text_at(work, "job_id"), self._named(work.get("job_parameters")))
        elif kind == "for_each_task":
            for item in self._inputs(work.get("inputs")):
                for inner in entries(work, "task") or entries(work, "tasks"):
                    replace(self, input=item).run(inner)
        elif kind not in _WITHOUT_DATA:
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"what this {kind or 'task'} does is not known")

    def _cluster(self, task: PlacedMapping) -> PlacedMapping:
        key = task.get("job_cluster_key")
        owners = (cluster for cluster in entries(self.job, "job_clusters") if cluster.get("job_cluster_key") == key)
        return section(next(owners, task), "new_cluster")

    def _path(self, work: PlacedMapping, *keys: str) -> Text:
        """One into a Git repository starts at its root."""
        path = self._filled(text_at(work, *keys))
        is_from_git = self.job.get("git_source") and dig(work, *keys[:-1], "source") != "WORKSPACE"
        return path if is_from_git else self.workspace.locate(path)

    def _run_sql(self, work: PlacedMapping) -> None:
        recorder, named = self.workspace.recorder, self._named(work.get("parameters")) | dict(self.parameters)
        if text_at(work, "file", "path"):
            _run_sql_file(recorder, self.place, self._path(work, "file", "path"), named, _SQL_PARAMETER)
        elif sql := self.workspace.query_named(text_at(work, "query", "query_id")):
            SqlRunner(recorder, self.place, Connection("databricks")).run(sql)
        elif work.get("query"):
            recorder.report(self.place, GapCode.JOB_NOT_FOUND, "the query that it runs is saved in the workspace")

    def _start(self, kind: str, name: Text) -> None:
        missing = f"the {kind.rpartition(' ')[2].replace('databricks', 'job')} that it runs is not among the files"
        self.workspace.recorder.relate(self.place, EdgeKind.EXECUTES, f"{kind}:{name}", missing)

    def _run_other_job(self, name: Text, given: Mapping[str, Text]) -> None:
        """With other parameters than its own, that job's tasks are a part of this one."""
        self._start("databricks", name)
        if (given or self.parameters) and self.depth < _DEEPEST_RUN and (job := self.workspace.job_named(name)):
            other = _Task.of(self.workspace, self.place, job, {**given, **self.parameters})
            if other.parameters != _Task.of(self.workspace, self.place, job, {}).parameters:
                for task in entries(job, "tasks"):
                    replace(other, depth=self.depth + 1).run(task)

    def _inputs(self, stated: object) -> list[Any]:
        """A list that an earlier task makes has one unknown item."""
        if isinstance(stated, Text):
            with suppress(Unparsable):
                stated = load_json(self._filled(stated), stated.place.file)
        if isinstance(stated, list) and len(stated) > _MOST_INPUTS:
            reason = f"only the first {_MOST_INPUTS} inputs are read"
            self.workspace.recorder.report(self.place, GapCode.EVALUATION_LIMIT, reason)
        return stated[:_MOST_INPUTS] if isinstance(stated, list) else [None]

    def _named(self, mapping: object) -> dict[str, Text]:
        return {name: self._filled(value) for name, value in named_values(mapping, self.place).items()}

    def _filled(self, text: Text) -> Text:
        """`{{job.parameters.x}}` and `{{input.x}}` are known here. Any other dynamic value is a hole."""

        def value(reference: str) -> Text:
            keys = reference.replace("`", "").split(".")
            known = dig(self.input, *keys[1:]) if keys[0] == "input" else None
            known = self.parameters.get(keys[-1]) if keys[:2] == ["job", "parameters"] else known
            known = Text(str(known), text.place) if type(known) is int else scalar(known, text.place)
            label = "secret" if reference.startswith("secrets/") else reference
            return self.workspace.recorder.hole(label, text.place) if known is None else known

        references = _DYNAMIC_VALUE.finditer(text)
        return text.substituted([(*found.span(), value(found[1])) for found in references], CONSTANT_ELSEWHERE)
