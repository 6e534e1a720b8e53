"""Where a command's input comes from, and where its output goes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from tree_sitter import Node

from lineage_pipeline.formats.code.shell.invocation import SILENCE, Invocation, Stream
from lineage_pipeline.formats.code.shell.words import Words
from lineage_pipeline.formats.code.syntax_trees import code_children, text_of
from lineage_pipeline.sdk.files.no_data import holds_no_data
from lineage_pipeline.sdk.files.paths import DATA_FILE
from lineage_pipeline.sdk.text import Text, separated

_NO_DATA = re.compile(r"^/dev/|^(?i:nul)$|^\d$|\.(?:log|out|err)$")
# `<bucket>` is for a person to fill in, though it parses as two redirections.
_PLACEHOLDER = re.compile(r"<\w[\w -]*(?<=\w)>")


@dataclass
class Redirections:
    """The redirections of one command.

    The output goes to `target`, which `is_named` unless it is a mere hole, or `onward` into a pipe.

    The parser puts the command's further `arguments` among the redirections, and the `later` commands of the line too.
    """

    stdin: Stream
    target: Text | None = None
    is_named: bool = False
    appends: bool = False
    is_diverted: bool = False
    onward: Node | None = None
    arguments: list[Node] = field(default_factory=list)
    later: list[Node] = field(default_factory=list)

    def save(self, output: Stream, here: Invocation, written: dict[str, Text]) -> None:
        """Data is written to a dataset, and text is kept for the command that reads the file."""
        if self.target is None:
            return
        output = output.with_data_in_text(here.recorder) if DATA_FILE.search(self.target) else output
        is_mere_reply = all(frame.unseen_sources for frame in output.frames) and not DATA_FILE.search(self.target)
        is_dataset = self.is_named and output.frames and not holds_no_data(self.target)
        if is_dataset and not is_mere_reply:
            here.store(output, here.file(self.target))
            return
        if is_dataset:
            here.save_reply(output, self.target)
        if output.text:
            earlier = here.written_to(self.target) if self.appends else None
            written[here.key_of(self.target)] = separated("\n", [earlier, output.text]) if earlier else output.text


def redirections(nodes: Sequence[Node], here: Invocation, words: Words) -> Redirections:
    found, redirects = Redirections(here.stdin), list(nodes)
    for redirect in redirects:
        parts = code_children(redirect)
        if redirect.type == "heredoc_redirect":
            redirects += [part for part in parts if part.type == "file_redirect"]
            found.later += redirect.children_by_field_name("right")
            found.onward = next((part for part in parts if part.type == "pipeline"), None)
            found.arguments += redirect.children_by_field_name("argument")
            found.stdin = _here_document(parts, words)
        elif redirect.type == "herestring_redirect":
            found.stdin = Stream(words.one(parts[-1]))
        elif destinations := redirect.children_by_field_name("destination"):
            operator = text_of(redirect).lstrip("01")
            found.arguments += destinations[1:]
            if operator.startswith("<") and destinations[0].type == "process_substitution":
                found.stdin = words.printed_by(destinations[0])
                continue
            path = words.one(destinations[0])
            if operator.startswith("<"):
                found.stdin = here.content(path)
            elif operator.startswith(">") and not operator.startswith(">&") and not _NO_DATA.search(path):
                found.target, found.appends = path, operator.startswith(">>")
                found.is_named = not here.recorder.holes.is_whole(path)
            found.is_diverted |= operator.startswith(">")
    return found


def placeholder_in(redirects: Sequence[Node]) -> str | None:
    touching = (text_of(one) + text_of(other) for one, other in pairwise(redirects) if one.end_byte == other.start_byte)
    return next((found[0] for text in touching if (found := _PLACEHOLDER.match(text))), None)


def _here_document(parts: Sequence[Node], words: Words) -> Stream:
    body = next((part for part in parts if part.type == "heredoc_body"), None)
    if body is None:
        return SILENCE
    is_literal = any(mark in text_of(parts[0]) for mark in "'\"\\")
    return Stream(words.written(body) if is_literal else words.expanded(words.written(body)))
