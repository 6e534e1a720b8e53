"""Renders a trace as Markdown. Quoted text is escaped, and the rest is ASCII."""

import re

from lineage_pipeline.graph.trace.chain import Citation, Trace


def as_markdown(trace: Trace) -> str:
    lines = [f"# Lineage trace of {_code(trace.start)}", ""]
    if trace.blocker:
        return "\n".join([*lines, f"Blocker: {_code(trace.blocker)}", ""])
    for hop in trace.hops:
        lines += [f"## {hop.hop}: {hop.state}", ""]
        lines += [f"Note: {_code(hop.note)}", ""] if hop.note else []
        lines += [*(line for match in hop.matches for line in _match(match)), ""] if hop.matches else []
    if reference := trace.reference:
        lines += [
            f"## Reference: {reference.outcome}",
            "",
            *(f"- {_code(line)}" for line in (reference.path, *reference.notes)),
            "",
        ]
    reached = [f"- {_code(line)}" for line in trace.downstream] or ["Nothing is proven to lie downstream."]
    return "\n".join([*lines, "## Downstream set", "", *reached, ""])


def _match(match: Citation) -> list[str]:
    return [
        f"- {_code(match.anchor)} ({match.state}): {_code(match.note)}",
        f"  - at {_code(f'{match.path}:{match.line}')}",
        f"  - {_code(match.quote)}",
    ]


def _code(text: str) -> str:
    """In a span that nothing in the text can close."""
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"
