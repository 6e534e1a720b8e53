"""A committed file of the gaps that are known and accepted. It holds no line numbers, so edits do not outdate it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap
from lineage_pipeline.graph.store.lookup import Store

_LINE_NUMBER = re.compile(r"(?<=\bline )\d+|(?<=\bcharacter )\d+|(?<=\w:)\d+(?=,)")


class _Entry(msgspec.Struct, frozen=True, order=True, omit_defaults=True, forbid_unknown_fields=True):
    """A scan of one folder leaves `source` out, since a checkout may have any name."""

    file: str
    code: str
    reason: str
    source: str = ""
    count: int = 1


class _File(msgspec.Struct, forbid_unknown_fields=True):
    accepted: list[_Entry]


def accepted_gaps(store: Store, baseline: Path) -> set[Gap]:
    """Where a file has more gaps of one kind than were accepted, the later ones are new."""
    room = Counter[_Entry]()
    for entry in _read(baseline):
        room[msgspec.structs.replace(entry, count=1)] += entry.count
    accepted = set()
    for gap in _acceptable(store):
        if found := next((entry for entry in (_entry(gap, gap.source), _entry(gap, "")) if room[entry] > 0), None):
            room[found] -= 1
            accepted.add(gap)
    return accepted


def write_baseline(store: Store, baseline: Path) -> int:
    """Gives the number of gaps in it. Each entry has a line of its own, for the sake of diffs."""
    has_several_sources = len(store.values("SELECT name FROM sources")) > 1
    counts = Counter(_entry(gap, gap.source if has_several_sources else "") for gap in _acceptable(store))
    entries = (msgspec.structs.replace(entry, count=count) for entry, count in sorted(counts.items()))
    lines = b",".join(b"\n  " + msgspec.json.format(msgspec.json.encode(entry), indent=0) for entry in entries)
    try:
        baseline.parent.mkdir(parents=True, exist_ok=True)
        baseline.write_bytes(b'{"accepted": [' + lines + b"\n]}\n")
    except OSError as error:
        raise SettingsError(f"{baseline}: {error.strerror}") from None
    return counts.total()


def _acceptable(store: Store) -> Iterable[Gap]:
    """What cuts a scan short depends on the machine, and could hide anything."""
    return (gap for gap in store.records(Gap, "gaps") if gap.code not in PARTIAL_CODES)


def _entry(gap: Gap, source: str) -> _Entry:
    return _Entry(gap.file, gap.code.value, _LINE_NUMBER.sub("N", gap.reason), source)


def _read(baseline: Path) -> Sequence[_Entry]:
    try:
        return msgspec.json.decode(baseline.read_bytes(), type=_File).accepted
    except OSError as error:
        raise SettingsError(f"{baseline}: {error.strerror}. `lineage gaps --write-baseline` makes one.") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise SettingsError(f"{baseline} is not a baseline of gaps: {error}") from None
