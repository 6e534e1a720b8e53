"""Decides what a script does with its caller's arguments: `getopts`, `case "$1" in` and `[ "$MODE" = full ]`."""

import operator
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from tree_sitter import Node

from lineage_pipeline.formats.code.shell.state import Shell
from lineage_pipeline.formats.code.shell.words import Words
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of
from lineage_pipeline.sdk.files.usage import is_real_value, usage_example
from lineage_pipeline.sdk.model import Confidence
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text

USES_ARGUMENTS = re.compile(r"\$\{?[1-9@*#]|\bgetopts\b|\bfor \w+\s*(?:;|\n)")
_POSITIONAL = re.compile(r'"?\$\{?([1-9])(?::?-)?\}?"?')
_NUMBER_TESTS = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-lt": operator.lt,
    "-le": operator.le,
    "-gt": operator.gt,
    "-ge": operator.ge,
}


def example_variables(recorder: Recorder) -> dict[str, Text]:
    """What the usage example in the script's header gives to the parameters that have no default."""
    text = recorder.text
    if recorder.tree.path.rpartition("/")[2] not in text:
        return {}
    example = usage_example(text, recorder.tree.path)
    is_plain = not any(word.startswith(("-", "[")) for word in example.arguments)
    positions = {str(number): word for number, word in enumerate(example.arguments[:9], 1) if is_plain}

    def is_usable(name: str, value: Text) -> bool:
        holder = re.search(rf'(\w+)="?\$\{{?{name}\b', text)
        return not re.search(rf"\$\{{{name}:?[-=]", text) and is_real_value(holder[1] if holder else name, value)

    return {name: value for name, value in {**example.environment, **positions}.items() if is_usable(name, value)}


def options_in(letters: str, words: Sequence[Text]) -> Iterator[tuple[Text, list[Text], int]]:
    """As `getopts`: each option's letter, its value if it takes one, and how many words are used up by then."""
    used = 0
    while used < len(words) and re.match(r"-[^-]", word := words[used]):
        used += 1
        for at in range(1, len(word)):
            if f"{word[at]}:" not in letters:
                yield word.part(at, at + 1), [], used
                continue
            value = [word.part(at + 1)] if word[at + 1 :] else list(words[used : (used := used + 1)])
            yield word.part(at, at + 1), value, used
            break


class Decisions:
    """Only what a caller has given decides a test. A script's own constants are there to be edited."""

    def __init__(self, recorder: Recorder, shell: Shell, words: Words) -> None:
        self._recorder = recorder
        self._shell = shell
        self._words = words

    def chosen_arm(self, statement: Node) -> list[Node] | None:
        """The commands that an `if` or a `case` runs. None if that is not known."""
        if self._recorder.received is None:
            return None
        return self._of_if(statement) if statement.type == "if_statement" else self._of_case(statement)

    def _of_case(self, statement: Node) -> list[Node] | None:
        if (subject := self._given(statement.child_by_field_name("value"), may_end_unknown=True)) is None:
            return None
        for item in (child for child in code_children(statement) if child.type == "case_item"):
            patterns = item.children_by_field_name("value")
            if any("$" in text_of(pattern) or text_of(pattern).count("*") > 3 for pattern in patterns):
                return None
            if any(fnmatchcase(subject, re.sub(r"""["'\\]""", "", text_of(pattern))) for pattern in patterns):
                return [child for child in code_children(item) if child not in patterns]
        return []

    def _of_if(self, statement: Node) -> list[Node] | None:
        parts = code_children(statement)
        clauses = [part for part in parts if part.type in ("elif_clause", "else_clause")]
        for clause, arm in [(statement, [part for part in parts if part not in clauses])] + [
            (clause, code_children(clause)) for clause in clauses
        ]:
            if clause.type == "else_clause":
                return arm
            if not arm or (holds := self._holds(arm[0])) is None:
                return None
            if holds:
                return arm[1:]
        return []

    def _holds(self, test: Node) -> bool | None:
        operands = code_children(test)
        if test.type == "test_command" and len(operands) == 1:
            return self._holds(operands[0])
        sign = text_of(test.child_by_field_name("operator"))
        if test.type == "unary_expression" and sign in ("-z", "-n"):
            value = self._given(operands[-1])
            return None if value is None else bool(value) == (sign == "-n")
        if test.type != "binary_expression" or sign not in ("=", "==", "!=", *_NUMBER_TESTS):
            return None
        left, written = self._given(operands[0]), text_of(operands[-1])
        if left is None or re.search(r"[$`*?\[]", written):
            return None
        right = written.strip("\"'")
        if sign not in _NUMBER_TESTS:
            return (left == right) == (sign != "!=")
        is_number = all(side.isdecimal() and len(side) < 18 for side in (left, right))
        return _NUMBER_TESTS[sign](int(left), int(right)) if is_number else None

    def _given(self, node: Node | None, *, may_end_unknown: bool = False) -> str | None:
        """The word's value, if it comes from the caller. `--day={ds}` is known well enough for `--day=*)`."""
        written, variables = text_of(node), self._shell.variables
        if node is None or "$(" in written or "`" in written:
            return None
        if "#" in variables and written.strip('"') in ("$#", "${#}"):
            return variables["#"][0] if variables["#"] else None
        if (position := _POSITIONAL.fullmatch(written)) and variables.get("#") and not variables[position[1]]:
            return ""
        value = self._words.one(node)
        if may_end_unknown and re.match(r"--[\w-]+=", value):
            return value
        is_callers = any(span.spelling.file != self._recorder.tree.path for _, span in value.runs)
        return value if is_callers and value.basis.confidence is not Confidence.SPECULATIVE else None
