"""Follows the commands that start a program of the tree, and what they hand to it: interpreters, Spark and clouds."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace

from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Options, Stream
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.documents import load_json, load_yaml
from lineage_pipeline.sdk.files.entry_points import module_file
from lineage_pipeline.sdk.files.jobs import find_job, run_class, run_job, run_module, start_glue_job, start_job
from lineage_pipeline.sdk.model import Connection, GapCode, Unparsable
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode
from lineage_pipeline.sdk.text import Text

SCRIPT = re.compile(r"\.(?:sh|bash|ksh|bat|cmd|py|ipynb|r|pl|rb|js|scala|sql|jcl)$", re.IGNORECASE)
_MOVES_DATA = re.compile(r"(?i)(?:read|write|query|execute)[\w.]*\(")
_SPARK_SWITCHES = ("--verbose", "-v", "--supervise")
_DATAPROC_OPTIONS = (
    "--cluster --region --project --class --jar --jars --py-files --files --properties --params --vars --file -f "
    "--execute -e --batch --deps-bucket --version --subnet --service-account --labels --id --container-image"
)
_LIBRARIES = ("papermill", "dbt", "pip", "pytest", "awscli", "jupyter", "json")
_STARTS_WORK = re.compile(
    r"emr add-steps|emr-\w+ start-job-run|ecs run-task|stepfunctions start-execution|"
    r"glue start-workflow-run|dataflow (?:jobs|flex-template) run|"
    r"\bsql (?:import|export)\b|workflow-templates instantiate"
)
_ETL_LAUNCHERS = [f"{name}{suffix}" for name in ("kitchen", "pan", "hop-run") for suffix in (".sh", ".bat")]
_ETL_FILE = re.compile(r"(?:(?:--?|/)file[:=])?(.+\.(?:kjb|ktr|hwf|hpl))", re.IGNORECASE)
_KETTLE_PARAMETER = re.compile(r"[-/]param:([^=]+)=(.*)")
_PAIR = re.compile(r"([^=,]+)=([^,]*)")


def _python(command: Invocation) -> Stream:
    words, recorder = list(command.words[1:]), command.recorder
    while words and words[0].startswith("-") and words[0] not in ("-", "-c", "-m"):
        del words[: 2 if words[0] in ("-W", "-X") else 1]
    if words[:1] == ["-m"] and words[1:]:
        return _module(command, words[1], words[2:])
    if words[:1] == ["-c"] and words[1:]:
        recorder.run_code("python", EmbeddedCode(words[1], command.environment(), words=words[2:]))
    elif words[:1] in ([], ["-"]):
        if code := command.stdin.text:
            recorder.run_code("python", EmbeddedCode(code, command.environment(), words=words[1:]))
    else:
        _run_script(command, words)
    return Stream(frames=command.stdin.frames)


def _module(command: Invocation, module: Text, arguments: Sequence[Text]) -> Stream:
    """A library's module, as in `python -m papermill`, is the command of its name."""
    recorder, package = command.recorder, module.partition(".")[0]
    if package in sys.stdlib_module_names and "." not in module:
        return Stream(frames=command.stdin.frames)
    if module_file(recorder.tree, module, command.place.file) or (command.is_task and package not in _LIBRARIES):
        run_module(recorder, command.place, module, command.parameters(arguments))
    elif package in _LIBRARIES:
        words = [module.part(0, len(package)), *arguments]
        recorder.run_command(command.place, words, command.environment(), command.folder)
    return Stream(frames=command.stdin.frames)


def _run_script(command: Invocation, words: Sequence[Text], named: dict[str, Text] | None = None) -> None:
    """The first word that names a script is run with those after it."""
    at = next((at for at, word in enumerate(words) if SCRIPT.search(word) and not word.startswith("-")), 0)
    path = command.located(words[at])
    is_script = SCRIPT.search(path) or ("/" in words[at] and find_job(command.recorder, command.place, path))
    if is_script or command.is_task:
        run_job(command.recorder, command.place, path, command.parameters(words[at + 1 :], named))


def _interpreter(command: Invocation) -> Stream:
    words = list(command.words[1:])
    while words and words[0].startswith("-") and words[0] not in ("-", "-e"):
        del words[: 2 if re.fullmatch("-[a-z]*o", words[0]) else 1]
    has_inline_code = command.name in ("rscript", "node") and words[:1] in ([], ["-"], ["-e"])
    if has_inline_code:
        code = words[1] if words[:1] == ["-e"] and words[1:] else command.stdin.text
        if code and _MOVES_DATA.search(code):
            reason = f"the code that {command.name} is given here is not read"
            command.recorder.report(command.place, GapCode.LANGUAGE_UNSUPPORTED, reason)
    elif words and (script := replace(command, words=words)).name in _ETL_LAUNCHERS:
        return _etl_job(script)
    elif words := words[words[:1] == ["-e"] :]:
        _run_script(command, words)
    return Stream(frames=command.stdin.frames)


def _spark_submit(command: Invocation) -> Stream:
    """Its options end at the application, and the rest is the application's."""
    words, end = command.words, 1
    while end < len(words) and (words[end].startswith("-") or _may_be_options(command, end)):
        is_whole = not words[end].startswith("-") or words[end] in _SPARK_SWITCHES or "=" in words[end]
        end += 1 if is_whole else 2
    options = Options(words[1:end], "--class --conf -c")
    named = dict(_pairs(options.all("--conf -c")))
    if main := options.get("--class"):
        run_class(command.recorder, command.place, main, command.parameters(words[end + 1 :], named))
    elif words[end:]:
        is_jar = words[end].endswith(".jar")
        _run_script(replace(command, is_task=command.is_task or is_jar), words[end:], named)
    return Stream(frames=command.stdin.frames)


def _may_be_options(command: Invocation, at: int) -> bool:
    """As `$SPARK_OPTS` is, where the application comes later."""
    later = command.words[at + 1 :]
    is_unknown = command.recorder.holes.is_whole(command.words[at])
    return is_unknown and any(word == "--class" or word.endswith((".py", ".jar")) for word in later)


def _pairs(words: Iterable[Text]) -> Iterable[tuple[str, Text]]:
    return ((word.partition("=")[0], word.part(word.index("=") + 1)) for word in words if "=" in word)


def _listed_pairs(lists: Iterable[Text]) -> dict[str, Text]:
    """Of `a=1,b=2`."""
    return {found[1]: text.group(found, 2) for text in lists for found in _PAIR.finditer(text)}


def _mapping(text: Text | None, command: Invocation, *, is_json: bool = True) -> dict[str, Text]:
    try:
        document = (load_json if is_json else load_yaml)(text, command.place.file) if text else None
    except Unparsable:
        return {}
    entries = document.items() if isinstance(document, dict) else ()
    return {str(key): value for key, value in entries if isinstance(value, Text)}


def _etl_job(command: Invocation) -> Stream:
    """`kitchen.sh -file=a.kjb -param:DAY=1`, also with `/` or `:`, and `hop-run.sh -f a.hwf -p DAY=1,SHOP=2`."""
    named = _listed_pairs(command.options("-p --parameters").all("-p --parameters"))
    for word in command.words[1:]:
        if found := _KETTLE_PARAMETER.fullmatch(word):
            named[found[1]] = word.group(found, 2)
    files = (word.group(found, 1) for word in command.words[1:] if (found := _ETL_FILE.fullmatch(word)))
    if path := next(files, None):
        run_job(command.recorder, command.place, command.located(path), Parameters(named=named))
    else:
        command.report_unread()
    return Stream()


def _papermill(command: Invocation) -> Stream:
    words, named = command.words, dict[str, Text]()
    for at, word in enumerate(words[:-1]):
        if word in ("-p", "-r", "--parameters", "--parameters_raw") and words[at + 2 :]:
            named[str(words[at + 1])] = words[at + 2]
        elif word in ("-y", "--parameters_yaml"):
            named |= _mapping(words[at + 1], command, is_json=False)
    notebooks = [word for word in words[1:] if word.endswith(".ipynb")] or words[1:]
    if notebooks:
        _run_script(command, notebooks[:1], named)
    return Stream()


def java(command: Invocation) -> Stream | None:
    """None unless it starts a jar or a class."""
    words = list(command.words[1:])
    named = dict(_pairs(word.part(2) for word in words if word.startswith("-D")))
    while words and words[0].startswith("-") and words[0] != "-jar":
        del words[: 2 if words[0] in ("-cp", "-classpath", "--class-path") else 1]
    if jar := command.options("-jar").get("-jar"):
        name = jar.rpartition("/")[2]
        command.recorder.report(command.place, GapCode.JOB_NOT_FOUND, f"{name} is run, and is not among the files")
    elif words and re.fullmatch(r"(?:[a-z]\w*\.)*[A-Z]\w*", words[0]):
        run_class(command.recorder, command.place, words[0], command.parameters(words[1:], named))
    else:
        return None
    return Stream(frames=command.stdin.frames)


def in_cloud(command: Invocation) -> Stream | None:
    """None unless the command starts a job at a cloud provider."""
    line, recorder, place = " ".join(command.words[1:]), command.recorder, command.place
    if command.name == "gcloud" and re.search(r"\bdataproc (?:jobs|batches) submit ", line):
        _dataproc(command, command.words.index("submit") + 1)
    elif command.name == "gcloud" and (found := re.search(r"\brun jobs execute (\S+)", line)):
        start_job(recorder, place, "cloudrun", found[1])
    elif command.name == "aws" and "glue start-job-run" in line:
        options = command.options("--job-name --arguments")
        given = options.get("--arguments")
        values = _mapping(given, command) or _listed_pairs(filter(None, [given]))
        arguments = [word for name, value in values.items() for word in (Text(name, value.place), value)]
        start_glue_job(recorder, place, options.get("--job-name") or recorder.hole("job", place), arguments)
    elif command.name == "aws" and "batch submit-job" in line:
        start_job(recorder, place, "batch", command.options("--job-definition").get("--job-definition") or "")
    elif command.name != "databricks" and (found := _STARTS_WORK.search(line)):
        recorder.report(place, GapCode.OPERATION_UNSUPPORTED, f"what `{command.name} {found[0]}` runs is not known")
    elif command.name == "databricks" and re.search(r"\b(?:bundle run|jobs run-now|(?:jobs|runs) submit)\b", line):
        plain = command.options("-t --target -p --profile --var --params --json --job-id --json-file").plain
        start_job(recorder, place, "databricks", plain[2] if plain[2:] else "")
    else:
        return None
    return Stream()


def _dataproc(command: Invocation, start: int) -> None:
    """`gcloud dataproc jobs submit pyspark load.py --properties a=1 -- --table orders`"""
    words = command.words
    end = words.index("--") if "--" in words else len(words)
    options = Options(words[start:end], _DATAPROC_OPTIONS)
    kind, *files = options.plain or [Text("", command.place)]
    parameters = command.parameters(words[end + 1 :], _listed_pairs(options.all("--properties")))._replace(
        environment={}
    )
    if kind in ("hive", "spark-sql"):
        queries = SqlRunner(command.recorder, command.place, Connection("hive" if kind == "hive" else "spark"))
        for path in (*files, *options.all("--file -f")):
            queries.run_file(path, _listed_pairs(options.all("--params --vars")))
        for statement in options.all("--execute -e"):
            queries.run(statement)
    elif main := options.get("--class"):
        run_class(command.recorder, command.place, main, parameters)
    else:
        application = files[0] if files else options.get("--jar") or kind
        run_job(command.recorder, command.place, command.located(application), parameters)


COMMANDS: dict[str, Command] = {
    **dict.fromkeys(("bash", "sh", "ksh", "zsh", "rscript", "node", "jupyter", "source", "."), _interpreter),
    **dict.fromkeys(("spark-submit", "spark2-submit", "spark3-submit"), _spark_submit),
    "python": _python,
    "papermill": _papermill,
    **dict.fromkeys(_ETL_LAUNCHERS, _etl_job),
}
