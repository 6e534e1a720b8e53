"""Formats the result of `lineage diff` as text, as a pull request comment, or as GitHub annotations."""

from collections.abc import Callable, Iterator, Sequence

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.report.markdown import escaped

_VERDICTS = {0: "Nothing breaks.", 1: "Breaking: data that was there is removed.", 2: "Jobs are removed."}
# GitHub refuses a comment of more than 65,536 characters.
_MOST_ITEMS, _LONGEST_ITEM = 15, 250


def as_text(answer: Answer) -> Iterator[str]:
    yield _verdict(answer)
    for title, items in _sections(answer):
        yield from ("", f"{title} ({len(items):,})")
        yield from (f"  {item}" for item in items)


def as_markdown(answer: Answer) -> Iterator[str]:
    yield from ("### Lineage", "", f"**{_verdict(answer)}**")
    for title, items in _sections(answer):
        yield from (
            "",
            f"<details{' open' if title == 'Breaking' else ''}><summary>{title} ({len(items):,})</summary>",
            "",
        )
        yield from (f"- {escaped(item[:_LONGEST_ITEM])}" for item in items[:_MOST_ITEMS])
        if len(items) > _MOST_ITEMS:
            yield f"- and {len(items) - _MOST_ITEMS:,} more"
        yield from ("", "</details>")


def as_annotations(answer: Answer) -> Iterator[str]:
    for change in answer["breaking"]:
        file = _command_text(change["file"] or "").replace(":", "%3A").replace(",", "%2C")
        place = f"file={file},line={max(change['line'], 1)}," if file else ""
        yield f"::error {place}title=Lineage::{_command_text(change['message'])}"
    for job in answer["changes"]["jobs_removed"]:
        yield f"::warning title=Lineage::{_command_text(f'The job {job} is removed')}"
    yield f"::notice title=Lineage::{_verdict(answer)}"


FORMS: dict[str, Callable[[Answer], Iterator[str]]] = {
    "text": as_text,
    "markdown": as_markdown,
    "github": as_annotations,
}


def _verdict(answer: Answer) -> str:
    verdict = _VERDICTS[answer["exit_code"]] if answer["changed"] else "No change."
    return f"{verdict} A scan was PARTIAL, so this may be wrong." if answer["partial"] else verdict


def _sections(answer: Answer) -> list[tuple[str, Sequence[str]]]:
    breaking = [
        change["message"] + (f" ({change['file']}:{change['line']})" if change["file"] else "")
        for change in answer["breaking"]
    ]
    sections = {"breaking": breaking, **answer["changes"]}
    return [(key.replace("_", " ").capitalize(), items) for key, items in sections.items() if items]


def _command_text(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
