"""Follows the other programs and notebooks that the code starts."""

from lineage_pipeline.formats.code.python.values import MISSING, Call, Unknown, Value
from lineage_pipeline.sdk.files.jobs import run_job
from lineage_pipeline.sdk.text import Text

_SUBPROCESS = {"run", "call", "check_call", "check_output", "Popen", "getoutput"}


def rule(callee: Unknown, call: Call) -> Value:
    path = callee.path
    if path in ("os.system", "os.popen") or (path.startswith("subprocess.") and callee.name in _SUBPROCESS):
        command = call.get(0, "args", "command")
        if isinstance(command, list):
            call.recorder.run_command(call.place, [call.as_text(word) for word in command])
        elif isinstance(command, Text):
            call.recorder.run_shell(command)
        return callee.after(call)
    if path.endswith(("notebook.run", "papermill.execute_notebook")):
        run_job(call.recorder, call.place, call.as_text(call.get(0, "path", "input_path")), is_notebook=True)
        return callee.after(call)
    return call.get(0) if path == "shlex.split" else MISSING
