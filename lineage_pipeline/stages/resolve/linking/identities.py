"""The identity service: hears the names that every unit writes, and answers which table each one means."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import msgspec

from lineage_pipeline.compiler.identity.engines import sql_engine_of
from lineage_pipeline.compiler.identity.joining import Joining
from lineage_pipeline.compiler.identity.labelled_connections import identity_of
from lineage_pipeline.compiler.identity.namesakes import Namesakes
from lineage_pipeline.compiler.identity.partitions import Folders, family_of
from lineage_pipeline.compiler.identity.patterns import without_labels
from lineage_pipeline.compiler.identity.shards import whole_table
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Identity, Project, WrittenName
from lineage_pipeline.core.model.nodes import NodeId, Spelling

# A name is kept as one string, which is quick to store and to count: its last part, its JSON and its project's.
_SEPARATOR = "\x1f"

_decode_name = msgspec.json.Decoder(WrittenName).decode
_decode_project = msgspec.json.Decoder(Project).decode


def as_told(name: WrittenName) -> str:
    """The form in which a worker sends a name."""
    return f"{last_part(name.key)}{_SEPARATOR}{msgspec.json.encode(name).decode()}"


def in_project(told: Iterable[str], project: Project) -> tuple[str, ...]:
    suffix = _SEPARATOR + msgspec.json.encode(project).decode()
    return tuple([name + suffix for name in told])


def last_part(key: TableKey) -> str:
    return last_part_of_node(key.id)


def last_part_of_node(node: NodeId) -> str:
    """What all names of a dataset have in common: a table's own name, or a path without its partitions."""
    if sql_engine_of(node.namespace) is None:
        return family_of(node.name)
    return without_labels(whole_table(node.namespace, node.name)).rpartition(".")[2].removesuffix('"').lower()


def _last_part_of(name: str) -> str:
    return name.rsplit(_SEPARATOR, 2)[0]


class Identities:
    """`names` are what units told in an earlier scan, each `in_project`.

    It `has_changed_its_mind` once it answers a question otherwise than before, having heard further names.
    """

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.has_changed_its_mind = False
        self._counts = Counter(names)
        self._given: dict[tuple[TableKey, Project], bytes] = {}
        self._come_or_gone: set[str] = set()
        self._joinings: dict[str, Joining] = {}
        self._folders: dict[str, Folders] = {}
        self._answers: defaultdict[str, dict[tuple[TableKey, Project], bytes]] = defaultdict(dict)

    def replace(self, before: Sequence[str], after: Sequence[str]) -> None:
        """A unit now writes other names."""
        if before == after:
            return
        for names, step in (after, 1), (before, -1):
            for name in names:
                count = self._counts[name] = self._counts[name] + step
                if count == (step > 0):
                    self._toggle(name)

    def take_changes(self) -> set[str]:
        """The last parts under which a name has come or gone since the last call."""
        changed, self._come_or_gone = set(map(_last_part_of, self._come_or_gone)), set()
        return changed

    def forget_answers(self) -> None:
        """Frees their memory, once all units are linked."""
        self._answers.clear()
        self._given.clear()

    def answer(self, key: TableKey, project: Project) -> bytes:
        """An `Identity` as JSON, or null if the name means just what it says."""
        answers = self._answers[last_part(key)]
        if (key, project) not in answers:
            identity = self._identity(key, project)
            answer = msgspec.json.encode(identity if identity.rule or identity.rivals else None)
            self.has_changed_its_mind |= self._given.get((key, project), answer) != answer
            answers[key, project] = self._given[key, project] = answer
        return answers[key, project]

    def spellings(self, last_parts: Iterable[str] | None) -> dict[NodeId, tuple[Spelling, ...]]:
        """Of the tables that some code writes otherwise than by their full name. With None, of all."""
        found: defaultdict[NodeId, set[Spelling]] = defaultdict(set)
        for part in tuple(self._by_last_part) if last_parts is None else last_parts:
            for project, name in self._decoded(part):
                identity = identity_of(name, partial(self._identity, project=project))
                rules = (*name.rules, identity.rule) if identity.rule else name.rules
                alone = name.key.id if identity.rule else None
                found[identity.key.id].add(Spelling(name.text or name.key.id.name, rules, alone))
        return {
            node: tuple(sorted(spellings, key=Spelling.order))
            for node, spellings in found.items()
            if any(spelling.rules for spelling in spellings)
        }

    def _toggle(self, name: str) -> None:
        part = _last_part_of(name)
        if self._counts[name]:
            self._by_last_part[part][name] = None
        else:
            self._by_last_part[part].pop(name, None)
        self._come_or_gone ^= {name}
        self._joinings.pop(part, None)
        self._folders.pop(part, None)
        self._answers.pop(part, None)

    def _identity(self, key: TableKey, project: Project) -> Identity:
        part = last_part(key)
        if key.is_file:
            if part not in self._folders:
                self._folders[part] = Folders([name for _, name in self._decoded(part) if name.key.is_file])
            return self._folders[part].identity(key)
        if part not in self._joinings:
            start = f"{part}{_SEPARATOR}[{msgspec.json.encode(key).decode()}"
            if all(name.startswith(start) for name in self._by_last_part.get(part, ())):
                return Identity(key)  # Most tables are written in one way only.
            self._joinings[part] = Joining(Namesakes(self._decoded(part)))
        return self._joinings[part].identity(key, project)

    def _decoded(self, part: str) -> Iterator[tuple[Project, WrittenName]]:
        for told in self._by_last_part.get(part, ()):
            _, name, project = told.rsplit(_SEPARATOR, 2)
            yield _decode_project(project), _decode_name(name)

    @cached_property
    def _by_last_part(self) -> defaultdict[str, dict[str, None]]:
        grouped: defaultdict[str, dict[str, None]] = defaultdict(dict)
        for name, count in self._counts.items():
            if count:
                grouped[_last_part_of(name)][name] = None
        return grouped
