"""Quotes the SQL that a settings file holds, and none of the settings that share its lines."""

from collections import Counter
from collections.abc import Iterable

from lineage_pipeline.core.text.lines import sub_line
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import Text, as_lines, on_lines
from lineage_pipeline.sdk.quoted import Quoted


def quote_only(recorder: Recorder, statements: Iterable[Text]) -> list[Text]:
    """Makes these the text that evidence quotes. Returns them with a line number of its own for each of their lines."""
    placed, code_lines, captions, sharing = [], list[str](), {}, Counter[int]()
    for statement in statements:
        file, code, lines = as_lines(statement)
        numbers = []
        for line, code_line in zip(lines, code.split("\n"), strict=True):
            numbers.append(sub_line(line, sharing[line]))
            sharing[line] += 1
            code_lines.append(code_line)
            captions[numbers[-1]] = (len(code_lines), "")
        placed.append(on_lines(code, file, numbers, statement.basis))
    recorder.builder.quote("", Quoted("\n".join(code_lines), captions))
    return placed
