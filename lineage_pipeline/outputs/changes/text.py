"""A change report for a terminal."""

from collections.abc import Iterator

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.changes import wording

_MOST_ITEMS = 50


def as_text(answer: Answer) -> Iterator[str]:
    yield wording.verdict(answer)
    sections = {
        "Breaking": [*map(wording.stated, wording.findings(answer, "error"))],
        "Warnings": [*map(wording.stated, wording.findings(answer, "warning"))],
        "Accepted": [*map(wording.stated, wording.findings(answer, "accepted"))],
        "New gaps": [*map(wording.stated_gap, answer["new_gaps"])],
        "Owners affected": answer["owners"],
        **{
            f"Downstream: {title.lower()}": [*map(_reached, rows)]
            for title, rows in wording.downstream_by_role(answer).items()
        },
        **wording.changes_by_title(answer),
    }
    for title, items in sections.items():
        if items:
            shown = items if title == "Breaking" else items[:_MOST_ITEMS]
            yield from ("", f"{title} ({len(items):,})", *(f"  {item}" for item in shown))
            if len(shown) < len(items):
                yield f"  and {len(items) - len(shown):,} more, which the JSON has"
    if lines := wording.lines_to_accept(answer):
        yield from ("", f"{wording.HOW_TO_ACCEPT}:", "accept:", *lines)


def _reached(row: Answer) -> str:
    return f"{row['dataset']}: {', '.join(row['columns'])}" if row["columns"] else str(row["dataset"])
