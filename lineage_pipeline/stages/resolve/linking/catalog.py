"""What the units linked so far have told of tables and routines, and the answers to other units' questions."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import msgspec

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.resolver.environment import (
    Altered,
    Attached,
    Created,
    Declared,
    Dropped,
    Export,
    Included,
    Routine,
    Table,
)
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, GapCode
from lineage_pipeline.core.model.nodes import Kinship
from lineage_pipeline.sdk.late_units import Found, unread_key
from lineage_pipeline.stages.resolve.linking.folding import TableChange, fold
from lineage_pipeline.stages.resolve.linking.index import Entry, Index, linked_files
from lineage_pipeline.stages.resolve.linking.task import (
    FindDeclared,
    FindInclusions,
    FindRoutines,
    FindScript,
    FindTable,
    Question,
)

DATABASE_FILLED = Basis(Confidence.INFERRED, "the database is that of the one declared table with this schema and name")
LENT = Basis(
    Confidence.INFERRED, "the columns are those of the one table of this name that is declared without a place"
)

_MAY_HIDE_DECLARATIONS = PARTIAL_CODES | {GapCode.FILE_UNREADABLE}

History = list[tuple[Entry, TableChange]]

_decode_question = msgspec.json.Decoder(Question).decode


class Catalog:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._published: dict[Entry, Sequence[Export]] = {}
        # Both by the last part of a name, which every way to match a name leaves alone.
        self._exports: dict[str, dict[Entry, list[Export]]] = defaultdict(dict)
        self._answers: dict[str, dict[tuple[bytes, Entry | None], bytes]] = defaultdict(dict)
        self._questions: dict[bytes, Question] = {}
        self._declared: dict[str, list[Found]] = defaultdict(list)
        for source in index.sources:
            for gap in (gap for gap in source.gaps if gap.code in _MAY_HIDE_DECLARATIONS):
                for unread in unread_declarations(gap.file, gap.code):
                    self._declared[unread.key.name].append(Found(gap.source, gap.file, unread.value))
            for file in linked_files(source):
                for declaration in file.facts.declarations:
                    self._declared[declaration.key].append(Found(source.source.name, file.path, declaration.value))

    def publish(self, entry: Entry, exports: Sequence[Export]) -> None:
        if exports == (before := self._published.get(entry, ())):
            return
        self._published[entry] = exports
        for export in (*before, *exports):
            self._exports[export.key.name].pop(entry, None)
            self._answers.pop(export.key.name, None)
        for export in exports:
            self._exports[export.key.name].setdefault(entry, []).append(export)

    def answer(self, asker: Entry, encoded: bytes) -> bytes:
        question = self._questions.get(encoded) or self._questions.setdefault(encoded, _decode_question(encoded))
        if isinstance(question, FindScript):
            found = self._index.included(asker.source, question.path, question.included_from)
            return msgspec.json.encode(found and found.script)
        names = {key.name for key in _subjects(question)}
        if len(names) > 1:  # an alias renamed one of the candidates
            return msgspec.json.encode(self._answer(asker, question))
        (name,) = names
        viewpoint = asker if asker.series or asker in self._exports.get(name, ()) else None
        answers = self._answers[name]
        if (encoded, viewpoint) not in answers:
            answers[encoded, viewpoint] = msgspec.json.encode(self._answer(asker, question))
        return answers[encoded, viewpoint]

    def histories(self) -> Iterator[tuple[TableKey, History]]:
        for name in self._exports:
            yield from self._histories(name).items()

    def _answer(self, asker: Entry, question: Question) -> object:
        keys = _subjects(question)
        if isinstance(question, FindTable):
            return self._table(keys, asker)
        if isinstance(question, FindRoutines):
            return self._routines(keys)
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
        by_entry = self._exports.get(name, {})
        return (
            (entry, export) for entry in sorted(by_entry, key=lambda entry: entry.rank) for export in by_entry[entry]
        )

    def _histories(self, name: str) -> dict[TableKey, History]:
        histories: dict[TableKey, History] = defaultdict(list)
        for entry, export in self._said_of(name):
            if isinstance(export, Created | Altered | Dropped):
                histories[export.key].append((entry, export))
        return histories

    def _table(self, candidates: Sequence[TableKey], asker: Entry) -> Table | None:
        histories = {
            key: history for name in {key.name for key in candidates} for key, history in self._histories(name).items()
        }
        declared = [
            key for key, history in histories.items() if any(isinstance(change, Created) for _, change in history)
        ]
        for candidate in candidates:
            if key := _matching(candidate, declared):
                definition = fold(_as_seen_by(asker, histories[key])).definition
                return Table(key, definition, LITERAL if key == candidate else DATABASE_FILLED)
        key = candidates[0]
        own = _as_seen_by(asker, histories.get(key, []))
        lenders = [other for other in declared if _may_lend(other, key, histories[other])]
        if len(lenders) == 1:
            return Table(key, fold([*_as_seen_by(asker, histories[lenders[0]]), *own]).definition, LITERAL, LENT)
        return Table(key, fold(own).definition) if own else None

    def _routines(self, candidates: Sequence[TableKey]) -> list[Routine]:
        for candidate in candidates:
            routines = [export for _, export in self._said_of(candidate.name) if isinstance(export, Routine)]
            if key := _matching(candidate, dict.fromkeys(routine.key for routine in routines)):
                return [routine for routine in routines if routine.key == key]
        return []


def unread_declarations(path: str, code: GapCode) -> tuple[Declared, ...]:
    """They let a waiting unit tell what does not exist from what was not read."""
    value = msgspec.Raw(msgspec.json.encode(code))
    parts = posixpath.splitext(posixpath.basename(path))
    return tuple(Declared(TableKey("", "", "", unread_key(part)), value) for part in parts)


def _subjects(question: Question) -> tuple[TableKey, ...]:
    if isinstance(question, FindTable | FindRoutines):
        return question.candidates
    if isinstance(question, FindDeclared):
        return (TableKey("", "", "", question.key),)
    assert not isinstance(question, FindScript)
    return (question.file if isinstance(question, FindInclusions) else question.routine,)


def _matching(wanted: TableKey, declared: Iterable[TableKey]) -> TableKey | None:
    """The very key; or, where it lacks a database, the one that has its schema and name."""
    alike = [
        key
        for key in declared
        if (key.namespace, key.schema, key.name) == (wanted.namespace, wanted.schema, wanted.name)
    ]
    if wanted in alike:
        return wanted
    return alike[0] if len(alike) == 1 and wanted.schema and not wanted.database else None


def _may_lend(declared: TableKey, wanted: TableKey, history: History) -> bool:
    """DDL is often run in a schema or a database that is chosen outside it."""
    if declared.namespace != wanted.namespace or declared.database or declared.is_file:
        return False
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
