"""Follows a script's statements. Every branch is read, and a loop once for each word that it lists."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from tree_sitter import Node

from lineage_pipeline.formats.program.paths import ROOT, below, code_file, data_path, parent_of
from lineage_pipeline.formats.program.queries import file_text
from lineage_pipeline.formats.program.recorder import Recorder
from lineage_pipeline.formats.program.text import Place, Text, TooMuchWork
from lineage_pipeline.formats.shell.commands import run_command
from lineage_pipeline.formats.shell.invocation import Invocation, Stream
from lineage_pipeline.formats.shell.words import Variables, Words
from lineage_pipeline.formats.syntax_trees import code_children, errors_in, parse, text_of
from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.redaction.names import Naming, classify

MOST_COMMANDS = 50_000
_DEEPEST = 12
# Commands that run the rest of their line, and how many words after their options are their own.
_WRAPPERS = {
    "sudo": 0,
    "time": 0,
    "nohup": 0,
    "env": 0,
    "exec": 0,
    "command": 0,
    "nice": 0,
    "timeout": 1,
    "flock": 1,
    "ssh": 1,
}
_RUNNERS = {("poetry", "run"): 0, ("uv", "run"): 0, ("pipenv", "run"): 0, ("docker", "exec"): 1, ("kubectl", "exec"): 1}
_NO_DATA = re.compile(r"^/dev/|^\d$|\.(?:log|out|err)$|^zqhole\d+x$")
# `<bucket>` is for a person to fill in, though it parses as two redirections.
_PLACEHOLDER = re.compile(r"<\w[\w -]*(?<=\w)>")
_NOTHING = Stream()


@dataclass
class _Shell:
    """What the statements so far have set up. A function keeps the reader of the script that defines it."""

    variables: Variables = field(default_factory=dict)
    functions: dict[str, tuple[_Script, Node]] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    folder: Text | None = None
    commands: int = 0
    depth: int = 0


def run_script(
    recorder: Recorder, text: Text, variables: Mapping[str, Text] | None = None, folder: Text | None = None
) -> None:
    shell = _Shell(
        {name: [value] for name, value in (variables or {}).items() if classify(name) is not Naming.SECRET},
        folder=folder,
    )
    try:
        script = _Script(recorder, text, shell)
        script.run_all()
        for name, (owner, body) in list(shell.functions.items()):
            if name not in shell.called and owner is script:
                script.run(body)
    except (TooMuchWork, RecursionError):
        recorder.report(
            text.place,
            GapCode.EVALUATION_LIMIT,
            "following this script takes too much work, so the rest of it is not read",
        )


def run_words(recorder: Recorder, place: Place, words: Sequence[Text]) -> None:
    """One command that a program starts without a shell."""
    _Script(recorder, Text("", place), _Shell()).dispatch(Invocation(recorder, place, words))


class _Script:
    def __init__(self, recorder: Recorder, text: Text, shell: _Shell) -> None:
        self._recorder = recorder
        self._shell = shell
        self._root = parse("bash", text)
        self._words = Words(recorder, text, shell.variables, self._substitution)

    def run_all(self, stdin: Stream = _NOTHING) -> Stream:
        for error in list(errors_in(self._root))[:3]:
            self._recorder.report(
                self._words.written(error).place, GapCode.SYNTAX_ERROR, "this part of the script does not parse"
            )
        return self.run(self._root, stdin)

    def run(self, node: Node, stdin: Stream = _NOTHING, is_captured: bool = False) -> Stream:
        shell = self._shell
        match node.type:
            case "command" | "redirected_statement":
                return self._redirected(node, stdin, is_captured)
            case "pipeline":
                *leading, last = code_children(node)
                for each in leading:
                    stdin = self.run(each, stdin, is_captured=True)
                return self.run(last, stdin, is_captured)
            case "variable_assignment":
                self._assign(node)
            case "function_definition":
                shell.functions[text_of(node.child_by_field_name("name"))] = (self, node.named_children[-1])
            case "for_statement":
                self._loop(node)
            case "subshell" | "command_substitution":
                folder, output = shell.folder, self._in_order(node, stdin, is_captured)
                shell.folder = folder
                return output
            case "if_statement" | "case_statement":
                self._branches(node)
            case _:
                return self._in_order(node, stdin, is_captured)
        return _NOTHING

    def _in_order(self, node: Node, stdin: Stream, is_captured: bool) -> Stream:
        outputs = [self.run(child, stdin, is_captured) for child in code_children(node)]
        return next((each for each in reversed(outputs) if each != _NOTHING), _NOTHING)

    def _branches(self, node: Node) -> None:
        """A variable that the arms set to different values is unknown afterwards."""
        variables = self._shell.variables
        before, outcomes = dict(variables), list[Variables]()
        arms = [child for child in code_children(node) if child.type in ("elif_clause", "else_clause", "case_item")]
        for arm in [[child for child in code_children(node) if child not in arms], *([each] for each in arms)]:
            for statement in arm:
                self.run(statement)
            outcomes.append(dict(variables))
            variables.clear()
            variables.update(before)
        for name in {name for outcome in outcomes for name in outcome}:
            values = {tuple(each[name]): each[name] for each in outcomes if each.get(name, []) != before.get(name, [])}
            if values:
                variables[name] = next(iter(values.values())) if len(values) == 1 else []

    def _loop(self, node: Node) -> None:
        name, body = text_of(node.child_by_field_name("variable")), node.named_children[-1]
        words = [
            match
            for each in node.children_by_field_name("value")
            for word in self._words.split(each)
            for match in self._matches(word)
        ]
        for word in words or [self._recorder.hole(name, self._words.written(node).place)]:
            self._shell.variables[name] = [] if self._recorder.holes.is_whole(word) else [word]
            self.run(body)

    def _matches(self, word: Text) -> list[Text]:
        if not word.endswith("/*.sql"):
            return [word]
        folder = data_path(self._recorder, below(self._shell.folder or Text("", word.place), word.part(0, -6)))
        found = (path for path in self._recorder.tree.below(folder, ".sql") if "/" not in path[len(folder) + 1 :])
        return [Text(f"{ROOT}/{path}", word.place) for path in found] or [word]

    def _assign(self, node: Node) -> None:
        name, value = text_of(node.child_by_field_name("name")), node.child_by_field_name("value")
        words = (
            []
            if value is None
            else self._words.split(value)
            if value.type == "array"
            else [self._words.one(value, name)]
        )
        is_unknown = classify(name) is Naming.SECRET or (len(words) == 1 and self._recorder.holes.is_whole(words[0]))
        self._shell.variables[name] = [] if is_unknown else words

    def _substitution(self, node: Node) -> Text | None:
        inner = code_children(node)
        if len(inner) == 1 and inner[0].type == "file_redirect":  # $(< file)
            return self._invocation(node, []).content(self._words.one(inner[0].named_children[-1])).text
        return self.run(node).text

    def _invocation(
        self, node: Node, words: Sequence[Text], stdin: Stream = _NOTHING, is_captured: bool = False
    ) -> Invocation:
        place = self._words.written(node).place
        return Invocation(self._recorder, place, words, stdin, self._shell.variables, self._shell.folder, is_captured)

    def _redirected(self, node: Node, stdin: Stream, is_captured: bool) -> Stream:
        redirects, onward, extra = list(node.children_by_field_name("redirect")), None, list[Node]()
        here, target = self._invocation(node, []), None
        if placeholder := _placeholder_in(redirects):
            self._recorder.report(here.place, GapCode.NAME_UNKNOWN, f"{placeholder} is not filled in")
            return _NOTHING
        for redirect in redirects:
            parts = code_children(redirect)
            if redirect.type == "heredoc_redirect":
                redirects += [each for each in parts if each.type == "file_redirect"]
                onward = next((each for each in parts if each.type == "pipeline"), None)
                extra += redirect.children_by_field_name("argument")
                stdin = self._here_document(parts)
            elif redirect.type == "herestring_redirect":
                stdin = Stream(self._words.one(parts[-1]))
            elif destinations := redirect.children_by_field_name("destination"):
                operator, path = text_of(redirect).lstrip("01"), self._words.one(destinations[0])
                extra += destinations[1:]
                if operator.startswith("<"):
                    stdin = here.content(path)
                elif operator.startswith(">") and not operator.startswith(">&") and not _NO_DATA.search(path):
                    target = path
        is_captured = is_captured or target is not None or onward is not None
        body = node if node.type == "command" else node.child_by_field_name("body")
        output = self._body(body, extra, stdin, is_captured) if body else _NOTHING
        if target is not None and output.frames:
            here.store(output, here.file(target))
        return self.run(onward, output) if onward else _NOTHING if target is not None else output

    def _here_document(self, parts: Sequence[Node]) -> Stream:
        body = next((each for each in parts if each.type == "heredoc_body"), None)
        if body is None:
            return _NOTHING
        is_literal = any(mark in text_of(parts[0]) for mark in "'\"\\")
        return Stream(self._words.written(body) if is_literal else self._words.expanded(self._words.written(body)))

    def _body(self, node: Node, extra: Sequence[Node], stdin: Stream, is_captured: bool) -> Stream:
        if node.type == "list":  # A redirection belongs to the last command of `a && b`.
            *leading, last = code_children(node)
            for each in leading:
                self.run(each)
            return self._body(last, extra, stdin, is_captured)
        if node.type == "pipeline" and stdin != _NOTHING:
            return (
                self.run(node, _NOTHING, is_captured)
                if stdin.text is None
                else self.run(node.named_children[-1], stdin, is_captured)
            )
        if node.type != "command":
            return self.run(node, stdin, is_captured)
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument"), *extra]
        words = [
            word
            for part in parts
            for word in self._words.split(part.named_children[0] if part.type == "command_name" else part)
        ]
        return self.dispatch(self._invocation(node, words, stdin, is_captured))

    def dispatch(self, command: Invocation) -> Stream:
        shell = self._shell
        shell.commands += 1
        if shell.commands > MOST_COMMANDS:
            raise TooMuchWork
        command = replace(command, words=_unwrapped(command.words))
        if not command.words or shell.depth > _DEEPEST:
            return _NOTHING
        shell.depth += 1
        try:
            built_in = self._built_in(command)
            return run_command(command) if built_in is None else built_in
        finally:
            shell.depth -= 1

    def _built_in(self, command: Invocation) -> Stream | None:
        """What changes the shell itself, or hands it more code."""
        shell, name, arguments = self._shell, command.name, command.words[1:]
        last = arguments[-1] if arguments else Text("", command.place)
        if command.words[0] in shell.functions:
            return self._call(command)
        if name in ("cd", "pushd") and last:
            is_known = not self._recorder.holes.occurs_in(last) and not last.startswith(("/", "~"))
            shell.folder = command.located(last) if is_known else None
        elif name in ("dirname", "realpath", "readlink", "pwd", "basename"):
            path = (
                last.part(last.rfind("/") + 1) if name == "basename" else parent_of(last) if name == "dirname" else last
            )
            return Stream(shell.folder or Text(".", command.place) if name == "pwd" else path)
        elif name == "read":
            for each in command.options("-d -p -n -t").plain:
                shell.variables[each] = [command.stdin.text] if command.stdin.text and "-d" in arguments else []
        elif name == "envsubst" and command.stdin.text:
            return Stream(self._words.expanded(command.stdin.text))
        elif (
            name == "eval"
            or (name in ("bash", "sh", "su") and "-c" in arguments)
            or (" " in command.words[0] and len(command.words) == 1)
        ):
            return _Script(self._recorder, last or command.words[0], shell).run_all(command.stdin)
        elif name in ("source", ".") and arguments:
            found = code_file(self._recorder, command.located(arguments[0]), command.place)
            if text := found and file_text(self._recorder, found):
                with self._recorder.recording(None):
                    _Script(self._recorder, text, shell).run_all()
            return None if found else _NOTHING
        else:
            return None
        return _NOTHING

    def _call(self, command: Invocation) -> Stream:
        variables, name = self._shell.variables, command.words[0]
        (owner, body), arguments = self._shell.functions[name], list(command.words[1:])
        self._shell.called.add(name)
        given = {"@": arguments} | {str(number): arguments[number - 1 : number] for number in range(1, 10)}
        before = {key: variables.get(key, []) for key in given}
        variables.update(given)
        output = owner.run(body, command.stdin, command.is_captured)
        variables.update(before)
        return output


def _placeholder_in(redirects: Sequence[Node]) -> str | None:
    touching = (text_of(one) + text_of(other) for one, other in pairwise(redirects) if one.end_byte == other.start_byte)
    return next((found[0] for text in touching if (found := _PLACEHOLDER.match(text))), None)


def _unwrapped(words: Sequence[Text]) -> Sequence[Text]:
    while words:
        own = _RUNNERS.get((str(words[0]), str(words[1]))) if len(words) > 1 else None
        rest = list(words[1 if own is None else 2 :])
        if own is None and (own := _WRAPPERS.get(words[0].rpartition("/")[2])) is None:
            break
        while rest and (rest[0].startswith("-") or re.match(r"\w+=", rest[0]) or own):
            word = rest.pop(0)
            own -= not word.startswith("-") and "=" not in word
            del rest[: word in ("-u", "-e")]
        words = rest
    return words
