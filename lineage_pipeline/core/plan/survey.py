"""Collects the lines, table names and included files that a unit's steps mention."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import astuple

from lineage_pipeline.core.plan.query import Clause, Location, Name, Node, Ref, Write
from lineage_pipeline.core.plan.steps import Define, Include, Step, Within
from lineage_pipeline.core.text.span import Span

_NAMES = (Name, Location)


@dataclass
class Survey:
    """What the steps mention. `lines` are by file, and the unit's own file is the empty string."""

    lines: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    needs: dict[tuple[str, ...], None] = field(default_factory=dict)
    provides: dict[tuple[str, ...], None] = field(default_factory=dict)
    includes: dict[str, None] = field(default_factory=dict)
    spelled: list[Span] = field(default_factory=list)  # Where the names that are put in from elsewhere are written.


def survey(steps: Sequence[Step]) -> Survey:
    found, files = Survey(), [("", tuple(steps))]
    seen: dict[str, set[int]] = defaultdict(set)
    for file, own_steps in files:  # A `Within` adds to them.
        lines, visited = found.lines[file], seen[file]
        pending: list[object] = [own_steps]
        while pending:
            node = pending.pop()
            if type(node) is tuple:
                pending += node
            elif isinstance(node, Node) and id(node) not in visited:
                visited.add(id(node))
                if line := getattr(node, "line", 0) or (type(node) is Clause and node.span and node.span.line):
                    lines.add(line)
                if isinstance(node, Within):
                    files.append((node.path, node.steps))
                elif type(node) is not Ref:
                    _note_names(node, found, file)
                    pending += astuple(node)
    return found


def _note_names(node: Node, found: Survey, file: str) -> None:
    if isinstance(node, _NAMES):
        found.needs[_parts(node)] = None
        found.spelled += node.span.copied_from if node.span else ()
    elif isinstance(node, Define) and node.name and not node.temporary:
        found.provides[_parts(node.name)] = None
    elif isinstance(node, Write) and isinstance(node.target, Location):
        found.provides[_parts(node.target)] = None
    elif isinstance(node, Include):
        # The way up starts in the file that has the step, which may lie deeper than the unit's own.
        is_from_afar = file and node.path.startswith("../")
        found.includes[posixpath.normpath(f"{file}/../{node.path}") if is_from_afar else node.path] = None


def _parts(name: Name | Location) -> tuple[str, ...]:
    return name.parts if isinstance(name, Name) else (name.path,)
