"""Follows ordinary commands: filters in a pipe, and programs that start other jobs."""

import re
from dataclasses import replace
from itertools import pairwise

from lineage_pipeline.formats.code.shell import clients, copies, dumps, geodata, launchers, loaders
from lineage_pipeline.formats.code.shell.invocation import Command, Invocation, Stream, concatenated
from lineage_pipeline.formats.code.shell.listings import CODE_FILE, numbers
from lineage_pipeline.formats.code.shell.text_tools import filtered
from lineage_pipeline.sdk.files.entry_points import find_entry_point
from lineage_pipeline.sdk.files.jobs import run_entry_point, run_job
from lineage_pipeline.sdk.files.paths import DATA_FILE, below, code_file
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode
from lineage_pipeline.sdk.text import Text, separated

_FILTERS = {
    "sed",
    "awk",
    "grep",
    "egrep",
    "cut",
    "tr",
    "sort",
    "uniq",
    "head",
    "tail",
    "jq",
    "iconv",
    "paste",
    "join",
    "perl",
    "tar",
    "gawk",
    "in2csv",
    "csvcut",
    "csvgrep",
    "csvjoin",
    "csvstack",
    "csvsort",
    "csvformat",
    "csvjson",
    "mlr",
    "xsv",
    "qsv",
}
_UNREAD = {
    "isql",
    "db2",
    "pgloader",
    "raster2pgsql",
    "osm2pgsql",
    "impdp",
    "expdp",
    "mongodump",
    "mongorestore",
    "sftp",
    "lftp",
    "sling",
    "meltano",
    "embulk",
    "ingestr",
    "pgcopydb",
    "mysqlsh",
    "mydumper",
    "myloader",
    "gpload",
    "nzload",
    "cqlsh",
    "dsbulk",
    "fastload",
    "mload",
    "fexp",
    "tbuild",
    "tdload",
    "dtexec",
    "pmcmd",
    "dsjob",
}
_RUNS_NOTHING = re.compile(r"rm|test|touch|chmod|chown|wc|diff|ln|git|sqlfluff|mktemp|stat|mailx?|log\w*|die")
# A task that runs only these is known to move no data. So are the shell's own commands.
_HOUSEKEEPING = re.compile(
    r"[:\[]|true|false|exit|return|set|unset|export|local|trap|wait|sleep|date|mkdir|rmdir|popd|umask|ulimit|kill|"
    r"which|type|whoami|hostname|printenv|df|du|ps|expr|getopts|break|continue|pip3?|apt(?:-get)?|yum|apk|conda|uv|"
    r"poetry|pytest|airflow|nc|ping|pg_isready|md5sum|sha\d+sum|deactivate|cd|pushd|shopt|sync"
)
_OFTEN_IN_VARIABLES = ("python", "bq", "dbt", "bcp", "mysqldump")
_TENDS_IMAGES = re.compile(r"docker (?:image|system|pull|push|build|tag|login|rmi?|ps|stop|volume|network)\b")


def run_command(command: Invocation) -> Stream:
    command = _named_after_variable(command)
    name = command.name
    if name in clients.CLIENTS:
        return clients.run_client(command)
    if name in ("aws", "gcloud", "databricks") and (started := launchers.in_cloud(command)) is not None:
        return started
    if known := _COMMANDS.get(re.sub(r"(?<=python)[\d.]+$", "", name)):
        return known(command)
    if name in _UNREAD:
        command.report_unread()
    elif launchers.SCRIPT.search(name):
        _run_own_program(command)
    elif name in _FILTERS:
        return _filter(command)
    elif not _RUNS_NOTHING.fullmatch(name):
        return _unknown(command)
    return Stream(frames=command.stdin.frames)


def _run_own_program(command: Invocation) -> None:
    run_job(command.recorder, command.place, command.located(command.words[0]), command.parameters(command.words[1:]))


def _is_own_program(command: Invocation) -> bool:
    """A script with no suffix, such as `bin/load`. One that is missing counts if it is given a data file."""
    path = command.words[0]
    if "/" not in path or path.startswith("/"):
        return False
    is_given_data = path.startswith(("./", "../")) and any(map(DATA_FILE.search, command.words[1:]))
    return is_given_data or code_file(command.recorder, command.located(path), command.place) is not None


def _filter(command: Invocation) -> Stream:
    output = command.options("-o --output").get("-o --output") if command.name in ("sort", "iconv") else None
    named = (word for word in command.words[1:] if DATA_FILE.search(word) or CODE_FILE.search(word))
    paths = [path for path in named if path != output and path[0] != "-"]
    given = concatenated([command.stdin, *map(command.content, paths)], ";\n")
    result = Stream(given.text and filtered(given.text, command), given.frames)
    is_in_place = command.name == "sed" and any(word.startswith("-i") for word in command.words)
    if is_in_place and result.text and len(paths) == 1:
        command.written[command.key_of(paths[0])] = result.text
    if output is None:
        return result
    if result.frames:
        command.store(result, command.file(output))
    return Stream()


def _named_after_variable(command: Invocation) -> Invocation:
    """`$PSQL` and `$PYTHON_BIN` are the commands that they are named after."""
    first = command.words[0]
    if not command.recorder.holes.is_whole(first):
        return command
    parts = re.findall("[a-z]+", command.recorder.holes.restore(first).lower())
    known = next((part for part in parts if part in (*clients.CLIENTS, *loaders.COMMANDS, *_OFTEN_IN_VARIABLES)), None)
    known = "spark-submit" if {"spark", "submit"} <= {*parts} else known
    return replace(command, words=[Text(known, first.place), *command.words[1:]]) if known else command


def _unknown(command: Invocation) -> Stream:
    """One that is followed by a database's client or by Python, as in `retry 3 psql`, runs it."""
    recorder, program = command.recorder, command.words[0]
    name, is_handed_sql = program.part(program.rfind("/") + 1), clients.is_handed_sql(command)
    if (_HOUSEKEEPING.fullmatch(name) or _TENDS_IMAGES.match(" ".join(command.words[:2]))) and not is_handed_sql:
        return Stream(frames=command.stdin.frames)
    if is_known := _is_own_program(command):
        _run_own_program(command)
    elif is_known := find_entry_point(recorder.tree, name, command.place.file) is not None:
        run_entry_point(recorder, command.place, name, command.parameters(command.words[1:]))
    inner = (*(clients.CLIENTS if is_handed_sql else ()), *(() if is_known else ("python", "python3", "spark-submit")))
    if at := next((at for at, word in enumerate(command.words) if word in inner), None):
        return run_command(replace(command, words=command.words[at:]))
    if is_handed_sql:
        recorder.report(command.place, GapCode.DYNAMIC_SQL, f"SQL is handed to {command.name}, which may run it")
    elif command.is_task and not is_known:
        what = "the program of this task" if name.startswith("-") or recorder.holes.is_whole(name) else name
        recorder.report(command.place, GapCode.JOB_NOT_FOUND, f"{what} is run, and is not among the files")
    return Stream(frames=command.stdin.frames)


def _dbt(command: Invocation) -> Stream:
    from_variable = next(iter(command.variables.get("DBT_PROJECT_DIR", ())), None)
    folder = command.options("--project-dir").get("--project-dir") or from_variable or command.folder
    command.recorder.run_code("dbt", EmbeddedCode(Text("", command.place), folder=folder, words=command.words))
    return Stream()


def _java(command: Invocation) -> Stream:
    started = launchers.java(command)
    return _unknown(command if started is None else replace(command, is_task=False))


def _cat(command: Invocation) -> Stream:
    streams = [command.content(path) for path in command.options("").plain if path != "-"] or [command.stdin]
    return concatenated(streams, ";\n")


def _echo(command: Invocation) -> Stream:
    words = [word for word in command.words[1:] if not re.fullmatch("-[neE]+", word)]
    return Stream(separated(" ", words)) if words else Stream()


def _printf(command: Invocation) -> Stream:
    if len(command.words) < 2 or command.words[1] == "-v":
        return Stream()
    pattern, values = command.words[1], iter(command.words[2:])
    marks = re.finditer(r"%[sd]|\\n", pattern)
    return Stream(pattern.substituted((*at.span(), " " if at[0] == "\\n" else next(values, "")) for at in marks))


def _tee(command: Invocation) -> Stream:
    for path in command.options("").plain if command.stdin.frames else ():
        if DATA_FILE.search(path):
            command.store(command.stdin, command.file(path))
    return command.stdin


def _list_files(command: Invocation) -> Stream:
    """What `ls` and `find` print is known for files of code, which are in the source."""
    paths = found_code(command)
    return Stream(separated("\n", paths)) if paths else Stream()


def found_code(command: Invocation) -> list[Text]:
    if command.name == "ls":
        patterns = command.options("").plain
    else:
        folder, *rest = *command.words[1:], Text("", command.place)
        deeper = Text("" if "-maxdepth" in rest else "**", command.place)
        patterns = [below(folder, deeper, name) for test, name in pairwise(rest) if test in ("-name", "-iname")]
    return [path for pattern in patterns if CODE_FILE.search(pattern) for path in command.files_fitting(pattern)]


def _seq(command: Invocation) -> Stream:
    limits = [Text("1", command.place), *command.words[1:]]
    counted = numbers(*limits[-2:]) if 1 < len(limits) <= 3 else []
    return Stream(separated("\n", counted)) if counted else Stream()


def _compressor(command: Invocation) -> Stream:
    return _cat(command) if command.name == "zcat" or command.is_captured else Stream()


def _snow(command: Invocation) -> Stream:
    return clients.run_client(replace(command, words=[Text("snowsql", command.place), *command.words[2:]]))


_COMMANDS: dict[str, Command] = {
    **launchers.COMMANDS,
    **copies.COMMANDS,
    **dumps.COMMANDS,
    **geodata.COMMANDS,
    **loaders.COMMANDS,
    **dict.fromkeys(("ls", "find"), _list_files),
    "seq": _seq,
    **dict.fromkeys(("zcat", "gzip", "gunzip", "bzip2"), _compressor),
    "echo": _echo,
    "printf": _printf,
    "cat": _cat,
    "tee": _tee,
    "dbt": _dbt,
    "java": _java,
    "snow": _snow,
    "bq": clients.run_bq,
    "bcp": clients.run_bcp,
    **dict.fromkeys(("vacuumdb", "reindexdb", "clusterdb", "pg_repack"), clients.run_upkeep),
}
