"""Reads a crontab. Each line is a job with a schedule."""

import re

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

_ENTRY = re.compile(r"\s*(?P<schedule>@\w+|(?:[\w*/,~-]+\s+){4}[\w*/,~#-]+)\s+(?P<command>\S.*)")
_VARIABLE = re.compile(r"""\s*(\w+)\s*=\s*["']?(.*?)["']?\s*""")
_USER = re.compile(r"(?:root|www-data|postgres|airflow|etl|ubuntu)\s+")
_ESCAPED_PERCENT = re.compile(r"\\%")
_PROGRAM = re.compile(r"[\w-]+(?=\.(?:sh|py|sql|ipynb|R)\b)")


def read(text: str, context: Context) -> FileFacts:
    recorder, variables = context.recorder, dict[str, Text]()
    for number, line in enumerate(recorder.text.lines(), 1):
        place = recorder.here(number)
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if setting := _VARIABLE.fullmatch(line):
            variables[setting[1]] = line.group(setting, 2)
        elif entry := _ENTRY.fullmatch(line):
            command = line.group(entry, "command").sub(_ESCAPED_PERCENT, lambda _: "%")
            if user := re.match(r"[\w-]+\s+", command) if "cron.d/" in context.path else _USER.match(command):
                command = command.part(user.end())
            job = recorder.named_job(_name(command, recorder), "task", number)
            job.annotations |= recorder.annotations(schedule=" ".join(entry["schedule"].split()))
            with recorder.recording(job):
                recorder.run_shell(command, variables)
        else:
            recorder.report(place, GapCode.SYNTAX_ERROR, "this line is neither a setting nor an entry")
    return recorder.facts()


def _name(command: str, recorder: Recorder) -> str:
    """After the script that it runs, else its program. Namesakes are numbered."""
    found = _PROGRAM.search(command)
    name = found[0] if found else command.split()[0].rpartition("/")[2] if command.split() else "entry"
    taken = sum(symbol.partition("~")[0] == name for symbol in recorder.jobs)
    return f"{name}~{taken + 1}" if taken else name
