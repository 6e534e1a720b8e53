"""What a running script has set up, which the scripts that it sources share."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Protocol

from tree_sitter import Node

from lineage_pipeline.formats.code.shell.invocation import SILENCE, Stream
from lineage_pipeline.formats.code.shell.words import Variables
from lineage_pipeline.sdk.budget import Budget
from lineage_pipeline.sdk.text import Text

_MOST_COMMANDS = 50_000


class Script(Protocol):
    def run_all(self, stdin: Stream = SILENCE) -> Stream: ...

    def run(self, node: Node, stdin: Stream = SILENCE, is_captured: bool = False) -> Stream: ...


@dataclass
class Shell:
    """What the statements so far have set up. A function keeps the reader of the script that defines it.

    `written` are the texts that the script has put in files, and `printed` those that went to no file or pipe.
    `ways` counts how often the statement at hand is read.
    `exported` has the names of variables that programs get, which after `set -a` is every one that is set.
    `sourcing` are the files that `source` is in the middle of.
    `options_read` counts the arguments that `getopts` has used up.
    """

    variables: Variables = field(default_factory=dict)
    functions: dict[str, tuple[Script, Node]] = field(default_factory=dict)
    called: set[str] = field(default_factory=set)
    written: dict[str, Text] = field(default_factory=dict)
    printed: list[Text] = field(default_factory=list)
    sourcing: list[str] = field(default_factory=list)
    folder: Text | None = None
    ways: int = 1
    budget: Budget = field(default_factory=lambda: Budget(_MOST_COMMANDS))
    depth: int = 0
    exported: dict[str, None] = field(default_factory=dict)
    exports_all: bool = False
    options_read: int = 0
    is_task: bool = False

    @property
    def work(self) -> int:
        """In steps of Python's evaluator, of which a command takes about as long as twenty."""
        return 20 * (_MOST_COMMANDS - self.budget.left)

    def set_variables(self, variables: Variables) -> None:
        """In place, since the readers of words hold the mapping."""
        self.variables.clear()
        self.variables.update(variables)

    def set_arguments(self, arguments: list[Text]) -> None:
        """`$#` is known only while those of a caller are."""
        self.variables |= {"@": arguments} | {str(number): arguments[number - 1 : number] for number in range(1, 10)}
        if count := self.variables.get("#"):
            self.variables["#"] = [Text(str(len(arguments)), count[0].place)]
