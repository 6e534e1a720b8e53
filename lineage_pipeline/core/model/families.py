"""Datasets that share rows with no job between them: partitions, inheriting, foreign and external tables, folders.

Edges name the table that the code names. A reader of one member of a family also gets edges from the others
whose rows it sees. No edge joins the members themselves, so no path runs from a partition to its sibling.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, auto
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.nodes import Dataset, Kinship, NodeId, Parent

# The reasons of the edges that a family adds to those that the code states.
FROM_PARENT = "the partition or history table that is read holds rows that were written to this one"
FROM_CHILD = "the table that is read shows the rows of this partition or inheriting table"
TO_CHILD = "a change of a table's rows is also made in the tables that inherit from it"
THROUGH_FOREIGN_TABLE = "a foreign table stands for this table"
THROUGH_LOCATION = "an external table stands for this file"
IN_FOLDER = "the folder or the pattern that is read takes what is written here"

_FILLED_BY_PARENT = (Kinship.PARTITION, Kinship.DETACHED, Kinship.HISTORY)
STAND_INS = {Kinship.FOREIGN: THROUGH_FOREIGN_TABLE, Kinship.EXTERNAL: THROUGH_LOCATION}


def shared(stated: Basis, reason: str) -> Basis:
    """The basis of an added edge. It has its reason at any tier, since queries and events tell these edges by it."""
    return replace(stated.weakest(Basis(Confidence.INFERRED, reason)), reason=reason)


class Relative(NamedTuple):
    """A dataset that shares rows with another, with the `reason` why, and the columns that it names differently."""

    node: NodeId
    reason: str = ""
    renames: tuple[tuple[tuple[str, str], ...], ...] = ()

    def column(self, name: str) -> str:
        for renames in self.renames:
            name = dict(renames).get(name, name)
        return name


class _Way(Enum):
    """The direction of a search. One that has gone up to a parent never goes down, or it would reach siblings."""

    ANY = auto()
    UP = auto()
    DOWN = auto()


class _Step(NamedTuple):
    node: NodeId
    way: _Way
    reason: str
    renames: tuple[tuple[str, str], ...] = ()


class Families:
    def __init__(self, parents: Mapping[NodeId, Iterable[Parent]]) -> None:
        self._parents = {node: tuple(listed) for node, listed in parents.items()}
        self._children: defaultdict[tuple[NodeId, Kinship], list[tuple[NodeId, Parent]]] = defaultdict(list)
        for child in sorted(self._parents):
            for parent in self._parents[child]:
                self._children[parent.id, parent.kinship].append((child, parent))
        self.members = self._parents.keys() | {node for node, _ in self._children}

    @classmethod
    def of(cls, datasets: Iterable[Dataset]) -> "Families":
        return cls({dataset.id: dataset.parents for dataset in datasets if dataset.parents})

    def parents(self, node: NodeId, *kinds: Kinship) -> list[Parent]:
        return [parent for parent in self._parents.get(node, ()) if parent.kinship in kinds]

    def sources(self, node: NodeId, *, only: bool = False) -> list[Relative]:
        """Those whose rows a reader of `node` sees. PostgreSQL's `only` leaves out the tables that inherit from it."""

        def steps(at: NodeId, way: _Way) -> Iterator[_Step]:
            yield from self._behind(at)
            if at == node:  # What a file's own readers take besides is not in this folder.
                yield from (_Step(file.id, _Way.ANY, IN_FOLDER) for file in self.parents(at, Kinship.FOLDER))
            if way is not _Way.DOWN:
                yield from self._up(at, *_FILLED_BY_PARENT)
            if way is not _Way.UP:
                yield from self._down(at, Kinship.PARTITION, *(() if only and at == node else (Kinship.INHERITS,)))

        return _search(node, steps)

    def holders(self, node: NodeId) -> list[Relative]:
        """Those in which the rows of `node` can be seen: the reverse of `sources`."""

        def steps(at: NodeId, way: _Way) -> Iterator[_Step]:
            for kinship, reason in STAND_INS.items():
                for child, parent in self._children.get((at, kinship), ()):
                    back = tuple((theirs, ours) for ours, theirs in parent.renames)
                    yield _Step(child, _Way.ANY, reason, back)
            if at == node:
                folders = self._children.get((at, Kinship.FOLDER), ())
                yield from (_Step(folder, _Way.ANY, IN_FOLDER) for folder, _ in folders)
            if way is not _Way.DOWN:
                yield from self._up(at, Kinship.PARTITION, Kinship.INHERITS)
            if way is not _Way.UP:
                yield from self._down(at, *_FILLED_BY_PARENT)

        return _search(node, steps)

    def stores(self, node: NodeId) -> list[Relative]:
        """The tables and files elsewhere that keep the rows written to `node`, or to a foreign partition of it."""
        found = _search(node, lambda at, _: (*self._behind(at), *self._down(at, Kinship.PARTITION)))
        return [relative for relative in found if relative.reason != FROM_CHILD]

    def ancestors(self, node: NodeId, *kinds: Kinship) -> list[NodeId]:
        return [relative.node for relative in _search(node, lambda at, _: self._up(at, *kinds))]

    def descendants(self, node: NodeId, *kinds: Kinship) -> list[NodeId]:
        return [relative.node for relative in _search(node, lambda at, _: self._down(at, *kinds))]

    def whole_table(self, node: NodeId) -> Relative:
        """The top of a partition's tree, or the table behind a foreign table; for any other, itself."""

        def steps(at: NodeId, _: _Way) -> list[_Step]:
            foreign = (step for step in self._behind(at) if step.reason == THROUGH_FOREIGN_TABLE)
            return [*foreign, *self._up(at, Kinship.PARTITION)][:1]

        return [Relative(node), *_search(node, steps)][-1]

    def _behind(self, node: NodeId) -> Iterator[_Step]:
        for parent in self.parents(node, *STAND_INS):
            yield _Step(parent.id, _Way.ANY, STAND_INS[parent.kinship], parent.renames)

    def _up(self, node: NodeId, *kinds: Kinship) -> Iterator[_Step]:
        return (_Step(parent.id, _Way.UP, FROM_PARENT) for parent in self.parents(node, *kinds))

    def _down(self, node: NodeId, *kinds: Kinship) -> Iterator[_Step]:
        children = (child for kinship in kinds for child, _ in self._children.get((node, kinship), ()))
        return (_Step(child, _Way.DOWN, FROM_CHILD) for child in children)


def _search(start: NodeId, steps: Callable[[NodeId, _Way], Iterable[_Step]]) -> list[Relative]:
    """Nearest first, and each once, since faulty DDL can make a table its own ancestor."""
    found, seen = [(Relative(start), _Way.ANY)], {start}
    for relative, way in found:
        for step in steps(relative.node, way):
            if step.node not in seen:
                seen.add(step.node)
                renames = (*relative.renames, step.renames) if step.renames else relative.renames
                found.append((Relative(step.node, step.reason, renames), step.way))
    return [relative for relative, _ in found[1:]]
