"""Runs a job's steps with their environment, the defaults of the workflow's inputs, and each entry of its matrix."""

import re
from collections.abc import Mapping
from itertools import islice, product

from lineage_pipeline.sdk.documents import PlacedMapping, dig, entries, listed, section, text_at
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, Text

_EXPRESSION = re.compile(r"\$\{\{\s*(.*?)\s*\}\}", re.DOTALL)
_ALTERNATIVE = re.compile(r"\s*(?:'([^']*)'|([\w.-]+))\s*(?:\|\||$)")
_FOR_LATER_STEPS = re.compile(r"""^echo\s+["']?(\w+)=([^\s"'$`]*)["']?\s*>>\s*"?\$\{?GITHUB_ENV\b""", re.MULTILINE)
_MOST_ENTRIES = 256  # GitHub's own limit.


def run_steps(job: PlacedMapping, workflow: PlacedMapping, recorder: Recorder) -> None:
    declared = (section(workflow, "on", event, "inputs") for event in ("workflow_call", "workflow_dispatch"))
    inputs = {name: dig(settings, "default") for stated in declared for name, settings in stated.items()}
    done = set[object]()
    for entry in _matrix(section(job, "strategy", "matrix")):
        known = {"inputs": inputs, "github": {"event": {"inputs": inputs}}, "matrix": entry, "env": {}}
        for owner in workflow, job:
            known["env"] = _environment(owner, known, recorder)
        for at, step in enumerate(entries(job, "steps")):
            environment = _environment(step, known, recorder)
            script = _filled(text_at(step, "run"), known | {"env": environment}, recorder)
            folder = _filled(_setting("working-directory", step, job, workflow), known, recorder)
            if script and (run := (at, script, folder, *environment.values())) not in done:
                done.add(run)
                _run(script, _setting("shell", step, job, workflow), environment, folder, recorder)
            known["env"] = known["env"] | {
                found[1]: script.group(found, 2) for found in _FOR_LATER_STEPS.finditer(script)
            }


def _run(script: Text, shell: str, environment: Mapping[str, Text], folder: Text, recorder: Recorder) -> None:
    if "${{" not in shell and (not (shell.split() or ["sh"])[0].endswith("sh") or shell == "pwsh"):
        recorder.report(script.place, GapCode.LANGUAGE_UNSUPPORTED, f"no reader for steps in {shell}")
    else:
        recorder.run_shell(script, environment, folder if folder and not recorder.holes.occurs_in(folder) else None)


def _matrix(matrix: PlacedMapping) -> list[dict[str, object]]:
    axes = {name: listed(values) for name, values in matrix.items() if name not in ("include", "exclude")}
    rows = [dict(zip(axes, values, strict=True)) for values in islice(product(*axes.values()), _MOST_ENTRIES)]
    rows = [row for row in rows if not any(_agrees(left_out, row) for left_out in entries(matrix, "exclude"))]
    added = []
    for extra in entries(matrix, "include")[:_MOST_ENTRIES]:
        fitting = [row for row in rows if axes and _agrees({name: extra[name] for name in extra.keys() & axes}, row)]
        for row in fitting:
            row.update(extra)
        if not fitting:
            added.append(dict(extra))
    return [*filter(None, rows), *added] or [{}]


def _agrees(part: Mapping[str, object], row: Mapping[str, object]) -> bool:
    return all(row.get(name) == value for name, value in part.items())


def _setting(name: str, step: PlacedMapping, job: PlacedMapping, workflow: PlacedMapping) -> Text:
    return text_at(step, name) or text_at(job, "defaults", "run", name) or text_at(workflow, "defaults", "run", name)


def _environment(owner: PlacedMapping, known: Mapping[str, object], recorder: Recorder) -> dict[str, Text]:
    """A variable of which nothing is known is left out, so that it is a hole under its own name."""
    stated = {
        name: _filled(value, known, recorder)
        for name, value in section(owner, "env").items()
        if isinstance(value, Text)
    }
    return {name: value for name, value in (dig(known, "env") | stated).items() if not recorder.holes.is_whole(value)}


def _filled(text: Text, known: Mapping[str, object], recorder: Recorder) -> Text:
    def value(expression: Text) -> Text:
        """Of `inputs.table || 'orders'`, the first that is set."""
        position = 0
        while found := _ALTERNATIVE.match(expression, position):
            keys = (found[2] or "").split(".")
            result = expression.group(found, 1) if found[2] is None else dig(known, *keys)
            if classify(keys[-1]) is Naming.SECRET:
                break
            if isinstance(result, Text) and result and "\n" not in result and "${{" not in result:
                return result.weakened(CONSTANT_ELSEWHERE)
            position = found.end()
        return recorder.hole(expression, text.place)

    return text.substituted([(*found.span(), value(text.group(found, 1))) for found in _EXPRESSION.finditer(text)])
