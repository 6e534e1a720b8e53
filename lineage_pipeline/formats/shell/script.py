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
from lineage_pipeline.formats.program.text import Place, Text, TooMuchWork, joined, separated
from lineage_pipeline.formats.shell.branches import Undecided, united, ways_of
from lineage_pipeline.formats.shell.commands import run_command
from lineage_pipeline.formats.shell.invocation import Invocation, Stream, concatenated
from lineage_pipeline.formats.shell.words import Variables, Words
from lineage_pipeline.formats.shell.wrappers import unwrapped
from lineage_pipeline.formats.syntax_trees import code_children, errors_in, parse, text_of
from lineage_pipeline.model.gaps import GapCode
from lineage_pipeline.redaction.names import Naming, classify

MOST_COMMANDS = 50_000
_DEEPEST = 12
_MOST_WAYS = 16
_SHELLS = ("bash", "sh", "ksh", "zsh", "su")
_SIMPLE = ("command", "redirected_statement", "pipeline", "variable_assignment")
_VARIABLE = re.compile(r"\$\{?(\w+)|^(\w+)\+=")
_LEAVES = re.compile(r"(?:exit|return)\b")
_NO_DATA = re.compile(r"^/dev/|^\d$|\.(?:log|out|err)$")
# `<bucket>` is for a person to fill in, though it parses as two redirections.
_PLACEHOLDER = re.compile(r"<\w[\w -]*(?<=\w)>")
_NOTHING = Stream()


@dataclass
class _Shell:
    """What the statements so far have set up. A function keeps the reader of the script that defines it.

    `written` are the texts that the script has put in files. `ways` counts how often the statement at hand is read.
    """

    variables: Variables = field(default_factory=dict)
    functions: dict[str, tuple[_Script, Node]] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    written: dict[str, Text] = field(default_factory=dict)
    folder: Text | None = None
    ways: int = 1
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
        if node.type in _SIMPLE and (ways := self._ways(node)):
            return self._each_way(node, ways, stdin, is_captured)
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
        printed = [each for each in outputs if each != _NOTHING]
        return concatenated(printed if is_captured and node.type != "list" else printed[-1:], "\n")

    def _branches(self, node: Node) -> None:
        variables, parts = self._shell.variables, code_children(node)
        clauses = [each for each in parts if each.type in ("elif_clause", "else_clause", "case_item")]
        arms = [code_children(each) for each in clauses]
        first = [each for each in parts if each not in clauses]
        if node.type == "if_statement":
            arms.insert(0, first)
        else:
            for each in first:
                self.run(each)
        is_complete = clauses and (clauses[-1].type == "else_clause" or text_of(clauses[-1]).startswith("*"))
        before = dict(variables)
        outcomes = [] if is_complete else [before]
        for arm in arms:
            for statement in arm:
                self.run(statement)
            if not (arm and _LEAVES.match(text_of(arm[-1]))):
                outcomes.append(dict(variables))
            self._set_variables(before)
        self._set_variables(united(before, outcomes))

    def _ways(self, node: Node) -> list[Variables]:
        """Those in which a statement is read, if it uses a variable that branches left open."""
        variables = self._shell.variables
        used = (variables.get(found[1] or found[2]) for found in _VARIABLE.finditer(text_of(node)))
        undecided = next((each for each in used if isinstance(each, Undecided)), None)
        ways = [] if undecided is None else ways_of(undecided, variables)
        return ways if len(ways) * self._shell.ways <= _MOST_WAYS else []

    def _each_way(self, node: Node, ways: Sequence[Variables], stdin: Stream, is_captured: bool) -> Stream:
        shell, outcomes, outputs = self._shell, [], []
        before, outer = dict(shell.variables), shell.ways
        shell.ways *= max(len(ways), 2)
        for way in ways:
            self._set_variables(way)
            outputs.append(self.run(node, stdin, is_captured))
            outcomes.append(dict(shell.variables))
        shell.ways = outer
        self._set_variables(united(before, outcomes))
        return outputs[0] if len(set(outputs)) == 1 else Stream(frames=concatenated(outputs, "").frames)

    def _set_variables(self, variables: Variables) -> None:
        self._shell.variables.clear()
        self._shell.variables.update(variables)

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
        if any(each.type == "+=" for each in node.children):
            earlier = self._shell.variables.get(name, [])
            is_list = value is None or value.type == "array"
            words = [*earlier, *words] if is_list else [joined([*earlier, *words])]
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
        place, shell = self._words.written(node).place, self._shell
        return Invocation(
            self._recorder, place, words, stdin, shell.variables, shell.folder, is_captured, shell.written
        )

    def _redirected(self, node: Node, stdin: Stream, is_captured: bool) -> Stream:
        redirects, onward, extra = list(node.children_by_field_name("redirect")), None, list[Node]()
        here, target, appends = self._invocation(node, []), None, False
        later, is_diverted = list[Node](), False
        if placeholder := _placeholder_in(redirects):
            self._recorder.report(here.place, GapCode.NAME_UNKNOWN, f"{placeholder} is not filled in")
            return _NOTHING
        for redirect in redirects:
            parts = code_children(redirect)
            if redirect.type == "heredoc_redirect":
                redirects += [each for each in parts if each.type == "file_redirect"]
                later += redirect.children_by_field_name("right")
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
                    target, appends = path, operator.startswith(">>")
                is_diverted |= operator.startswith(">")
        is_named = target is not None and not self._recorder.holes.is_whole(target)
        is_captured = is_captured or is_named or onward is not None
        body = node if node.type == "command" else node.child_by_field_name("body")
        output = self._body(body, extra, stdin, is_captured) if body else _NOTHING
        if target is not None and is_named and output.frames:
            here.store(output, here.file(target))
        elif target is not None and output.text:
            earlier = here.written_to(target) if appends else None
            text = separated("\n", [earlier, output.text]) if earlier else output.text
            self._shell.written[here.key_of(target)] = text
        for each in later:
            self.run(each)
        return self.run(onward, output) if onward else _NOTHING if is_diverted else output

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
        command = replace(command, words=unwrapped(command.words))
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
        elif name == "shift":
            _set_arguments(shell.variables, shell.variables.get("@", [])[int(last) if last.isdecimal() else 1 :])
        elif name == "find" and "-exec" in arguments:
            words = [word for word in arguments[arguments.index("-exec") + 1 :] if word not in (";", "\\;", "+")]
            found_file = self._recorder.hole("file", command.place)
            return self.dispatch(replace(command, words=[found_file if word == "{}" else word for word in words]))
        elif name in _SHELLS and all(word.startswith("-") for word in arguments) and command.stdin.text:
            return _Script(self._recorder, command.stdin.text, shell).run_all()
        elif name == "envsubst" and command.stdin.text:
            return Stream(self._words.expanded(command.stdin.text))
        elif (
            name == "eval"
            or (name in _SHELLS and any(re.fullmatch("-[a-z]*c", word) for word in arguments))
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
        before = variables.get("@", [])
        _set_arguments(variables, arguments)
        output = owner.run(body, command.stdin, command.is_captured)
        _set_arguments(variables, before)
        return output


def _set_arguments(variables: Variables, arguments: list[Text]) -> None:
    variables |= {"@": arguments} | {str(number): arguments[number - 1 : number] for number in range(1, 10)}


def _placeholder_in(redirects: Sequence[Node]) -> str | None:
    touching = (text_of(one) + text_of(other) for one, other in pairwise(redirects) if one.end_byte == other.start_byte)
    return next((found[0] for text in touching if (found := _PLACEHOLDER.match(text))), None)
