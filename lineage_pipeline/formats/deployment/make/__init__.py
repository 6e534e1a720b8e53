"""Makefiles. A target is a job if its recipe runs a script or moves data, or if it needs such a target."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from lineage_pipeline.formats.deployment.jobs import DATA_COMMAND, is_check, possible_job
from lineage_pipeline.formats.deployment.make.expansion import Variable, Variables, split_words
from lineage_pipeline.formats.deployment.make.rules import Makefile, Rule
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.files.paths import ROOT
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.text import Text, separated

# Such a target copies and writes many files, none of which is data.
_UPKEEP = re.compile(
    r"(?:^|[-_./])(?:(?:un)?install|(?:dist)?clean|build|dist|docs?|help|venv|deps|requirements|lock|package|zip|whl|jar|"
    r"release|version|deploy|push|image|docker|plan|apply|destroy|validate)(?:$|[-_./])|^\."
)
_PACKAGE_LIST = re.compile(r"(?:requirements|constraints)[\w.-]*\.txt|package(?:-lock)?\.json")
_PREFIX = re.compile(r"^[ \t]*[@+-]+", re.MULTILINE)
_SUB_MAKE = re.compile(r"make((?:[ \t]+[^\s;&|]+)+)[ \t]*")
_DEEPEST = 4


def read(text: str, context: Context) -> None:
    recorder, makefile = context.recorder, Makefile(context)
    recorder.job.kind = "function"
    rules = {name: rule for name, rule in makefile.targets().items() if not is_check(name)}
    needs = {name: list[str](rule.prerequisites) for name, rule in rules.items()}
    for name, rule in rules.items():
        with possible_job(recorder, name, rule.line):
            needs[name] += _run_recipe(name, rule, makefile, {}, context)
    jobs = {name for name in rules if recorder.named_job(name, "task", 0).steps}
    while more := {name for name in rules if name not in jobs and not jobs.isdisjoint(needs[name])}:
        context.budget.spend(len(rules))
        jobs |= more
    for name in filter(jobs.__contains__, rules):
        with recorder.recording(job := recorder.named_job(name, "task", 0)):
            job.kind = "task"
            for earlier in filter(jobs.__contains__, needs[name]):
                recorder.relate(recorder.here(job.line), EdgeKind.DEPENDS_ON, f"{context.path}#{earlier}")
    if not jobs and not recorder.job.steps:
        context.skip("a Makefile that runs no script and moves no data")


def _run_recipe(
    name: str, rule: Rule, makefile: Makefile, overrides: Mapping[str, Variable], context: Context, depth: int = 0
) -> Iterator[str]:
    """Yields the targets that it has `make` build. One that is given variables is read as a part of this job."""
    recorder, folder = context.recorder, posixpath.dirname(context.path)
    variables = makefile.variables_of(rule, overrides)
    environment = variables.environment(makefile.exported | overrides.keys())
    for command in _commands(rule, variables, is_one_shell=makefile.is_one_shell):
        if (call := _SUB_MAKE.fullmatch(command.strip())) and not re.search(r"\s-[Cf]", call[1]):
            words = split_words(command)[1:]
            pairs = {word.partition("=")[0]: word.part(word.find("=") + 1) for word in words if "=" in word}
            given = {**overrides, **{key: Variable(value.stripped("\"'"), True) for key, value in pairs.items()}}
            for target in filter(makefile.rules.__contains__, words):
                yield target
                if pairs and depth < _DEEPEST:
                    yield from _run_recipe(target, makefile.rules[target], makefile, given, context, depth + 1)
        elif not (_UPKEEP.search(name) or _PACKAGE_LIST.search(command)) or DATA_COMMAND.search(command):
            recorder.run_shell(command, environment, Text(f"{ROOT}/{folder}", command.place) if folder else None)


def _commands(rule: Rule, variables: Variables, *, is_one_shell: bool) -> list[Text]:
    lines = [variables.expanded(line).sub(_PREFIX, lambda _: "").stripped() for line in rule.recipe]
    lines = [line for line in lines if line and not line.startswith("#")]
    return [separated("\n", lines)] if is_one_shell and lines else lines
