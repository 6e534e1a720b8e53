"""Finds the constants of a call that may name tables in the routine's dynamic SQL, as in `CALL archive('orders')`.

Only linking shows which of them do. Arguments are mostly data, so one is kept only if its call suggests a name, and the
store withholds it again if no routine uses it as one.
"""

from collections.abc import Sequence

from lineage_pipeline.compiler.sql.client_variables import last_part_of
from lineage_pipeline.compiler.sql.folding import fold
from lineage_pipeline.compiler.sql.literals.client_commands import could_be_name
from lineage_pipeline.compiler.sql.literals.table_arguments import NAME_QUOTES, TABLE_NAME, suggests_a_table
from lineage_pipeline.compiler.sql.procedural.bindings import Binding
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Kind, Tokens
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import PassedName
from lineage_pipeline.core.text.source_text import SourceText


def passed_names(routine: Name, arguments: Sequence[Binding], reading: Reading) -> list[tuple[PassedName, ...]]:
    """One set for each run. Of two arguments that may each have several values, it is unknown which go together."""
    called = routine.parts[-1]
    builds_sql = called in reading.file.dynamic_routines
    found = []
    for position, (parameter, value, _) in enumerate(arguments):
        if suggests_a_table(called, parameter, value[0].text if len(value) == 1 else "", builds_sql=builds_sql):
            texts = _names_in(value, reading)
            found += [[_passed(position, text, reading) for text in texts]] if texts else []
    fixed = tuple(names[0] for names in found if len(names) == 1)
    varying = [names for names in found if len(names) > 1]
    if len(varying) == 1:
        return [(*fixed, name) for name in varying[0]]
    return [fixed] if fixed else []


def _names_in(value: Tokens, reading: Reading) -> list[SourceText]:
    if len(value) == 1 and value[0].kind is Kind.NUMBER:
        return []
    holes = reading.file.holes
    texts = (string.text.sub(NAME_QUOTES, lambda _: "") for string in fold(value, reading))
    return [text for text in texts if TABLE_NAME.fullmatch(text) and (holes.occurs_in(text) or could_be_name(text))]


def _passed(position: int, text: SourceText, reading: Reading) -> PassedName:
    span = None if reading.file.holes.occurs_in(text) else last_part_of(text)
    if span:
        reading.line(span.line)
    return PassedName(position, reading.file.holes.restore(str(text)), span)
