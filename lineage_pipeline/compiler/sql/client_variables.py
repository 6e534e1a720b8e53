"""The values that a script's variables are given from outside. Only those that may be names are kept."""

import re
from collections.abc import Mapping

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.client_commands import could_be_name
from lineage_pipeline.compiler.sql.literals.withholding import mark_data
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.placeholders import fill_placeholders
from lineage_pipeline.core.plan.steps import Fill
from lineage_pipeline.core.redaction.personal import is_sensitive
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

_HEADER = re.compile(r"(?:\s+|--[^\n]*|/\*.*?\*/)*+", re.DOTALL)
_ASSIGNMENT = re.compile(
    r"""\s(?:-[dDv]|--define|--?hivevar|--?hiveconf|--var(?:iable)?|--set)[ =]+["']?([\w.]+)=["']?([^\s"'\\]+)"""
)


class VariableUses:
    """In `SELECT a FROM ${t} WHERE who = '${who}'`, `t` stands for a name and `who` does not."""

    def __init__(self, sql: str, variables: Mapping[str, str], dialect: Dialect) -> None:
        self._words = {name: f"zqvariable{number}x" for number, name in enumerate(variables)}
        filled = fill_placeholders(SourceText.written(str(sql)), self._words, Holes(), dialect.placeholders)
        self._uses = mark_data(str(filled), dialect).uses()
        self._as_names, self._anywhere = " ".join(self._uses.as_names), " ".join(self._uses.anywhere)

    def names(self, variable: str) -> bool:
        """Whether the script has it where a name, or a part of one, may stand."""
        return self._words[variable] in self._as_names and not is_sensitive(variable)

    def could_name(self, variable: str, value: str) -> bool:
        """One that the script does not use may be for a script that it includes."""
        is_used = self._words[variable] in self._anywhere
        return self.names(variable) if is_used else self._uses.could_name(variable, value)


def usage_examples(sql: SourceText, dialect: Dialect) -> list[Fill]:
    """From a line such as `spark-sql -f load.hql -d table=sales.daily` in the comment that opens a script."""
    header, given = _HEADER.match(sql), dict[str, SourceText]()
    for found in _ASSIGNMENT.finditer(sql, 0, header.end() if header else 0):
        if could_be_name(found[2]) and "$" not in found[2]:
            given.setdefault(found[1], sql.part(*found.span(2)))
    names = filter(VariableUses(sql, given, dialect).names, given) if given else ()
    return [Fill(1, name, str(given[name]), last_part_of(given[name]), is_example=True) for name in names]


def last_part_of(value: str) -> Span | None:
    """Where `daily` is written in `sales.daily`, if the value knows its place."""
    return value.span(value.rfind(".") + 1, len(value)) if isinstance(value, SourceText) and value else None
