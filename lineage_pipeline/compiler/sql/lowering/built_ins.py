"""Lists the function names that sqlglot treats as built in, in any dialect."""

from functools import cache

from sqlglot import Dialect


@cache
def built_in_functions(parser: str) -> frozenset[str]:
    """In upper case."""
    rules = Dialect.get_or_raise(parser).parser_class
    return frozenset({*rules.FUNCTIONS, *rules.FUNCTION_PARSERS})
