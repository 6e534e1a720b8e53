"""Finds the expressions that differ between two scans, and quotes them without what the later one withholds."""

import re
from collections.abc import Iterator

from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.graph.changes.scan import ColumnFlow, ScanSnapshot, tokens

_ALIAS = re.compile(r"(?<!\. )\b[^\W\d]\w*(?= \. \w+\b(?! \())")  # Among tokens that are set apart by spaces.
_LITERAL = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|(?<![\w.])\d[\d.]*""")


def changed_expressions(base: ScanSnapshot, head: ScanSnapshot) -> Iterator[tuple[ColumnFlow, str]]:
    for flow in base.flows.keys() & head.flows.keys():
        subject = flow.dst or flow.job.name
        # A graph of 0.1.0 has no waypoints, and one that gains them has not changed by that.
        before, after = base.passed.get(flow, {}), head.passed.get(flow, {})
        if before and (new := after.keys() - before) and (inside := _change(set(before), set(after))):
            at = min(after[expression] for expression in new)
            yield flow, f"{subject}: {inside}, in {at.file}:{at.line}"
        elif change := _change(base.flows[flow], head.flows[flow]):
            yield flow, f"{subject}: {change}"


def _change(before: set[str], after: set[str]) -> str | None:
    before = _masked_like(before, after)
    if before == after or _only_reworded(before, after):
        return None
    old, new = "; ".join(sorted(before - after)), "; ".join(sorted(after - before))
    return f"{old or 'nothing'} becomes {new or 'nothing'}"


def _only_reworded(before: set[str], after: set[str]) -> bool:
    """A table's alias may have a new name. Aliases that change places are another expression."""
    old, new = ({" ".join(tokens(expression)) for expression in side} for side in (before, after))
    old_aliases, new_aliases = ({alias for text in side for alias in _ALIAS.findall(text)} for side in (old, new))
    gone, come = old_aliases - new_aliases, new_aliases - old_aliases
    if len(gone) == len(come) == 1:
        old = {_ALIAS.sub(lambda alias: min(come) if alias[0] in gone else alias[0], text) for text in old}
    return old == new


def _masked_like(expressions: set[str], others: set[str]) -> set[str]:
    """Where the head withholds more, as when it declares a column personal, the base must not give the values away."""
    text, other_text = " ".join(expressions), " ".join(others)
    if other_text.count(MASK) <= text.count(MASK):
        return expressions
    shown = set(_LITERAL.findall(other_text))

    def withheld(found: re.Match[str]) -> str:
        quote = "" if found[0][0].isdigit() else found[0][0]
        is_name = quote == '"' and f'"{MASK}"' not in shown
        return found[0] if is_name or found[0] in shown else quote + MASK + quote

    return {_LITERAL.sub(withheld, expression) for expression in expressions}
