"""Builds the DAGs that gusty and dag-factory make from YAML, by calling each task's operator with its settings."""

import posixpath
import re
from collections.abc import Iterator

from msgspec.structs import replace

from lineage_pipeline.formats.code.python.airflow.tasks import Dag, Group, Open, Task, order
from lineage_pipeline.formats.code.python.libraries.definitions import note_definitions
from lineage_pipeline.formats.code.python.libraries.listings import files_in
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, dotted, listed
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.files.paths import ROOT, code_file
from lineage_pipeline.sdk.model import EdgeKind, GapCode
from lineage_pipeline.sdk.text import Text

Settings = dict[Value, Value]

_YAML = (".yml", ".yaml")
_FRONT_MATTER = re.compile(r"\A\s*---\n(?P<settings>.*?)\n---\n(?P<body>.*)", re.DOTALL)
_COMMENTED_FRONT_MATTER = re.compile(r"\A\s*# ---\n(?P<settings>.*?)\n# ---\n", re.DOTALL)
_COMMENT_SIGN = re.compile(r"^# ?", re.MULTILINE)
# These are for the library, and the operator is not given them.
_OWN_KEYS = ("operator", "decorator", "dependencies", "external_dependencies", "task_group_name", "multi_task_spec")


def rule(callee: Unknown, call: Call) -> Value:
    name = callee.name
    if name in ("create_dag", "create_dags") and callee.path.startswith("gusty."):
        found = files_in(call.as_text(call.get(0, "dag_dir", "dags_dir")), call)
        if found is None:
            return _not_found(call)
        start, files = found
        names = sorted({path.partition("/")[0] for path in files if "/" in path and path[0] not in "_."})
        folders = [posixpath.join(start, folder) for folder in names] if name == "create_dags" else [start]
        return [_gusty_dag(folder, call) for folder in folders][-1] if folders else None
    if name in ("generate_dags", "load_yaml_dags") and callee.path.startswith("dagfactory."):
        documents = list(_factory_documents(callee.call_of("DagFactory"), call))
        for document in documents:
            _factory_dags(document, call)
        return None if documents else _not_found(call)
    return MISSING


def _not_found(call: Call) -> Value:
    call.recorder.report(call.place, GapCode.INCLUDE_NOT_FOUND, "the files that define these DAGs were not found")
    return Unknown("dag")


def _loaded(text: Text | None, call: Call) -> Settings:
    document = dotted("yaml.safe_load").call(call.given(text)) if text and text.strip() else {}
    if text and not isinstance(document, dict):
        call.recorder.report(text.place, GapCode.SYNTAX_ERROR, "this definition is no mapping in valid YAML")
    if text and isinstance(document, dict):
        note_definitions(text.place.file, 1, call)
        if text.whole_file and not call.recorder.muted:  # Its own gap says that nothing reads such a file.
            call.recorder.builder.absorb(text.whole_file)
    return document if isinstance(document, dict) else {}


def _mapping(value: Value) -> Settings:
    return value if isinstance(value, dict) else {}


def _given(call: Call, settings: Settings) -> Call:
    return call.given(**{key: value for key, value in settings.items() if isinstance(key, str)})


def _task(name: Text, settings: Settings, dag: Dag, group: Group | None, call: Call) -> Value:
    """It is cited where its definition names the operator."""
    operator = settings.get("operator") or settings.get("decorator")
    if not isinstance(operator, Text):
        return None
    call = replace(call, place=operator.place.generated())
    arguments = {key: value for key, value in settings.items() if key not in _OWN_KEYS}
    arguments |= {"task_id": name, "dag": dag} | ({"task_group": group} if group else {})
    if (function := _python_callable(settings, call)) is not None:
        arguments["python_callable"] = function
    kind = dotted("airflow.PythonOperator") if "decorator" in settings else _imported(operator, call)
    if isinstance(expanded := arguments.pop("expand", None), dict):
        fixed = _mapping(arguments.pop("partial", None)) | arguments
        kind = call.machine.method(kind, "partial", _given(call, fixed))
        return call.machine.method(kind, "expand", _given(call, expanded))
    task = call.machine.invoke(kind, _given(call, arguments))
    return task if isinstance(task, Task) else dotted("airflow.CustomOperator").call(_given(call, arguments))


def _imported(path: str, call: Call) -> Value:
    """To gusty, `local.load_operator` is the class `LoadOperator` in the `operators` folder."""
    module, _, name = path.rpartition(".")
    if module == "local":
        snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
        module = f"operators.{snake}"
    return call.machine.import_member(module, name, call) if module else dotted(name)


def _python_callable(settings: Settings, call: Call) -> Value:
    name, file = settings.get("python_callable_name"), settings.get("python_callable_file")
    if isinstance(name, Text) and isinstance(file, Text):
        found = code_file(call.recorder, file, call.place)
        return call.machine.import_member(found[:-3].replace("/", "."), name, call) if found else Unknown(str(name))
    return _imported(path, call) if isinstance(path := settings.get("python_callable"), Text) else None


def _set_order(tasks: dict[str, tuple[Value, Settings]], call: Call) -> None:
    for task, settings in tasks.values():
        for name in listed(settings.get("dependencies")):
            if isinstance(name, Text) and name in tasks:
                order(tasks[name][0], task, replace(call, place=name.place.generated()))
        external = (pair for entry in listed(settings.get("external_dependencies")) for pair in _mapping(entry).items())
        for dag, other in external if isinstance(task, Task) and task.job else ():
            target = dag if other == "all" else f"{dag}.{other}"
            with call.recorder.recording(task.job):
                missing = f"no scanned file defines {target}"
                call.recorder.relate(dag.place, EdgeKind.DEPENDS_ON, f"airflow:{target}", missing)


def _gusty_dag(folder: str, call: Call) -> Value:
    """The folder is the DAG, each folder in it a group, and each file a task."""
    recorder, tasks = call.recorder, dict[str, tuple[Value, Settings]]()
    paths = [path for path in recorder.tree.below(folder) if not re.search(r"/[_.]", path[len(folder) :])]
    metadata = {
        posixpath.dirname(path): _loaded(file_text(recorder, path), call)
        for path in paths
        if posixpath.basename(path) == "METADATA.yml"
    }
    own = metadata.get(folder, {})
    defaults = _mapping(call.get(None, "default_args")) | _mapping(own.get("default_args"))
    dag = Dag(posixpath.basename(folder), _given(call, {**call.kwargs, **own, "default_args": defaults}))
    groups: dict[str, Group] = {}
    for path in paths:
        parent, (name, _) = posixpath.dirname(path), posixpath.splitext(posixpath.basename(path))
        if name == "METADATA" or not (settings := _gusty_task(path, call)):
            continue
        if parent != folder and parent not in groups:
            options = {"prefix_group_id": False} | metadata.get(parent, {})
            groups[parent] = Group(posixpath.basename(parent), _given(call, options))
            tasks[posixpath.basename(parent)] = groups[parent], options
        for task_id, more in (_mapping(settings.get("multi_task_spec")) or {name: {}}).items():
            whole = settings | _mapping(more)
            tasks[task_id] = _task(Text(task_id, call.place), whole, dag, groups.get(parent), call), whole
    _set_order(tasks, call)
    call.machine.state(Open).last_dag = None
    return dag


def _gusty_task(path: str, call: Call) -> Settings:
    text = file_text(call.recorder, path) if path.endswith((*_YAML, ".sql", ".py")) else None
    if text is None or path.endswith(_YAML):
        return _loaded(text, call)
    if path.endswith(".sql"):
        if found := _FRONT_MATTER.match(text):
            return {"sql": text.group(found, "body")} | _loaded(text.group(found, "settings"), call)
        return {}
    found = _COMMENTED_FRONT_MATTER.match(text)
    settings = _loaded(text.group(found, "settings").sub(_COMMENT_SIGN, lambda _: ""), call) if found else {}
    script, place = Text(f"{ROOT}/{path}", call.place), text.place_at(0)
    if "python_callable" in settings:
        named = {"python_callable_name": settings["python_callable"], "python_callable_file": script}
        return {"operator": Text("airflow.PythonOperator", place)} | settings | named
    return {"operator": Text("airflow.PythonOperator", place), "py_file": script} | settings


def _factory_documents(factory: Call | None, call: Call) -> Iterator[Settings]:
    options = factory or call
    if isinstance(given := options.get(None, "config", "config_dict"), dict):
        yield given
    elif (path := options.get(0 if factory else None, "config_filepath")) is not None:
        if found := code_file(call.recorder, call.as_text(path), call.place):
            yield _loaded(file_text(call.recorder, found), call)
    else:
        own_folder = Text(f"{ROOT}/{posixpath.dirname(call.recorder.tree.path)}", call.place)
        stated = options.get(1, "dags_folder")
        start, files = files_in(stated if isinstance(stated, Text) else own_folder, call) or ("", [])
        suffixes = tuple(suffix for suffix in listed(options.get(None, "suffix")) if isinstance(suffix, Text)) or _YAML
        for file in (file for file in files if file.endswith(suffixes)):
            text = file_text(call.recorder, posixpath.join(start, file))
            if text and "tasks:" in text:
                yield _loaded(text, call)


def _by_name(entries: Value, key: str) -> Settings:
    """They are a mapping by name, or a list in which each has its name under this key."""
    return _mapping(entries) or {
        entry[key]: entry for entry in listed(entries) if isinstance(_mapping(entry).get(key), Text)
    }


def _factory_dags(document: Settings, call: Call) -> None:
    shared = _mapping(document.get("default"))
    for name, own in document.items():
        if name == "default" or not isinstance(name, Text) or not isinstance(own, dict):
            continue
        settings = shared | own
        if "tasks" not in settings:
            continue
        settings["default_args"] = _mapping(shared.get("default_args")) | _mapping(own.get("default_args"))
        dag = Dag(name, _given(replace(call, place=name.place.generated()), settings))
        stated = _by_name(settings.get("task_groups"), "group_name")
        groups = {group: Group(group, call.given()) for group in stated}
        tasks: dict[str, tuple[Value, Settings]] = {group: (groups[group], _mapping(stated[group])) for group in stated}
        common = _by_name(shared.get("tasks"), "task_id")
        for task_id, task in (common | _by_name(own.get("tasks"), "task_id")).items():
            task = _mapping(common.get(task_id)) | _mapping(task)
            group = groups.get(task["task_group_name"]) if isinstance(task.get("task_group_name"), Text) else None
            tasks[task_id] = _task(call.as_text(task_id), task, dag, group, call), task
        call.machine.definitions += len(tasks)
        _set_order(tasks, call)
    call.machine.state(Open).last_dag = None
