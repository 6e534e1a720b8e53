"""The SSIS expression language."""

from lineage_pipeline.sdk.expressions import Escape, Language

_TYPE = r"\(\s*(?i:DT_)\w+[\s,\d]*\)"

SSIS = Language(
    infix=(("||",), ("&&",), ("|",), ("^",), ("&",), ("==", "!="), ("<", ">", "<=", ">="), ("+", "-"), ("*", "/", "%")),
    prefix=("-", "+", "!", "~"),
    has_ternary=True,
    string_quotes='"',
    escape=Escape.BACKSLASH,
    # A column by its lineage id, a variable, and a column or a function by its name.
    name_quotes=(("#{", "}"), ("@[", "]"), ("[", "]")),
    name=r"#\d+|@?[^\W\d][\w$#@]*",
    constant=rf"(?i:NULL|\[NULL\])\s*{_TYPE}",
    cast=_TYPE,
)
