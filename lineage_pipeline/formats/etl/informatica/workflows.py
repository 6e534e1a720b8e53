"""The jobs of one export: workflows and their tasks, and whatever none of them runs."""

from lineage_pipeline.formats.etl.informatica.mapping import Mapping
from lineage_pipeline.formats.etl.informatica.parameters import Parameters
from lineage_pipeline.formats.etl.informatica.repository import Repository, folder_of
from lineage_pipeline.formats.etl.informatica.session import Session
from lineage_pipeline.formats.etl.informatica.transformations import record_mapping
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.recording.recorder import RecordedJob, Recorder

# Each may run those after it.
_JOB_KINDS = {"WORKFLOW": "workflow", "WORKLET": "workflow", "SESSION": "task", "MAPPING": "mapping"}
_TASK_TAGS = {"Session": "SESSION", "Worklet": "WORKLET", "Command": "TASK"}


class Export:
    def __init__(self, root: Element, recorder: Recorder) -> None:
        self._root = root
        self._recorder = recorder
        self._repository = Repository(root, recorder.tree)
        self._workflows = {_symbol(workflow) for workflow in root.find_all("REPOSITORY/FOLDER/WORKFLOW")}
        self._used: set[Element] = set()
        self._open_worklets: dict[Element, str] = {}  # With the symbol of the job that each is here.

    def record(self) -> None:
        for tag, kind in _JOB_KINDS.items():
            for element in self._root.find_all(f"REPOSITORY/FOLDER/{tag}"):
                if element not in self._used:
                    job = self._recorder.named_job(_symbol(element), kind, element.line)
                    job.description = element.get("DESCRIPTION") or None
                    with self._recorder.recording(job):
                        self._record(
                            [element], Parameters(self._recorder), f"{folder_of(element)}.WF:{element.get('NAME')}"
                        )

    def _record(self, layers: list[Element], parameters: Parameters, heading: str) -> None:
        """`layers` are a task's instance, if it has one, and its definition. `heading` is its parameters' section."""
        definition = layers[-1]
        if definition.name == "MAPPING":
            self._mapping(definition, [], parameters)
        elif definition.name == "SESSION":
            self._session(layers, parameters, heading)
        elif definition.name == "TASK":
            self._commands(definition, parameters)
        elif definition not in self._open_worklets:
            self._open_worklets[definition] = self._recorder.job.symbol
            parameters = parameters.within(layers, heading).declaring(definition.children("WORKFLOWVARIABLE"))
            self._tasks(definition, parameters, heading)
            del self._open_worklets[definition]

    def _tasks(self, workflow: Element, parameters: Parameters, heading: str) -> None:
        recorder, jobs = self._recorder, dict[str, RecordedJob]()
        local = {(element.name, element.get("NAME")): element for element in workflow.children(*_TASK_TAGS.values())}
        for task in workflow.children("TASKINSTANCE"):
            name, kind = task.get("NAME"), task.get("TASKTYPE")
            if kind == "Start" or recorder.muted:
                continue
            job = jobs[name] = recorder.named_job(f"{recorder.job.symbol}.{name}", "task", self._line_of(task))
            for worklet, symbol in self._open_worklets.items():
                if worklet in self._used:  # Two copies that nothing runs would take each other's tasks away.
                    self._absorb(worklet, job.symbol.removeprefix(symbol))
            recorder.relate(task.place, EdgeKind.SCHEDULES, recorder.job_name(job))
            if kind not in _TASK_TAGS:
                continue
            key = _TASK_TAGS[kind], task.get("TASKNAME", name)
            # A disabled task is followed without being recorded, so that its mapping is no job by itself.
            with recorder.recording(None if task.get("ISENABLED") == "NO" else job):
                own = local.get(key) if task.get("REUSABLE") != "YES" else None
                if definition := own or self._use(task, *key):
                    job.description = definition.get("DESCRIPTION") or None
                    self._record(
                        [task, definition], parameters, f"{heading}.{'WT' if kind == 'Worklet' else 'ST'}:{name}"
                    )
        for link in workflow.children("WORKFLOWLINK"):
            if (earlier := jobs.get(link.get("FROMTASK"))) and (later := jobs.get(link.get("TOTASK"))):
                with recorder.recording(later):
                    recorder.relate(link.place, EdgeKind.DEPENDS_ON, recorder.job_name(earlier))

    def _session(self, layers: list[Element], parameters: Parameters, heading: str) -> None:
        session = layers[-1]
        components = {
            component.get("TYPE"): component
            for layer in reversed(layers)
            for component in layer.children("SESSIONCOMPONENT")
        }
        parameters = parameters.within(layers, session.get("NAME"), _symbol(session), heading)
        if assignment := components.get("Pre-session variable assignment"):
            parameters = parameters.assigning(assignment.descendants("VALUEPAIR"))
        self._component_commands(components.get("Pre-session command"), parameters)
        if mapping := self._use(session, "MAPPING", session.get("MAPPINGNAME")):
            self._mapping(mapping, layers, parameters)
        for kind in ("Post-session success command", "Post-session failure command"):
            self._component_commands(components.get(kind), parameters)

    def _mapping(self, element: Element, layers: list[Element], parameters: Parameters) -> None:
        mapping = Mapping(element, self._repository)
        record_mapping(mapping, Session(layers, parameters.declaring(mapping.variables)))

    def _component_commands(self, component: Element | None, parameters: Parameters) -> None:
        if component and (
            task := component.find("TASK") or self._use(component, "TASK", component.get("REFOBJECTNAME"))
        ):
            self._commands(task, parameters)

    def _commands(self, task: Element, parameters: Parameters) -> None:
        for command in task.children("VALUEPAIR"):
            parameters.run_command(command.attribute("VALUE"))

    def _use(self, user: Element, tag: str, name: str) -> Element | None:
        """The object that is run. It is then no job by itself, here or in the export that is named after it."""
        recorder, found = self._recorder, self._repository.find(user, tag, name)
        if found is None or found.name == "SHORTCUT":
            recorder.report(user.place, GapCode.JOB_NOT_FOUND, f"the {tag.lower()} {name} is not among the files")
            return None
        self._used.add(found)
        self._absorb(found)
        return found

    def _absorb(self, definition: Element, task: str = "") -> None:
        """Its job in other exports, or that of a `task` below it, such as `.s_fares`."""
        tree = self._recorder.tree
        # An export that is named after a workflow of the same name is a copy of this one, and that job is the workflow.
        named = () if _symbol(definition) in self._workflows else tree.find(f"{definition.get('NAME')}.*")
        for path in {definition.place.file, *named} - {tree.path}:
            self._recorder.builder.absorb(f"{path}#{_symbol(definition)}{task}")

    def _line_of(self, task: Element) -> int:
        """A task of another export's worklet starts where that is run."""
        return task.line if task.place.file == self._recorder.tree.path else self._recorder.job.line


def _symbol(element: Element) -> str:
    return f"{folder_of(element)}.{element.get('NAME')}"
