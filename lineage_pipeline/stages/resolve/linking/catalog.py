"""Holds the tables and routines that the linked units have declared, and answers other units' lookups."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from operator import attrgetter

import msgspec
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.fuller import combined
from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.routines import routine_meant
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.identity.written import Project
from lineage_pipeline.compiler.resolver.environment import (
    Altered,
    Attached,
    Authority,
    Created,
    Declared,
    Dropped,
    Export,
    FoundTable,
    Included,
    Overloads,
    Routine,
)
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap, GapCode
from lineage_pipeline.core.model.nodes import Kinship
from lineage_pipeline.sdk.late_units import Found, unread_key
from lineage_pipeline.stages.resolve.linking.folding import TableChange, fold
from lineage_pipeline.stages.resolve.linking.identities import Identities, in_project, last_part
from lineage_pipeline.stages.resolve.linking.index import Entry, Index, IndexedFile, linked_files
from lineage_pipeline.stages.resolve.linking.projects import Projects
from lineage_pipeline.stages.resolve.linking.task import (
    Exports,
    FindDeclared,
    FindInclusions,
    FindRoutines,
    FindScript,
    FindTable,
    Identify,
    ListTables,
    Question,
)

LENT = Basis(
    Confidence.INFERRED, "the columns are those of the one table of this name that is declared without a place"
)

_MAY_HIDE_DECLARATIONS = PARTIAL_CODES | {GapCode.FILE_UNREADABLE}

NO_EXPORTS = Exports()
# The subject of a listing, which any unit can add a table to.
EVERY_TABLE = "every table"
# Before a last part, the subject of the identity service's answers. Nothing is exported under it.
NAMES_ENDING_IN = "names ending in "

History = list[tuple[Entry, TableChange]]
Histories = Sequence[tuple[TableKey, History]]

_decode_question = msgspec.json.Decoder(Question).decode


class Catalog:
    """Everything in it is filed under a *subject*: the last part of a name, which every way to match a name keeps."""

    def __init__(self, index: Index, identities: Identities) -> None:
        self.identities = identities
        self._index = index
        self._projects = {source.source.name: Projects(source) for source in index.sources}
        self._published: dict[Entry, Exports] = {}
        self._exporters: dict[str, list[Entry]] = {}
        self._answers: dict[str, dict[tuple[str, Entry | None], bytes]] = defaultdict(dict)
        # By a routine's name in lower case. They are large where routines call each other freely.
        self._routine_answers: dict[str, dict[tuple[str, Project], bytes]] = defaultdict(dict)
        self._awaited = Counter[str]()
        self._questions: dict[str, tuple[Question, frozenset[str]]] = {}

    def publish(self, entry: Entry, exports: Exports) -> None:
        if exports == (before := self._published.get(entry, NO_EXPORTS)):
            return
        self._published[entry] = exports
        self._answers.pop(EVERY_TABLE, None)
        for name in before.names:
            self._exporters[name].remove(entry)
        for name in exports.names:
            self._exporters.setdefault(name, []).append(entry)
        for name in (*before.names, *exports.names):
            self._answers.pop(name, None)
            self._routine_answers.pop(name.lower(), None)

    def await_routine(self, name: str, more: int) -> None:
        """Counts the routines of this name, in lower case, that are about to be linked."""
        self._awaited[name] += more
        self._routine_answers.pop(name, None)

    def project_of(self, source: str, path: str) -> Project:
        return self._projects[source].of(path)

    def names_of(self, entry: Entry, told: Sequence[str]) -> tuple[str, ...]:
        """The names that a unit writes, as the identity service keeps them."""
        return in_project(told, self.project_of(entry.source, entry.file.path)) if told else ()

    def forget_answers(self) -> None:
        """Frees their memory. They are worked out again if asked for."""
        self._answers.clear()
        self._routine_answers.clear()
        self._questions.clear()
        self.identities.forget_answers()

    def exporters(self, subject: str) -> Sequence[Entry]:
        return list(self._published) if subject == EVERY_TABLE else self._exporters.get(subject, ())

    def subjects(self, question: str) -> frozenset[str]:
        """The answer can change only if something that is filed under one of these does."""
        return self._decoded(question)[1]

    def answer(self, asker: Entry, encoded: str) -> bytes:
        question, names = self._decoded(encoded)
        if isinstance(question, Identify):
            return self.identities.answer(question.key, self.project_of(asker.source, asker.file.path))
        if isinstance(question, FindScript):
            found = self._index.included(asker.source, question.path, question.included_from)
            return msgspec.json.encode(found and found.script)
        if isinstance(question, FindRoutines) and names:
            # Kept under each of its names, so that a change to any of them voids it.
            memos = [self._routine_answers[name.lower()] for name in names]
            asked = (encoded, self.project_of(asker.source, asker.file.path))
            if not all(asked in memo for memo in memos):
                answer = msgspec.json.encode(self._answer(asker, question))
                for memo in memos:
                    memo[asked] = answer
            return memos[0][asked]
        if len(names) > 1:  # Its answer is not that of one subject alone.
            return msgspec.json.encode(self._answer(asker, question))
        (name,) = names
        viewpoint = asker if asker.series or asker in self.exporters(name) else None
        answers = self._answers[name]
        if (encoded, viewpoint) not in answers:
            answers[encoded, viewpoint] = msgspec.json.encode(self._answer(asker, question))
        return answers[encoded, viewpoint]

    def histories(self, subjects: Iterable[str]) -> Iterator[tuple[TableKey, History]]:
        for name in sorted(subjects):
            yield from self._histories(name).items()

    def _decoded(self, encoded: str) -> tuple[Question, frozenset[str]]:
        if encoded not in self._questions:
            question = _decode_question(encoded)
            if isinstance(question, FindScript):
                names = frozenset([_script_subject(question.path)])
            elif isinstance(question, Identify):
                names = frozenset([name_subject(last_part(question.key))])
            elif isinstance(question, FindRoutines):
                names = frozenset(name for key in question.candidates for name in _in_any_case(key.name))
            elif isinstance(question, ListTables):
                names = frozenset([EVERY_TABLE])
            else:
                names = frozenset(key.name for key in _keys_in(question))
            self._questions[encoded] = question, names
        return self._questions[encoded]

    @cached_property
    def _declared(self) -> dict[str, list[Found]]:
        """What files declare before any unit is linked."""
        declared = defaultdict(list)
        for source in self._index.sources:
            for gap in source.gaps:
                for unread in _hidden_by(gap):
                    declared[unread.key.name].append(Found(gap.source, gap.file, unread.value))
            for file in linked_files(source):
                for declaration in file.facts.declarations:
                    declared[declaration.key].append(Found(source.source.name, file.path, declaration.value))
        return declared

    def _answer(self, asker: Entry, question: Question) -> object:
        if isinstance(question, ListTables):
            return self._tables_like(question, asker)
        keys = _keys_in(question)
        if isinstance(question, FindTable):
            return self._table(keys, asker)
        if isinstance(question, FindRoutines):
            return self._routines(keys, self.project_of(asker.source, asker.file.path))
        if isinstance(question, FindDeclared):
            said = self._said_of(question.key)
            later = (
                Found(entry.source, entry.file.path, export.value)
                for entry, export in said
                if isinstance(export, Declared)
            )
            return [*self._declared.get(question.key, ()), *later]
        kind = Included if isinstance(question, FindInclusions) else Attached
        return list(
            dict.fromkeys(
                export
                for _, export in self._said_of(keys[0].name)
                if isinstance(export, kind) and export.key == keys[0]
            )
        )

    def _said_of(self, name: str) -> Iterator[tuple[Entry, Export]]:
        entries = sorted(self.exporters(name), key=attrgetter("rank"))
        return ((entry, export) for entry in entries for export in self._published[entry].by_name[name])

    def _histories(self, name: str) -> dict[TableKey, History]:
        histories: dict[TableKey, History] = defaultdict(list)
        for entry, export in self._said_of(name):
            if isinstance(export, Created | Altered | Dropped):
                histories[export.key].append((entry, export))
        return histories

    def _table(self, candidates: Sequence[TableKey], asker: Entry) -> FoundTable | None:
        histories = {
            key: history for name in {key.name for key in candidates} for key, history in self._histories(name).items()
        }
        declared = [
            key for key, history in histories.items() if any(isinstance(change, Created) for _, change in history)
        ]
        key = next((candidate for candidate in candidates if candidate in declared), candidates[0])
        own = _as_seen_by(asker, histories.get(key, []))
        if key in declared and not _is_only_described(histories[key]):
            return FoundTable(key, fold(own).definition)
        # A model may well be named after its source, so only DDL lends to a table that is described.
        others = (other for other in declared if key not in declared or _has_ddl(histories[other]))
        lenders = [other for other in others if _may_lend(other, key, histories[other])]
        if len(lenders) == 1:
            return FoundTable(key, fold([*_as_seen_by(asker, histories[lenders[0]]), *own]).definition, LITERAL, LENT)
        return FoundTable(key, fold(own).definition) if own else None

    def _tables_like(self, wanted: ListTables, asker: Entry) -> list[TableKey]:
        """Those that other units declare, on the asker's server or on none."""
        schema, name = (re.compile(pattern, re.IGNORECASE) for pattern in (wanted.schema, wanted.name))
        scheme, _, server = wanted.namespace.partition("://")

        def is_reachable(key: TableKey) -> bool:
            own_scheme, _, own_server = key.namespace.partition("://")
            return own_scheme in (scheme, "sql") and (own_server == server or "default" in (own_server, server))

        return sorted(
            key
            for key, history in self.histories(filter(name.fullmatch, self._exporters))
            if schema.fullmatch(key.schema) and is_reachable(key) and not has_hole(key.schema + key.name)
            if any(isinstance(change, Created) and entry is not asker for entry, change in history)
            if not isinstance(history[-1][1], Dropped)
        )

    def _routines(self, candidates: Sequence[TableKey], project: Project) -> Overloads:
        names = dict.fromkeys(name for key in candidates for name in _in_any_case(key.name))
        said = (pair for name in names if name in self._exporters for pair in self._said_of(name))
        routines = [(entry, export) for entry, export in said if isinstance(export, Routine)]
        defined = [(self.project_of(entry.source, entry.file.path), routine.key) for entry, routine in routines]
        meant = routine_meant(candidates, project, defined)
        found = tuple(routine for (_, routine), place in zip(routines, defined, strict=True) if place in meant)
        return Overloads(found, any(self._awaited[name.lower()] for name in names))


def subjects_declared_by(file: IndexedFile) -> tuple[str, ...]:
    """The subjects whose answers rest on the file itself, and not on what its units export."""
    declarations = file.extracted.facts.declarations if file.extracted else ()
    unread = (declared.key.name for gap in file.gaps for declared in _hidden_by(gap))
    return _script_subject(file.id.name), *dict.fromkeys(declaration.key for declaration in declarations), *unread


def name_subject(part: str) -> str:
    return NAMES_ENDING_IN + part


def _script_subject(path: str) -> str:
    return f"script {path.rpartition('/')[2].lower().replace('.sql', '')}"


def _hidden_by(gap: Gap) -> tuple[Declared, ...]:
    return unread_declarations(gap.file, gap.code) if gap.code in _MAY_HIDE_DECLARATIONS else ()


def unread_declarations(path: str, code: GapCode) -> tuple[Declared, ...]:
    """They let a waiting unit tell what does not exist from what was not read."""
    value = msgspec.Raw(msgspec.json.encode(code))
    parts = posixpath.splitext(posixpath.basename(path))
    return tuple(Declared(TableKey("", "", "", unread_key(part)), value) for part in parts)


def _keys_in(question: Question) -> tuple[TableKey, ...]:
    if isinstance(question, FindTable | FindRoutines):
        return question.candidates
    if isinstance(question, FindDeclared):
        return (TableKey("", "", "", question.key),)
    assert not isinstance(question, Identify | FindScript | ListTables)
    return (question.file if isinstance(question, FindInclusions) else question.routine,)


def _in_any_case(name: str) -> tuple[str, ...]:
    """Code whose dialect is not known may call a routine of an engine that stores names in upper case."""
    return name, name.lower(), name.upper()


def _is_only_described(history: History) -> bool:
    """By documents that need not list all its columns."""
    creations = (change for _, change in history if isinstance(change, Created))
    return all(made.authority is Authority.DOCUMENT and not made.definition.schema.complete for made in creations)


def _has_ddl(history: History) -> bool:
    return any(isinstance(change, Created) and change.authority is Authority.DDL for _, change in history)


def _may_lend(declared: TableKey, wanted: TableKey, history: History) -> bool:
    """DDL is often run in a schema or a database that is chosen outside it."""
    placed = replace(declared, schema=wanted.schema)
    if declared.database or declared.is_file or combined(placed, wanted) != wanted:
        return False
    if has_hole(wanted.namespace) and declared.schema == wanted.schema:
        return False  # They would be one table, had code not shown that they lie on two servers.
    if any(parent.kinship is Kinship.FOREIGN for parent in fold(history).definition.parents):
        return False  # Its namesake is most likely the remote table, which may have other columns.
    return declared.schema == wanted.schema or any(
        isinstance(change, Created) and change.unplaced for _, change in history
    )


def _as_seen_by(asker: Entry, history: History) -> History:
    """A migration sees the table as the earlier ones left it. Any other unit follows its own changes itself."""
    earlier = [(entry, change) for entry, change in history if entry.series == asker.series and entry.rank < asker.rank]
    if asker.series and not asker.unit.symbol and any(isinstance(change, Created) for _, change in earlier):
        return earlier
    return [(entry, change) for entry, change in history if entry is not asker or isinstance(change, Created)]
