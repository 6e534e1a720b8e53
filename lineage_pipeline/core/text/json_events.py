"""Reads a file of JSON events in any of the usual layouts."""

import json
from collections.abc import Iterator
from typing import Any


def numbered_events(text: str) -> Iterator[tuple[int, Any]]:
    """Each event with its line: one event, a list, `{"events": [...]}`, or one to a line. None for what is not JSON."""
    if (whole := _parsed(text)) is None:
        yield from ((number, _parsed(line)) for number, line in enumerate(text.split("\n"), 1) if line.strip())
        return
    events = (whole.get("events") if isinstance(whole, dict) else None) or whole
    yield from ((1, event) for event in (events if isinstance(events, list) else [events]))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None
