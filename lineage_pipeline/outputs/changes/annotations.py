"""A change report as GitHub's workflow commands, which show beside the lines of a pull request."""

from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.changes import wording

# Of each level, GitHub shows this many for a step and drops the rest without a word.
_MOST_SHOWN = 10


def as_annotations(answer: Answer) -> Iterator[str]:
    for level in "error", "warning":
        findings = _most_telling_first(wording.findings(answer, level))
        yield from _fitted(level, [_command(level, finding["message"], finding) for finding in findings], _MOST_SHOWN)
    gaps = [_command("notice", f"A new gap: {gap['reason']}", gap) for gap in answer["new_gaps"]]
    yield from _fitted("notice", gaps, _MOST_SHOWN - 1)
    yield f"::notice title=Lineage::{wording.verdict(answer)}"


def _most_telling_first(findings: list[Answer]) -> list[Answer]:
    """They come with causes before effects. Each cause is shown once before any is shown at a second place."""
    places = Counter[tuple[str, str | None]]()
    ranked = []
    for finding in findings:
        cause = finding["rule"], finding["name"]
        places[cause] += 1
        ranked.append((places[cause], finding))
    return [finding for _, finding in sorted(ranked, key=itemgetter(0))]


def _fitted(level: str, commands: list[str], room: int) -> list[str]:
    if len(commands) <= room:
        return commands
    return [*commands[: room - 1], f"::{level} title=Lineage::And {len(commands) - room + 1:,} more: see changes.json."]


def _command(level: str, message: str, at: Answer) -> str:
    file = _encoded(at["file"] or "").replace(":", "%3A").replace(",", "%2C")
    place = f"file={file},line={max(at['line'], 1)}," if file else ""
    return f"::{level} {place}title=Lineage::{_encoded(message)}"


def _encoded(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
