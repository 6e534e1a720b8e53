"""Reads Snowflake's `a ->> b`, in which `FROM $1` is the result of the statement before."""

from collections.abc import Callable

from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.statements.queries import starts_query
from lineage_pipeline.compiler.sql.tokens import Cursor, Tokens
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.core.plan.steps import Define, Run, Step


def stages(tokens: Tokens) -> list[Tokens]:
    cuts = [at for at, token in enumerate(tokens) if token.key == "-" and Cursor(tokens, at).sees("-", ">", ">")]
    return [tokens[start + 3 : end] for start, end in zip([-3, *cuts], [*cuts, len(tokens)], strict=True)]


def chain(statements: list[Tokens], reading: Reading, read: Callable[[Cursor], list[Step]]) -> list[Step]:
    """Each result but the last is a temporary table. That of anything but a query holds no table's data."""
    steps: list[Step] = []
    results = reading.draft.piped
    try:
        for tokens in statements[:-1]:
            line = reading.line(tokens[0].line)
            found, name = read(Cursor(tokens)), Name((f"#result {len(results) + 1}",), line)
            if starts_query(Cursor(tokens)) and found and isinstance(found[-1], Run):
                steps += [*found[:-1], Define(line, name, rows=found[-1].plan, temporary=True)]
            else:
                steps += [*found, Define(line, name, complete=False, temporary=True)]
            results.append(name.parts)
        return [*steps, *read(Cursor(statements[-1]))]
    finally:
        results.clear()
