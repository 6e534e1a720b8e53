"""A change report as GitHub's workflow commands, which show beside the lines of a pull request."""

from collections.abc import Iterator

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.changes import wording


def as_annotations(answer: Answer) -> Iterator[str]:
    for level in "error", "warning":
        yield from (_command(level, finding["message"], finding) for finding in wording.findings(answer, level))
    yield from (_command("notice", f"A new gap: {gap['reason']}", gap) for gap in answer["new_gaps"])
    yield f"::notice title=Lineage::{wording.verdict(answer)}"


def _command(level: str, message: str, at: Answer) -> str:
    file = _encoded(at["file"] or "").replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={max(at['line'], 1)}," if file else ""
    return f"::{level} {place}title=Lineage::{_encoded(message)}"


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
