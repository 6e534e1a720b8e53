"""Hands a command to the script's own functions, to the shell's built-ins, or to the readers of programs."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import takewhile

from lineage_pipeline.formats.code.shell.clients import CLIENTS
from lineage_pipeline.formats.code.shell.commands import found_code, run_command
from lineage_pipeline.formats.code.shell.invocation import SILENCE, Invocation, Stream, concatenated
from lineage_pipeline.formats.code.shell.state import Script, Shell
from lineage_pipeline.formats.code.shell.words import Words
from lineage_pipeline.formats.code.shell.wrappers import unwrapped
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.files.containers import run_container
from lineage_pipeline.sdk.files.paths import code_file, file_name, parent_of
from lineage_pipeline.sdk.text import Text, separated

_DEEPEST = 12
_SHELLS = ("bash", "sh", "ksh", "zsh", "su")
# Those that take a value.
_PARALLEL_OPTIONS = (
    "-j", "--jobs", "-P", "-n", "-N", "-a", "-S", "--halt", "--colsep", "--joblog", "--delay", "--retries", "--timeout",
)  # fmt: skip
_PARALLEL_INPUT = re.compile(r"(?<!\$)\{\d*[./#%]*\}")


def _value_read(command: Invocation, variable: str) -> list[Text]:
    """What `read` puts in a variable: a whole here-document, a piece of data, or something unknown."""
    if command.stdin.text and "-d" in command.words:
        return [command.stdin.text]
    frames = command.stdin.with_data_in_text(command.recorder).frames
    return [command.recorder.hole(variable, command.place, frames)] if frames else []


def _base_name(command: Invocation) -> Text:
    options = command.options("-s --suffix")
    path, suffix, *_ = *options.plain, *options.all("-s --suffix"), *[Text("", command.place)] * 2
    name = file_name(path)
    return name.part(0, len(name.removesuffix(suffix)))


def _code_of_parallel(command: Invocation) -> Text | None:
    """GNU parallel joins the words before `:::` to a script, and puts one of its inputs in for each `{}` or `{1}`."""
    words = list(takewhile(lambda word: not word.startswith(":::"), command.words[1:]))
    while words and words[0].startswith("-"):
        del words[: 2 if words[0] in _PARALLEL_OPTIONS else 1]
    if "--" in words:  # The `parallel` of moreutils has its inputs after this.
        del words[words.index(Text("--", command.place)) :]
    if not words:
        return None
    return separated(" ", words).sub(_PARALLEL_INPUT, lambda _: command.recorder.hole("input", command.place))


def _needs_image(command: Invocation) -> bool:
    """What a container is piped into or out of, or a client that it is told to run, is read as if run right here."""
    is_client = bool(command.words) and command.name in (*CLIENTS, *_SHELLS)
    is_job = command.is_task or command.words or command.assigned
    return bool(is_job) and not is_client and command.stdin == SILENCE and not command.is_captured


class Dispatcher:
    """Chooses the reader for each command. `script_of` reads further code in the same shell."""

    def __init__(self, shell: Shell, words: Words, script_of: Callable[[Text], Script]) -> None:
        self._shell = shell
        self._words = words
        self._script_of = script_of

    def run(self, command: Invocation) -> Stream:
        shell = self._shell
        shell.budget.spend()
        command.recorder.reach(command.place)
        inner = unwrapped(command)
        if inner.words is not command.words:
            exported = () if inner.is_elsewhere else command.exported
            command = replace(command, words=inner.words, assigned=inner.assigned, exported=exported)
        if inner.image and _needs_image(command):
            entry = [inner.entry_point] if inner.entry_point else []
            run_container(command.recorder, command.place, inner.image, entry, inner.words, inner.assigned)
            return SILENCE
        if not command.words or shell.depth > _DEEPEST:
            return SILENCE
        shell.depth += 1
        try:
            with self._assigned_for(command):
                built_in = self._built_in(command)
            return run_command(command) if built_in is None else built_in
        finally:
            shell.depth -= 1

    @contextmanager
    def _assigned_for(self, command: Invocation) -> Iterator[None]:
        """In `DAY=1 bash -c '...'`, the code has the variable, and the commands after it do not."""
        shell = self._shell
        before = {name: (shell.variables.get(name), name in shell.exported) for name in command.assigned}
        shell.variables |= {name: [value] for name, value in command.assigned.items()}
        shell.exported |= dict.fromkeys(command.assigned)
        try:
            yield
        finally:
            for name, (words, was_exported) in before.items():
                shell.variables[name] = words or []
                if not was_exported:
                    shell.exported.pop(name, None)

    def _built_in(self, command: Invocation) -> Stream | None:
        """What changes the shell itself, or hands it more code."""
        shell, name, arguments = self._shell, command.name, command.words[1:]
        last = arguments[-1] if arguments else Text("", command.place)
        if command.words[0] in shell.functions:
            return self._call(command)
        if name in ("cd", "pushd") and last:
            is_known = not command.recorder.holes.occurs_in(last) and not last.startswith(("/", "~"))
            shell.folder = command.located(last) if is_known else None
        elif name == "basename":
            return Stream(_base_name(command))
        elif name in ("dirname", "realpath", "readlink", "pwd"):
            path = parent_of(last) if name == "dirname" else last
            return Stream(shell.folder or Text(".", command.place) if name == "pwd" else path)
        elif name == "read":
            for variable in command.options("-d -p -n -t").plain:
                shell.variables[variable] = _value_read(command, variable)
        elif name == "shift":
            count = int(last) if last.isdecimal() else shell.options_read if last else 1
            shell.set_arguments(shell.variables.get("@", [])[count:])
        elif name == "set" and arguments:
            if re.fullmatch(r"[-+][a-z]*a[a-z]*", arguments[0]) or last == "allexport":
                shell.exports_all = arguments[0].startswith("-")
        elif name == "find" and "-exec" in arguments:
            words = [word for word in arguments[arguments.index("-exec") + 1 :] if word not in (";", "\\;", "+")]
            paths = found_code(command) or [command.recorder.hole("file", command.place)]
            commands = (replace(command, words=[path if word == "{}" else word for word in words]) for path in paths)
            return concatenated([self.run(inner) for inner in commands], ";\n")
        elif name == "parallel" and (code := _code_of_parallel(command)):
            return self._script_of(code).run_all()
        elif name in _SHELLS and all(word.startswith("-") for word in arguments) and command.stdin.text:
            return self._script_of(command.stdin.text).run_all()
        elif name == "envsubst" and command.stdin.text:
            return Stream(self._words.expanded(command.stdin.text))
        elif (
            name == "eval"
            or (name in _SHELLS and any(re.fullmatch("-[a-z]*c", word) for word in arguments))
            or (" " in command.words[0] and len(command.words) == 1)
        ):
            return self._script_of(last or command.words[0]).run_all(command.stdin)
        elif name in ("source", ".") and arguments:
            return None if self._source(command) else SILENCE
        else:
            return None
        return SILENCE

    def _source(self, command: Invocation) -> bool:
        """Says whether the file is one of ours. A `setup.sh` that sources `/opt/tool/setup.sh` does not mean itself."""
        recorder, sourcing = command.recorder, self._shell.sourcing
        found = code_file(recorder, command.located(command.words[1]), command.place)
        if found is None or found in (command.place.file, *sourcing):
            return False
        if text := file_text(recorder, found):
            sourcing.append(found)
            with recorder.recording(None):
                self._script_of(text).run_all()
            sourcing.pop()
        return True

    def _call(self, command: Invocation) -> Stream:
        variables, name = self._shell.variables, command.words[0]
        (owner, body), arguments = self._shell.functions[name], list(command.words[1:])
        self._shell.called.add(name)
        before = variables.get("@", [])
        self._shell.set_arguments(arguments)
        command.recorder.route.append(command.place)
        output = owner.run(body, command.stdin, command.is_captured)
        command.recorder.route.pop()
        self._shell.set_arguments(before)
        return output
