"""Finds the expressions that differ between two scans, and quotes them without what the later one withholds."""

import re
from collections.abc import Iterator

from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.graph.changes.snapshots import ColumnFlow, ScanSnapshot, tokens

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
    if before == after or {*map(tokens, before)} == {*map(tokens, after)}:
        return None
    old, new = "; ".join(sorted(before - after)), "; ".join(sorted(after - before))
    return f"{old or 'nothing'} becomes {new or 'nothing'}"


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
