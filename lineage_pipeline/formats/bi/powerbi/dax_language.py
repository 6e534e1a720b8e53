"""DAX as a table for the expression parser: its operators, and the role of each function's arguments."""

from lineage_pipeline.sdk.expressions import AGGREGATE, COMMON_FUNCTIONS, CONDITION, VALUE, Form, Language, arguments

_AGGREGATES = """
    SUM AVERAGE AVERAGEA MINA MAXA COUNT COUNTA COUNTBLANK PRODUCT MEDIAN GEOMEAN STDEV.P STDEV.S VAR.P VAR.S
    PERCENTILE.INC PERCENTILE.EXC DISTINCTCOUNT DISTINCTCOUNTNOBLANK APPROXIMATEDISTINCTCOUNT
"""
# The first argument is a table, which decides the rows over which the second is aggregated.
_ITERATORS = """
    SUMX AVERAGEX MINX MAXX COUNTX COUNTAX PRODUCTX MEDIANX GEOMEANX RANKX CONCATENATEX STDEVX.P STDEVX.S VARX.P VARX.S
    PERCENTILEX.INC PERCENTILEX.EXC
"""
# All arguments after the first are filters.
_FILTERING = "CALCULATE CALCULATETABLE FILTER TOTALYTD TOTALQTD TOTALMTD LOOKUPVALUE FIRSTNONBLANK LASTNONBLANK"

DAX = Language(
    infix=(("||",), ("&&",), ("=", "==", "<", ">", "<=", ">=", "<>", "IN"), ("&",), ("+", "-"), ("*", "/"), ("^",)),
    forms=(Form({"{": VALUE, ",": VALUE}, end="}"),),
    variables=("VAR", "RETURN"),
    functions={
        **{name: COMMON_FUNCTIONS[name] for name in ("MIN", "MAX")},
        **dict.fromkeys(_AGGREGATES.split(), arguments(then=(AGGREGATE,))),
        **dict.fromkeys(_ITERATORS.split(), arguments(CONDITION, then=(AGGREGATE,))),
        **dict.fromkeys(_FILTERING.split(), arguments(VALUE, then=(CONDITION,))),
        **dict.fromkeys(("IF", "IF.EAGER"), arguments(CONDITION)),
        "SWITCH": arguments(CONDITION, then=(CONDITION, VALUE)),
        "TOPN": arguments(CONDITION, VALUE, then=(CONDITION,)),
    },
    string_quotes='"',
    name_quotes=(("'", "'"), ("[", "]")),
    unseparated_quote="[",
    name=r"[^\W\d]\w*(?:\.\w+)*",
    comment=r"(?://|--)[^\n]*|/\*.*?(?:\*/|\Z)",
    constant=r'(?i:dt"[^"]*"|(?:asc|desc)\s+blanks\s+\w+)',
)
