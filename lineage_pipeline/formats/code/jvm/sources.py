"""From the text of a Java or Scala file to what the evaluator follows."""

from collections.abc import Sequence

from lineage_pipeline.formats.code.jvm.java import Java
from lineage_pipeline.formats.code.jvm.scala import Scala
from lineage_pipeline.formats.code.jvm.translation import Translation
from lineage_pipeline.formats.code.python.source import Source
from lineage_pipeline.formats.code.syntax_trees import errors_in, parse

_MOST_ERRORS = 3


def jvm_source(text: str, path: str) -> Source:
    return _source(Java(), "java", text, path, None) if path.lower().endswith(".java") else scala_source(text, path)


def scala_source(text: str, path: str, numbers: Sequence[int] | None = None) -> Source:
    return _source(Scala(), "scala", text, path, numbers)


def _source(translation: Translation, language: str, text: str, path: str, numbers: Sequence[int] | None) -> Source:
    root = parse(language, text)
    errors = [node.start_point.row + 1 for node in errors_in(root)][:_MOST_ERRORS]
    try:
        body = translation.statements(root)
    except RecursionError:
        body, errors = [], [1]
    return Source(path, body, text.split("\n"), numbers, errors, is_jvm=True)
