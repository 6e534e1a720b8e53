"""Tells which of the values that a script's variables are given may be names. The others may be data."""

from collections.abc import Mapping

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.withholding import mark_data
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.placeholders import fill_placeholders
from lineage_pipeline.core.redaction.personal import is_sensitive
from lineage_pipeline.core.text.source_text import SourceText


class VariableUses:
    """In `SELECT a FROM ${t} WHERE who = '${who}'`, `t` stands for a name and `who` does not."""

    def __init__(self, sql: str, variables: Mapping[str, str], dialect: Dialect) -> None:
        self._words = {name: f"zqvariable{number}x" for number, name in enumerate(variables)}
        filled = fill_placeholders(SourceText.written(str(sql)), self._words, Holes(), dialect.family)
        self._uses = mark_data(str(filled), dialect).uses()
        self._as_names, self._anywhere = " ".join(self._uses.as_names), " ".join(self._uses.anywhere)

    def names(self, variable: str) -> bool:
        """Whether the script has it where a name, or a part of one, may stand."""
        return self._words[variable] in self._as_names and not is_sensitive(variable)

    def could_name(self, variable: str, value: str) -> bool:
        """One that the script does not use may be for a script that it includes."""
        is_used = self._words[variable] in self._anywhere
        return self.names(variable) if is_used else self._uses.could_name(variable, value)
