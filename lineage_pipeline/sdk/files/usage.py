"""Reads the example of a call that a script's header or docstring gives, such as `python load.py --table orders`."""

import posixpath
import re

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.sdk.parameters import NO_PARAMETERS, Parameters
from lineage_pipeline.sdk.text import Text

FROM_EXAMPLE = Basis(Confidence.SPECULATIVE, "the name comes from a usage example", interpolated=True)

_HEADER = re.compile(r"""(?:[ \t]*(?:#.*)?\r?\n)*+(?:[rRuU]?(\"\"\"|''')(?s:.*?)\1)?""")
_LINE_GOES_ON = r"\\\r?\n[ \t]*[#*]?"
_WORD = re.compile(rf"""{_LINE_GOES_ON}|"(?P<double>[^"\n]+)"|'(?P<single>[^'\n]+)'|(?P<bare>[^\s\\"`]+)""")
# In the comment of a Java or Scala class: `spark-submit --class Load app.jar --table orders`.
_SUBMISSION = re.compile(
    rf"^[ \t]*\*.*--class (?:{_LINE_GOES_ON}|.)*?\s[^\s,=]+\.jar(?P<arguments>(?:{_LINE_GOES_ON}|.)*)", re.MULTILINE
)
_SETTING = re.compile(r"(?<!\S)([A-Z_][A-Z\d_]*)=(\S+)")
_INTERPRETER = re.compile(r"(?:python[\d.]*|spark-submit|bash|sh|run|usage:|example:|\$)\s|\./", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[<>\[\]{}$|]|\.\.\.|path/to|(?<![a-z])(?i:my|your|some|example|sample|foo|bar|xxx+|yyyy\w*)(?![a-z])|^[^a-z]*[A-Z][^a-z]*$"
)
_GENERIC_WORDS = re.compile(
    r"(?:[\W_\d]|table|name|schema|file|input|output|in|out|dir(?:ectory)?|folder|path|db|data(?:base|set)?|source|src|"
    r"target|dest(?:ination)?|bucket|project|catalog|env(?:ironment)?|prefix|arg|id|s3|gs|csv|json|parquet|txt|sql)*+",
    re.IGNORECASE,
)


def usage_example(script: Text, path: str) -> Parameters:
    """The first call in the header that has any parameters. Its values may be placeholders: see `is_real_value`."""
    if path.endswith((".scala", ".java")):
        submission = _SUBMISSION.search(script)
        return Parameters(_example_words(script, submission.span("arguments"))) if submission else NO_PARAMETERS
    header = _HEADER.match(script)
    end, name = header.end() if header else 0, posixpath.basename(path)
    if script.find(posixpath.splitext(name)[0], 0, end) < 0:
        return NO_PARAMETERS
    called = rf"(?:(?<![\w.-]){re.escape(name)}|-m (?:[\w.]+\.)?{re.escape(posixpath.splitext(name)[0])})(?!\S)"
    for line in re.compile(rf"^(.*?){called}((?:{_LINE_GOES_ON}|.)*)", re.MULTILINE).finditer(script, 0, end):
        arguments = _example_words(script, line.span(2))
        settings = _SETTING.finditer(script, *line.span(1))
        environment = {found[1]: script.group(found, 2).stripped("'\"").weakened(FROM_EXAMPLE) for found in settings}
        if _INTERPRETER.search(line[1]) and (arguments or environment):
            return Parameters(arguments, environment)
    return NO_PARAMETERS


def _example_words(script: Text, span: tuple[int, int]) -> list[Text]:
    words = (word for word in _WORD.finditer(script, *span) if word.lastgroup)
    return [script.group(word, word.lastgroup or 0).weakened(FROM_EXAMPLE) for word in words]


def is_real_value(name: str, value: str) -> bool:
    """`sales.orders` is one. `<table>`, `TABLE`, `my_table` and `table_name` only stand for one."""
    is_own_name = re.sub(r"[\W_]", "", value).lower() == re.sub(r"[\W_]", "", name).lower()
    is_placeholder = is_own_name or _PLACEHOLDER.search(value) or _GENERIC_WORDS.fullmatch(value)
    return not is_placeholder and classify(name) is not Naming.SECRET
