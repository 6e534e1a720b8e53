"""Follows a script's statements. Every branch is read, and a loop once for each word that it lists."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from lineage_pipeline.formats.code.shell.arguments import USES_ARGUMENTS, Decisions, example_variables, options_in
from lineage_pipeline.formats.code.shell.branches import Undecided, united, ways_of
from lineage_pipeline.formats.code.shell.dispatch import Dispatcher
from lineage_pipeline.formats.code.shell.invocation import SILENCE, Invocation, Stream, concatenated
from lineage_pipeline.formats.code.shell.listings import CODE_FILE, files_fitting
from lineage_pipeline.formats.code.shell.parsing import parse_script
from lineage_pipeline.formats.code.shell.redirections import placeholder_in, redirections
from lineage_pipeline.formats.code.shell.state import Shell
from lineage_pipeline.formats.code.shell.unrun_sql import read_unrun_sql
from lineage_pipeline.formats.code.shell.words import Variables, Words
from lineage_pipeline.formats.code.syntax_trees import code_children, errors_in, text_of
from lineage_pipeline.sdk.budget import TooMuchWork
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.redaction import Naming, classify
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, joined

_MOST_WAYS = 16
_MOST_COMMANDS_OF_A_LOOP = 3_000
_SIMPLE = ("command", "redirected_statement", "pipeline", "variable_assignment")
_VARIABLE = re.compile(r"\$\{?(\w+)|^(\w+)\+=")
_EXPORTS = re.compile(r"export\b|(?:declare|typeset) -\w*x")
_GETOPTS = re.compile(r"""getopts\s+["']?(?P<letters>[\w:?-]+)["']?\s+(?P<variable>\w+)""")
_TESTS_ARGUMENTS = re.compile(r"\$\{?[#1]|^(?:true|:)$")
_READS_LINES = re.compile(r"(?:IFS=\S*\s+)?read(?:\s+-r)?((?:\s+\w+)+)\s*(?:;|\|\||$)")
_FIELD = re.compile(r"[^\s,|:;]+")
_LEAVES = re.compile(r"(?:exit|return)\b")


def run_file(recorder: Recorder) -> None:
    """The file being read, with what its caller gives it, or else with its own usage example."""
    text, received = recorder.text, recorder.received
    if received is None:
        shell = Shell({name: [value] for name, value in example_variables(recorder).items()})
    else:
        shell = _shell_with(EmbeddedCode(text, received.environment()))
        if USES_ARGUMENTS.search(text) and (arguments := list(received.arguments())):
            # An unknown word at the end may stand for any number of them.
            is_open = recorder.holes.is_whole(arguments[-1]) and not "".join(arguments[-2:-1]).startswith("-")
            shell.variables["#"] = [] if is_open else [Text("", received.place)]
            shell.set_arguments(arguments)
    _run(recorder, text, shell)
    read_unrun_sql(recorder, shell)
    recorder.work += shell.work


def _run(recorder: Recorder, text: Text, shell: Shell) -> None:
    """Where the caller's arguments have chosen what is run, the other functions are not."""
    try:
        script = _Script(recorder, text, shell)
        script.run_all()
        for name, (owner, body) in [] if "#" in shell.variables else list(shell.functions.items()):
            if name not in shell.called and owner is script:
                shell.variables |= {str(number): [] for number in range(1, 10)}
                script.run(body)
    except (TooMuchWork, RecursionError):
        recorder.report(
            text.place,
            GapCode.EVALUATION_LIMIT,
            "following this script takes too much work, so the rest of it is not read",
        )


def run_embedded(recorder: Recorder, code: EmbeddedCode) -> None:
    """A script that stands in another file, or one command that a program starts without a shell."""
    shell = _shell_with(code)
    if code.words is None:
        _run(recorder, code.text, shell)
    else:
        script = _Script(recorder, code.text, shell)
        script.dispatcher.run(script.invocation(code.text.place, code.words))


def _shell_with(code: EmbeddedCode) -> Shell:
    known = {name: [value] for name, value in (code.variables or {}).items() if classify(name) is not Naming.SECRET}
    return Shell(known, folder=code.folder, exported=dict.fromkeys(known), is_task=code.is_task)


def _printed(outputs: Sequence[Stream], is_captured: bool) -> Stream:
    """What a loop or a branch hands to a pipe or a file."""
    printed = [output for output in outputs if output != SILENCE]
    return concatenated(printed, "\n") if is_captured and printed else SILENCE


class _Script:
    def __init__(self, recorder: Recorder, text: Text, shell: Shell) -> None:
        self._recorder = recorder
        self._shell = shell
        self._root = parse_script(text)
        self._words = Words(recorder, text, shell.variables, self._substitution)
        self._decisions = Decisions(recorder, shell, self._words)
        self.dispatcher = Dispatcher(shell, self._words, lambda code: _Script(recorder, code, shell))

    def run_all(self, stdin: Stream = SILENCE) -> Stream:
        for error in list(errors_in(self._root))[:3]:
            self._recorder.report(
                self._words.written(error).place, GapCode.SYNTAX_ERROR, "this part of the script does not parse"
            )
        return self.run(self._root, stdin)

    def run(self, node: Node, stdin: Stream = SILENCE, is_captured: bool = False) -> Stream:
        shell = self._shell
        if node.type in _SIMPLE and (ways := self._ways(node)):
            return self._each_way(node, ways, stdin, is_captured)
        match node.type:
            case "command" | "redirected_statement":
                return self._redirected(node, stdin, is_captured)
            case "pipeline":
                *leading, last = code_children(node)
                for command in leading:
                    stdin = self.run(command, stdin, is_captured=True)
                return self.run(last, stdin, is_captured)
            case "variable_assignment":
                self._assign(node)
            case "declaration_command":
                names = [name for part in code_children(node) for name in self._declare(part)]
                if _EXPORTS.match(text_of(node)):
                    shell.exported |= dict.fromkeys(names)
            case "while_statement" if "#" in shell.variables and self._read_arguments(node):
                pass
            case "while_statement" if stdin.text and (rounds := self._lines_read(node, stdin.text)):
                return self._repeated(node.named_children[-1], rounds, is_captured)
            case "function_definition":
                shell.functions[text_of(node.child_by_field_name("name"))] = (self, node.named_children[-1])
            case "for_statement":
                return self._loop(node, is_captured)
            case "subshell" | "command_substitution":
                folder, output = shell.folder, self._in_order(node, stdin, is_captured)
                shell.folder = folder
                return output
            case "if_statement" | "case_statement":
                return _printed(self._branches(node, is_captured), is_captured)
            case _:
                return self._in_order(node, stdin, is_captured)
        return SILENCE

    def _in_order(self, node: Node, stdin: Stream, is_captured: bool) -> Stream:
        outputs = [self.run(child, stdin, is_captured) for child in code_children(node)]
        printed = [output for output in outputs if output != SILENCE]
        return concatenated(printed if is_captured and node.type != "list" else printed[-1:], "\n")

    def _read_arguments(self, loop: Node) -> bool:
        """Runs a loop over the caller's arguments once for each. Says whether it is one."""
        shell, test, body = self._shell, text_of(loop.child_by_field_name("condition")), loop.named_children[-1]
        if found := _GETOPTS.match(test):
            for letter, value, used in options_in(found["letters"], shell.variables["@"]):
                shell.options_read = used
                shell.variables |= {found["variable"]: [letter], "OPTARG": value}
                self.run(body)
            return True
        if not (_TESTS_ARGUMENTS.search(test) and "shift" in text_of(body)):
            return False
        left = len(shell.variables["@"]) + 1
        while 0 < len(shell.variables["@"]) < left:
            left = len(shell.variables["@"])
            self.run(body)
        return True

    def _branches(self, node: Node, is_captured: bool) -> list[Stream]:
        if (chosen := self._decisions.chosen_arm(node)) is not None:
            return [self.run(statement, is_captured=is_captured) for statement in chosen]
        variables, parts = self._shell.variables, code_children(node)
        clauses = [part for part in parts if part.type in ("elif_clause", "else_clause", "case_item")]
        arms = [code_children(clause) for clause in clauses]
        first = [part for part in parts if part not in clauses]
        if node.type == "if_statement":
            arms.insert(0, first)
        else:
            for command in first:
                self.run(command)
        is_complete = clauses and (clauses[-1].type == "else_clause" or text_of(clauses[-1]).startswith("*"))
        before = dict(variables)
        outcomes = [] if is_complete else [before]
        outputs: list[Stream] = []
        for arm in arms:
            outputs += [self.run(statement, is_captured=is_captured) for statement in arm]
            if not (arm and _LEAVES.match(text_of(arm[-1]))):
                outcomes.append(dict(variables))
            self._shell.set_variables(before)
        self._shell.set_variables(united(before, outcomes))
        return outputs

    def _ways(self, node: Node) -> list[Variables]:
        """Those in which a statement is read, if it uses a variable that branches left open."""
        variables = self._shell.variables
        used = (variables.get(found[1] or found[2]) for found in _VARIABLE.finditer(self._words.written(node)))
        undecided = next((value for value in used if isinstance(value, Undecided)), None)
        ways = [] if undecided is None else ways_of(undecided, variables)
        return ways if len(ways) * self._shell.ways <= _MOST_WAYS else []

    def _each_way(self, node: Node, ways: Sequence[Variables], stdin: Stream, is_captured: bool) -> Stream:
        shell, outcomes, outputs = self._shell, [], []
        before, outer = dict(shell.variables), shell.ways
        shell.ways *= max(len(ways), 2)
        for way in ways:
            self._shell.set_variables(way)
            outputs.append(self.run(node, stdin, is_captured))
            outcomes.append(dict(shell.variables))
        shell.ways = outer
        self._shell.set_variables(before if outcomes == ways else united(before, outcomes))
        return outputs[0] if len(set(outputs)) == 1 else Stream(frames=concatenated(outputs, "").frames)

    def _loop(self, node: Node, is_captured: bool) -> Stream:
        name, body = text_of(node.child_by_field_name("variable")), node.named_children[-1]
        words = [
            match
            for pattern in node.children_by_field_name("value")
            for word in self._words.split(pattern)
            for match in self._matches(word, name, body)
        ]
        if not node.children_by_field_name("value"):
            words = self._shell.variables.get("@", [])
        words = words or [self._recorder.hole(name, self._words.written(node).place)]
        return self._repeated(body, [{name: [] if self._says_nothing(word) else [word]} for word in words], is_captured)

    def _matches(self, word: Text, variable: str, body: Node) -> list[Text]:
        """A pattern of data files is one dataset, unless the loop makes names of the files' names."""
        takes_apart = re.search(rf"basename|\$\{{{variable}[%#]", text_of(body))
        is_listed = takes_apart or CODE_FILE.search(word)
        return (files_fitting(self._recorder, word, self._shell.folder) if is_listed else []) or [word]

    def _lines_read(self, loop: Node, text: Text) -> list[Variables]:
        """What `while read schema table` sets in each round. There are none if the lines are not known."""
        found = _READS_LINES.match(text_of(loop.child_by_field_name("condition")))
        if found is None or self._recorder.holes.is_whole(text) or text.whole_file:  # Lines of SQL are no names.
            return []
        names, rounds = found[1].split(), []
        for line in filter(str.strip, text.lines()):
            fields = [[line.group(field)] for field in _FIELD.finditer(line)] if names[1:] else [[line.stripped()]]
            rounds.append({name: fields[at] if at < len(fields) else [] for at, name in enumerate(names)})
        return rounds

    def _repeated(self, body: Node, rounds: Sequence[Variables], is_captured: bool) -> Stream:
        """A loop that takes too much work ends early, so that the rest of the script is still read."""
        shell, outputs = self._shell, []
        least_left = shell.budget.left - _MOST_COMMANDS_OF_A_LOOP
        for variables in rounds:
            if shell.budget.left < least_left:
                reason = "this loop takes too much work, so its later rounds are not read"
                self._recorder.report(self._words.written(body).place, GapCode.EVALUATION_LIMIT, reason)
                break
            shell.variables |= variables
            outputs.append(self.run(body, is_captured=is_captured))
        return _printed(outputs, is_captured)

    def _assign(self, node: Node) -> None:
        name, value = text_of(node.child_by_field_name("name")), node.child_by_field_name("value")
        words = (
            []
            if value is None
            else self._words.split(value)
            if value.type == "array"
            else [self._words.one(value, name)]
        )
        if any(child.type == "+=" for child in node.children):
            earlier = self._shell.variables.get(name, [])
            is_list = value is None or value.type == "array"
            words = [*earlier, *words] if is_list else [joined([*earlier, *words])]
        self._set(name, words)

    def _declare(self, part: Node) -> Iterator[str]:
        """Gives the names that it declares. In `local "$@"`, each argument is an assignment."""
        if part.type in ("variable_assignment", "variable_name"):
            self.run(part)
            yield text_of(part).partition("=")[0]
            return
        for word in self._words.split(part):
            name, equals, _ = word.partition("=")
            if name.isidentifier() and not self._recorder.holes.occurs_in(name):
                if equals:
                    self._set(name, [word.part(len(name) + 1)])
                yield name

    def _set(self, name: str, words: list[Text]) -> None:
        is_unknown = classify(name) is Naming.SECRET or (len(words) == 1 and self._says_nothing(words[0]))
        self._shell.variables[name] = [] if is_unknown else words
        if self._shell.exports_all:
            self._shell.exported[name] = None

    def _says_nothing(self, word: Text) -> bool:
        return self._recorder.holes.is_whole(word) and not self._recorder.frames_in_text(word)

    def _substitution(self, node: Node) -> Stream:
        inner = code_children(node)
        if len(inner) == 1 and inner[0].type == "file_redirect":  # $(< file)
            return self._invocation(node, []).content(self._words.one(inner[0].named_children[-1]))
        return self._in_order(node, SILENCE, True) if node.type == "process_substitution" else self.run(node)

    def _invocation(
        self, node: Node, words: Sequence[Text], stdin: Stream = SILENCE, is_captured: bool = False
    ) -> Invocation:
        return self.invocation(self._words.written(node).place, words, stdin, is_captured)

    def invocation(
        self, place: Span, words: Sequence[Text], stdin: Stream = SILENCE, is_captured: bool = False
    ) -> Invocation:
        shell = self._shell
        state = shell.variables, shell.folder, is_captured, shell.written, shell.exported
        return Invocation(self._recorder, place, words, stdin, *state, is_task=shell.is_task)

    def _redirected(self, node: Node, stdin: Stream, is_captured: bool) -> Stream:
        redirects, here = node.children_by_field_name("redirect"), self._invocation(node, [], stdin)
        if placeholder := placeholder_in(redirects):
            self._recorder.report(here.place, GapCode.NAME_UNKNOWN, f"{placeholder} is not filled in")
            return SILENCE
        found = redirections(redirects, here, self._words)
        is_captured = is_captured or found.is_named or found.onward is not None
        body = node if node.type == "command" else node.child_by_field_name("body")
        output = self._body(body, found.arguments, found.stdin, is_captured) if body else SILENCE
        found.save(output, here, self._shell.written)
        if output.text and not (is_captured or found.is_diverted):
            self._shell.printed.append(output.text)
        for command in found.later:
            self.run(command)
        return self.run(found.onward, output) if found.onward else SILENCE if found.is_diverted else output

    def _body(self, node: Node, extra: Sequence[Node], stdin: Stream, is_captured: bool) -> Stream:
        if node.type == "list":  # A redirection belongs to the last command of `a && b`.
            *leading, last = code_children(node)
            for command in leading:
                self.run(command)
            return self._body(last, extra, stdin, is_captured)
        if node.type == "pipeline" and stdin != SILENCE:
            return (
                self.run(node, SILENCE, is_captured)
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
        invocation = self._invocation(node, words, stdin, is_captured)
        if (first := node.named_child(0)) and first.type == "variable_assignment":
            invocation = replace(invocation, assigned=dict(self._assigned_in(node)))
        return self.dispatcher.run(invocation)

    def _assigned_in(self, command: Node) -> Iterator[tuple[str, Text]]:
        for setting in (child for child in command.named_children if child.type == "variable_assignment"):
            name, value = text_of(setting.child_by_field_name("name")), setting.child_by_field_name("value")
            if value and classify(name) is not Naming.SECRET:
                yield name, self._words.one(value, name)
