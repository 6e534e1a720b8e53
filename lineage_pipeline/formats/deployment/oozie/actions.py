"""Follows what an action runs. Most stand for a command line, which the shell's readers know."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from lineage_pipeline.formats.deployment.oozie.properties import Properties
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.files.jobs import run_class, run_job
from lineage_pipeline.sdk.files.paths import below
from lineage_pipeline.sdk.model import Basis, Confidence, EdgeKind, GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_BESIDE_IT = Basis(Confidence.INFERRED, "the workflow lies beside its coordinator")
_WORD = re.compile(r"\S+")
_SPARK_SETTING = re.compile(r"--conf\s+(\S+=\S+)")


class _Work(NamedTuple):
    """The element that says what an action does, such as `<hive2>`."""

    element: Element
    properties: Properties

    def values(self, *names: str) -> list[Text]:
        return [self.properties.filled(child.text.stripped()) for child in self.element.children(*names)]

    def options(self, option: str, name: str) -> list[Text]:
        return [word for value in self.values(name) for word in (Text(option, value.place), value)]

    def words(self, name: str) -> list[Text]:
        return [value.group(word) for value in self.values(name) for word in _WORD.finditer(value)]

    def command(self, *program: str) -> list[Text]:
        return [Text(word, self.element.place) for word in program]


def _hive(work: _Work) -> list[Text]:
    connection, variables = work.options("-u", "jdbc-url"), work.options("--hivevar", "param")
    code = *work.options("-f", "script"), *work.options("-e", "query")
    return [*work.command("beeline"), *connection, *variables, *work.values("argument"), *code]


def _spark(work: _Work) -> list[Text]:
    settings = (
        options.group(found, 1) for options in work.values("spark-opts") for found in _SPARK_SETTING.finditer(options)
    )
    conf = [word for setting in settings for word in (*work.command("--conf"), setting)]
    return [
        *work.command("spark-submit"),
        *conf,
        *work.options("--class", "class"),
        *work.values("jar"),
        *work.values("arg"),
    ]


_COMMANDS: dict[str, Callable[[_Work], list[Text]]] = {
    "hive": _hive,
    "hive2": _hive,
    "spark": _spark,
    "sqoop": lambda work: [*work.command("sqoop"), *work.words("command"), *work.values("arg")],
    "distcp": lambda work: [*work.command("hadoop", "distcp"), *work.values("arg")],
    "shell": lambda work: [*work.values("exec"), *work.values("argument")],
    "ssh": lambda work: [*work.words("command"), *work.words("args"), *work.values("arg")],
}


def does_work(action: Element) -> bool:
    """Sending mail does not count, nor does making or deleting folders."""
    return any(work.name != "email" and (work.name != "fs" or work.find("move")) for work in _work_of(action))


def run_action(action: Element, properties: Properties, recorder: Recorder) -> None:
    for element in _work_of(action):
        work, place = _Work(element, properties), element.place
        if element.name in _COMMANDS and (words := _COMMANDS[element.name](work)):
            settings = (setting for setting in work.values("env-var") if "=" in setting)
            environment = {setting.partition("=")[0]: setting.part(setting.index("=") + 1) for setting in settings}
            recorder.run_command(place, words, environment, must_be_known=True)
        elif element.name == "java":
            for name in work.values("main-class"):
                run_class(recorder, place, name, Parameters(work.values("arg")))
        elif element.name == "sub-workflow":
            for path in work.values("app-path"):
                run_workflow(path, recorder)
        elif element.name == "fs":
            for move in element.children("move"):
                ends = (properties.filled(move.attribute(end)) for end in ("source", "target"))
                recorder.run_command(move.place, [*work.command("hadoop", "fs", "-mv"), *ends])
        else:
            reason = f"what an Oozie {element.name} action reads and writes is not known"
            recorder.report(place, GapCode.OPERATION_UNSUPPORTED, reason)


def run_workflow(path: Text, recorder: Recorder, otherwise: str = "") -> None:
    """`path` is the file or its folder. A deployment often renames the folder, so the file `otherwise` is tried too."""
    file = path if path.endswith(".xml") else below(path, Text("workflow.xml", path.place))
    *_, folder, name = "", *file.split("/")
    is_named = not recorder.holes.occurs_in(folder) and recorder.tree.find(f"{folder}/{name}".lstrip("/"))
    if is_named or name != "workflow.xml":
        run_job(recorder, path.place, file)
    elif otherwise and recorder.has_file(otherwise):
        recorder.relate(path.place, EdgeKind.EXECUTES, otherwise, basis=_BESIDE_IT)
    else:
        recorder.report(path.place, GapCode.JOB_NOT_FOUND, f"the workflow {path} is not among the files")


def _work_of(action: Element) -> Iterator[Element]:
    return (child for child in action.children() if child.name not in ("ok", "error", "info"))
