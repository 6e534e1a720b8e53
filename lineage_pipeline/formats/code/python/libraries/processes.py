"""Follows the other programs and notebooks that the code starts."""

import re

from lineage_pipeline.formats.code.python.containers import as_dict
from lineage_pipeline.formats.code.python.libraries.files import content_of
from lineage_pipeline.formats.code.python.parameters.environment import passed_on
from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value, flattened
from lineage_pipeline.sdk.datasets.queries import is_sql
from lineage_pipeline.sdk.files.jobs import run_job, start_glue_job
from lineage_pipeline.sdk.files.paths import ROOT
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.text import Text, separated

_SUBPROCESS = {"run", "call", "check_call", "check_output", "Popen", "getoutput"}
# Those of Invoke, Fabric, Paramiko, Prefect and Dagster. Other things have such names, so the command must show itself.
_RUNS_COMMANDS = {
    "run",
    "sudo",
    "local",
    "exec_command",
    "ShellOperation",
    "shell_run_command",
    "execute_shell_command",
}
_RUNS_PYTHON = ("exec", "eval", "builtins.exec", "builtins.eval", "runpy.run_module")
_CALLS_A_CLIENT = re.compile(r"(?<![\w.'\"-])(?:psql|mysql|sqlcmd|sqlplus|snowsql|hive|beeline) -|^\s*(?:bq|dbt) [a-z]")


def rule(callee: Unknown, call: Call) -> Value:
    path = callee.path
    if path in ("os.system", "os.popen") or (path.startswith("subprocess.") and callee.name in _SUBPROCESS):
        command = call.get(0, "args", "command")
        environment = passed_on(call.get(None, "env"), call)
        if isinstance(command, list):
            call.recorder.run_command(call.place, [_word(word, call) for word in command], environment)
        elif isinstance(command, Text):
            call.recorder.run_shell(command, environment)
        return callee.after(call)
    if call.args and not call.source.is_jvm and not callee.label:
        if path in _RUNS_PYTHON:
            _run_python(callee, call)
            return callee.after(call)
        if path in ("execfile", "runpy.run_path"):
            run_job(call.recorder, call.place, call.as_text(call.get(0)))
            return callee.after(call)
    given = flattened([call.get(0, "command", "commands", "shell_command")]) if callee.name in _RUNS_COMMANDS else []
    commands = [command for command in given if isinstance(command, Text) and not is_sql(command)]
    if any(map(_CALLS_A_CLIENT.search, commands)):
        call.recorder.run_shell(separated("\n", commands))
        return callee.after(call)
    if path.endswith(("notebook.run", "papermill.execute_notebook")):
        named = as_named(call.get(2, "arguments", "parameters", "params"), call)
        notebook = call.as_text(call.get(0, "path", "input_path"))
        run_job(call.recorder, call.place, notebook, Parameters(named=named), is_notebook=True)
        return callee.after(call)
    if path.endswith("notebook.runMultiple"):
        _run_notebooks(call)
        return callee.after(call)
    if callee.name == "start_job_run" and (job := call.text(None, "JobName")) is not None:
        start_glue_job(call.recorder, call.place, job, as_arguments(call.get(None, "Arguments"), call))
        return callee.after(call)
    return call.get(0) if path == "shlex.split" else MISSING


def _run_notebooks(call: Call) -> None:
    """Synapse and Fabric take a list of paths, or `{"activities": [{"path": ..., "args": ...}]}`."""
    given = call.get(0, "dag")
    for activity in call.machine.some_elements(given.get("activities") if isinstance(given, dict) else given, call):
        stated = activity if isinstance(activity, dict) else {"path": activity}
        notebook = call.as_text(stated.get("path") or stated.get("name") or Unknown("notebook"))
        parameters = Parameters(named=as_named(stated.get("args"), call))
        run_job(call.recorder, call.place, notebook, parameters, is_notebook=True)


def as_named(values: Value, call: Call) -> dict[str, Text]:
    return {str(name): call.as_text(value, str(name)) for name, value in as_dict(values).items() if name != "**"}


def as_arguments(options: Value, call: Call) -> list[Text]:
    """`{"--table": "orders"}` as words. What is unknown of the mapping is a last word that may stand for more."""
    words = [word for name, value in as_named(options, call).items() for word in (call.as_text(name), value)]
    is_whole = options is None or (isinstance(options, dict) and "**" not in options)
    return words if is_whole else [*words, call.recorder.hole("arguments", call.place)]


def _word(word: Value, call: Call) -> Text:
    is_interpreter = isinstance(word, Unknown) and word.path == "sys.executable"
    return Text("python", call.place) if is_interpreter else call.as_text(word)


def _run_python(callee: Unknown, call: Call) -> None:
    """Another file stays a job of its own. A literal is read, without the variables around it."""
    code, recorder = call.get(0), call.recorder
    if isinstance(code, Unknown) and code.name == "compile" and code.called:
        code = code.called.get(0)
    text = None if callee.name == "run_module" else content_of(code, call)
    if text is not None and text.whole_file and text.whole_file.endswith(".py"):
        run_job(recorder, call.place, Text(f"{ROOT}/{text.whole_file}", call.place, text.basis))
    elif text is None or recorder.holes.occurs_in(text) or text.place.file != call.place.file:
        reason = f"the Python that {callee.name} runs is only known at run time"
        recorder.report(call.place, GapCode.LANGUAGE_UNSUPPORTED, reason)
    elif not recorder.muted:
        recorder.run_python(text)
