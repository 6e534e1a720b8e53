"""A change report as a pull request's comment: what breaks, whom it reaches, and the rest folded away."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from lineage_pipeline.graph.query.answers import Answer
from lineage_pipeline.outputs.changes import wording
from lineage_pipeline.outputs.report.markdown import escaped

T = TypeVar("T")

MARKER = "<!-- lineage-pipeline -->"  # By this, action.yml finds its earlier comment.
_MOST_BYTES = 60_000  # GitHub refuses a comment of more than 65,536 characters.
_IN_SIGHT, _FOLDED = 5, 25  # Items of a list.
_LONGEST, _CONTEXT = 240, 20  # Characters.
# GitHub makes these a mention or a link to an issue however they are escaped, except in code.
_NOTIFIES = re.compile(r"(\S*(?:@|#\d|\b[Gg][Hh]-\d)\S*)")
_EDGES = ("Edges removed", "Edges added", "Column edges removed", "Column edges added")


def as_markdown(answer: Answer) -> list[str]:
    """The blocks come in the order of their worth, so those that do not fit are the least missed."""
    lines, size = [MARKER, "### Lineage", "", f"**{wording.verdict(answer)}**"], 0
    for block in filter(None, _blocks(answer)):
        size += sum(len(line.encode(errors="replace")) + 1 for line in block)
        if size > _MOST_BYTES:
            return [*lines, "", "The rest is in `changes.json`."]
        lines += ["", *block]
    return lines


def _blocks(answer: Answer) -> Iterator[list[str]]:
    errors, warnings, accepted = (wording.findings(answer, level) for level in ("error", "warning", "accepted"))
    changes = wording.changes_by_title(answer)
    yield from _in_sight("", errors, _finding)
    yield from _in_sight("Warnings", warnings, _finding)
    yield _overview(answer)
    yield from _in_sight("Expressions changed", changes.pop("Expressions changed", []), _expression)
    yield from _in_sight("New gaps", answer["new_gaps"], lambda gap: _text(wording.stated_gap(gap)))
    if lines := wording.lines_to_accept(answer)[:_FOLDED]:
        fence = _fence("".join(lines), 3)
        yield _folded(wording.HOW_TO_ACCEPT, [f"{fence}yaml", "accept:", *lines, fence])
    yield _folded_list("Accepted", accepted, _finding)
    yield _folded_list("All that is downstream", answer["downstream"], _reached)
    edges = {title: changes.pop(title) for title in _EDGES if title in changes}
    yield _folded_lists(
        ", ".join(f"{title.lower()}: {len(items):,}" for title, items in changes.items()).capitalize(), changes
    )
    yield _folded_lists(f"Edges changed ({sum(map(len, edges.values())):,})", edges)


def _overview(answer: Answer) -> list[str]:
    groups = {title: [row["dataset"] for row in rows] for title, rows in wording.downstream_by_role(answer).items()}
    if len(groups) > 1:
        groups.pop(wording.ROLES["intermediate"], None)
    groups["Owners"] = answer["owners"]
    lines = [f"- {title}: {_some(groups[title])}" for title in groups if groups[title]]
    count = len(answer["downstream"])
    heading = f"**It reaches {count:,} {'dataset' if count == 1 else 'datasets'}**" if count else "**It concerns**"
    return [heading, "", *lines] if lines else []


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _IN_SIGHT:,} more" if len(names) > _IN_SIGHT else ""
    return ", ".join(map(_code, names[:_IN_SIGHT])) + more


def _in_sight(title: str, items: Sequence[T], show: Callable[[T], str]) -> Iterator[list[str]]:
    if items:
        heading = [f"**{title} ({len(items):,})**", ""] if title else []
        yield [*heading, *_listed(items[:_IN_SIGHT], show)]
        yield _folded_list("More", items[_IN_SIGHT:], show)


def _folded_list(title: str, items: Sequence[T], show: Callable[[T], str]) -> list[str]:
    return _folded(f"{title} ({len(items):,})", _listed(items, show))


def _folded_lists(title: str, lists: dict[str, list[str]]) -> list[str]:
    lines = [line for heading, items in lists.items() for line in ("", heading, "", *_listed(items, _code))]
    return _folded(title, lines[1:])


def _folded(title: str, lines: list[str]) -> list[str]:
    return [f"<details><summary>{title}</summary>", "", *lines, "", "</details>"] if lines else []


def _listed(items: Sequence[T], show: Callable[[T], str]) -> list[str]:
    more = [f"- and {len(items) - _FOLDED:,} more, in `changes.json`"] if len(items) > _FOLDED else []
    return [*(f"- {show(item)}" for item in items[:_FOLDED]), *more]


def _finding(finding: Answer) -> str:
    return _text(wording.stated(finding))


def _expression(change: str) -> str:
    """Of long expressions, the words that both start with are left out, so that the difference shows."""
    subject, _, both = change.partition(": ")
    old, becomes, new = both.partition(" becomes ")
    if not becomes:
        return _code(change)
    differs_at = next((at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other), 0)
    if max(len(old), len(new)) > _LONGEST // 2 and (cut := old.rfind(" ", 0, max(differs_at - _CONTEXT, 0))) > 0:
        old, new = f"…{old[cut:]}", f"…{new[cut:]}"
    return f"{_code(subject)}: {_code(old, _LONGEST // 2)} becomes {_code(new, _LONGEST // 2)}"


def _reached(row: Answer) -> str:
    columns = f": {_some(row['columns'])}" if row["columns"] else ""
    return _code(row["dataset"]) + columns + (f", through {_code(row['cause'])}" if row["depth"] else "")


def _text(text: str) -> str:
    parts = _NOTIFIES.split(_one_line(text, 2 * _LONGEST))
    return " ".join(filter(None, (_code(part) if index % 2 else escaped(part) for index, part in enumerate(parts))))


def _code(text: str, longest: int = _LONGEST) -> str:
    line = _one_line(text, longest)
    fence, padding = _fence(line, 1), " " if "`" in line else ""
    return f"{fence}{padding}{line}{padding}{fence}" if line else ""


def _fence(text: str, shortest: int) -> str:
    """It is longer than any run of backticks inside, so the text cannot close it."""
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _one_line(text: str, longest: int) -> str:
    line = "".join(character if character.isprintable() else "\ufffd" for character in " ".join(text.split()))
    return line if len(line) <= longest else f"{line[: longest - 1]}…"
