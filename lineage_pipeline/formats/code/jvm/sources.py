"""Parses a Java or Scala file into the syntax tree that the Python evaluator follows."""

import ast
import re
from functools import lru_cache

from lineage_pipeline.formats.code.jvm.java import Java
from lineage_pipeline.formats.code.jvm.scala import Scala
from lineage_pipeline.formats.code.jvm.translation import Translation
from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.formats.code.syntax_trees import errors_in, parse
from lineage_pipeline.sdk.text import Text

_MOST_ERRORS = 3
# A statement that uses the session outside any class or object.
_SPARK_SHELL = re.compile(r"^(?:va[lr] \w+ *= *)?spark\.", re.MULTILINE)


def jvm_source(text: Text) -> Source:
    return _of_file(text, text.runs)


@lru_cache(maxsize=128)
def _of_file(text: Text, places: object) -> Source:
    """A class is read again for each caller. Texts that are equal may differ in their `places`."""
    if text.main_file().lower().endswith(".java"):
        return _source(Java(text), "java", text)
    source = scala_source(text)
    if _SPARK_SHELL.search(text):  # The shell imports Spark's functions itself.
        implied = ast.ImportFrom("org.apache.spark.sql.functions", [ast.alias("*")], 0)
        source.body.insert(0, ast.fix_missing_locations(implied))
    return source


def scala_source(text: Text) -> Source:
    return _source(Scala(text), "scala", text)


def _source(translation: Translation, language: str, text: Text) -> Source:
    root = parse(language, text)
    errors = [node.start_point.row + 1 for node in errors_in(root)][:_MOST_ERRORS]
    try:
        body = translation.statements(root)
    except RecursionError:
        body, errors = [], [1]
    return Source(text, body, errors, is_jvm=True)
