"""What a unit's steps mention, so that a reader need not keep count as it builds them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import astuple

from lineage_pipeline.core.plan.query import Location, Name, Node, Write
from lineage_pipeline.core.plan.steps import Define, Include, Step, Within


@dataclass
class Survey:
    """`lines` are by file, and the unit's own file is the empty string."""

    lines: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    needs: dict[tuple[str, ...], None] = field(default_factory=dict)
    provides: dict[tuple[str, ...], None] = field(default_factory=dict)
    includes: dict[str, None] = field(default_factory=dict)


def survey(steps: Sequence[Step]) -> Survey:
    found, seen = Survey(), set[tuple[str, int]]()
    pending: list[tuple[str, object]] = [("", tuple(steps))]
    while pending:
        file, node = pending.pop()
        if isinstance(node, tuple):
            pending += [(file, child) for child in node if isinstance(child, tuple | Node)]
        elif isinstance(node, Node) and (file, id(node)) not in seen:
            seen.add((file, id(node)))
            if line := getattr(node, "line", 0):
                found.lines[file].add(line)
            _note_names(node, found)
            pending.append((node.path if isinstance(node, Within) else file, astuple(node)))
    return found


def _note_names(node: Node, found: Survey) -> None:
    if isinstance(node, Name | Location):
        found.needs[_parts(node)] = None
    elif isinstance(node, Define) and node.name and not node.temporary:
        found.provides[_parts(node.name)] = None
    elif isinstance(node, Write) and isinstance(node.target, Location):
        found.provides[_parts(node.target)] = None
    elif isinstance(node, Include):
        found.includes[node.path] = None


def _parts(name: Name | Location) -> tuple[str, ...]:
    return name.parts if isinstance(name, Name) else (name.path,)
