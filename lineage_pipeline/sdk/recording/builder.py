"""Gathers a file's facts for a reader: it masks and quotes the cited lines, and reads embedded SQL."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import msgspec
from msgspec import Raw, json
from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import CICS, GENERIC
from lineage_pipeline.compiler.identity.holes import holes_in
from lineage_pipeline.compiler.identity.spelling import checksum
from lineage_pipeline.compiler.identity.usual_values import places_printed_by
from lineage_pipeline.compiler.sql.dialects import Dialect, dialect_named
from lineage_pipeline.compiler.sql.embedded import EmbeddedSql
from lineage_pipeline.compiler.sql.extraction import unit_of
from lineage_pipeline.compiler.sql.literals.other_languages import expression_without_data
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import Declaration, FileFacts, Note, ScriptRun, Unit
from lineage_pipeline.core.plan.snippets import Snippets
from lineage_pipeline.core.plan.steps import Body, OnConnection, Scoping, Step, Within
from lineage_pipeline.core.plan.survey import survey
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.excerpts import masked_line, shortened
from lineage_pipeline.core.redaction.languages import Outline, outline_for, plain
from lineage_pipeline.core.redaction.vocabulary import word_parts
from lineage_pipeline.sdk.pipeline_views import is_read_only_below
from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.tree import Tree

# An encoded `Fill` step or `PassedName` up to its value, and the value.
_MAY_BE_UNUSED = re.compile(rb'(\["Fill",\d+,"[^"]*"|\["PassedName",\d+),"[^"]*"')


class UnitHeader(NamedTuple):
    """What the graph shows of a job. It is named `path#symbol`, or by its path alone, and starts on `line`.

    `labels` are further names by which other jobs find it.
    """

    kind: str
    symbol: str = ""
    line: int = 1
    description: str | None = None
    sql: str | None = None
    annotations: Annotations = NO_ANNOTATIONS
    labels: tuple[str, ...] = ()


class FactsBuilder:
    """Builds the `FileFacts` of one file.

    Wherever a method takes `file`, it is the path of another file, or empty for the one being read.

    `language` is that of the files whose suffix does not tell theirs. A reader may set it before it adds a unit.
    `runs` are the scripts that the file executes.
    """

    def __init__(self, text: str, options: ReadOptions, tree: Tree | None = None) -> None:
        self.holes = Holes()
        self._options = options
        self._tree = tree
        self.language: Outline | Dialect = plain
        self._text = text
        self._path = tree.path if tree else ""
        self._files: dict[str, Quoted] = {}
        self._vocabulary: set[str] = set()
        self._sql: dict[tuple[str | None, str], EmbeddedSql] = {}
        self._units: list[Unit] = []
        self._notes: set[Note] = set()
        self._absorbed: set[str] = set()
        self._definition_files: set[str] = set()
        self._usual_values: set[tuple[str, str, str]] = set()
        self.settings_used: set[str] = set()
        self.runs: dict[ScriptRun, None] = {}

    def sql(self, dialect: str | None = None, file: str = "", *, filled: bool = False) -> EmbeddedSql:
        """With no `dialect`, that of the settings or of the file's neighbours."""
        if (dialect, file) not in self._sql:
            detected = (filled or dialect is None) and self._options.dialect_detected
            secrets = self._quoted(file).secrets
            self._sql[dialect, file] = EmbeddedSql(
                dialect or self._options.dialect, detected, self.holes, secrets, filled=filled, path=file or self._path
            )
            self._sql[dialect, file].state.words = self._vocabulary
            if self._tree and not file:
                stays_in_file = partial(is_read_only_below, text=self._text, tree=self._tree)
                self._sql[dialect, file].state.stays_in_file = stays_in_file
        return self._sql[dialect, file]

    def on(
        self,
        line: int,
        steps: Iterable[Step],
        dialect: str | None,
        server: str = "",
        database: str = "",
        schema: str = "",
        label: str = "",
    ) -> OnConnection:
        """The steps, as run over a connection."""
        if dialect == CICS:
            return OnConnection(line, tuple(steps), dialect, Scoping(), server)
        known = dialect_named(dialect or self._options.dialect)
        label = label and "+".join(holes_in(shown := self.shown(label)) or [shown])
        return OnConnection(line, tuple(steps), known.name, known.scoping, server, database, schema, label)

    def note(self, code: GapCode, line: int, reason: str, file: str = "") -> None:
        self._notes.add(Note(line, code, self.shown(reason), file))

    def note_names(self, line: int, reason: str, names: Iterable[str]) -> None:
        """Code that is not scanned is given these strings. It is a gap if two of them name tables of the graph."""
        checksums = tuple(sorted({checksum(mask(str(name))) for name in names}))
        self._notes.add(Note(line, GapCode.LIBRARY_NOT_SCANNED, self.shown(reason), names=checksums))

    def forget_notes(self) -> None:
        self._notes.clear()

    def forget_routines(self) -> None:
        """The routines that embedded SQL has defined so far become no jobs."""
        for sql in self._sql.values():
            sql.state.routines.clear()

    def snippets(self, lines: Iterable[int], file: str = "", steps: Sequence[Step] = ()) -> Snippets:
        return self._quoted(file).quoter(self._vocabulary).snippets(lines, tuple(steps))

    def quote(self, file: str, quoted: Quoted) -> None:
        self._files[file] = quoted

    def show_as_name(self, name: str) -> None:
        """Lets quoted lines show its words."""
        self._vocabulary.update(word_parts(name))

    def hide_words(self, words: Iterable[str]) -> None:
        """Quoted lines no longer show them."""
        self._vocabulary.difference_update(words)

    def absorb(self, job: str) -> None:
        """The unit `path` or `path#symbol` is a template that this file fills, so it yields nothing by itself."""
        self._absorbed.add(job)

    def continue_from(self, caller: "FactsBuilder") -> None:
        """For a script that the caller's file runs. Its values may hold the caller's holes, and its secrets."""
        self.holes = caller.holes
        self._files[caller._path] = caller._quoted("")

    def adopt(self, script: "FactsBuilder") -> None:
        """This file has taken over the steps of a script, and so needs what quotes them and what they stand for."""
        self._vocabulary |= script._vocabulary
        self._definition_files |= script._definition_files
        self.settings_used |= script.settings_used
        self._absorbed |= {job for job in script._absorbed if job.partition("#")[0] != self._path}
        for file, quoted in {**script._files, script._path: script._quoted("")}.items():
            if file not in ("", self._path):
                self._files.setdefault(file, quoted)
        self.runs.update((replace(run, through=run.through or script._path), None) for run in script.runs)

    def note_rendering(self, file: str, template: str, variables: Mapping[str, object]) -> None:
        """The schemas that code gives its SQL templates are a sign for those templates that it is not seen to run."""
        named = places_printed_by(template, variables)
        self._usual_values.update((key, value, file) for key, value in named if not self.holes.occurs_in(value))

    def cite_names_in(self, file: str) -> None:
        """A read or a write of a name that this file spells cites it, and not the code that loops over such files."""
        self._definition_files.add(file)

    def shown(self, text: str) -> str:
        """An expression or a reason as it may be stored: masked, on one line, and of a length to read."""
        secrets = (secret for quoted in (self._quoted(""), *self._files.values()) for secret in quoted.secrets)
        return shortened(masked_line(self.holes.restore(text), secrets))

    def expression(self, code: str, target: str = "", columns: Iterable[str] = (), *, is_row: bool = False) -> str:
        """The code that fills the column `target` from the `columns`, as it may be stored."""
        is_python = self._path.lower().endswith((".py", ".pyw", ".ipynb"))
        return code and self.shown(expression_without_data(code, target, columns, is_row=is_row, is_python=is_python))

    def body(self, steps: Iterable[Step], dialect: str | None = None, basis: Basis = LITERAL) -> Body:
        """The steps as they run in a dialect, by default that of the settings."""
        known = dialect_named(dialect or self._options.dialect or GENERIC)
        return Body(known.name, tuple(steps), scoping=known.scoping, basis=basis)

    def unit(self, header: UnitHeader, body: Body) -> None:
        """Adds a job, and quotes the lines that it cites.

        Snippets that the body already has stand in for the files' own lines, where those would say little.
        """
        found = survey(body.steps)
        found.lines[""].add(header.line)
        if spelled := [span for span in found.spelled if span.file in self._definition_files]:
            for span in spelled:
                found.lines[span.file].add(span.line)
            entered = (Within(0, file, ()) for file in sorted({span.file for span in spelled}))  # So it can be cited.
            body = replace(body, steps=(*entered, *body.steps))
        self._learn_words(body.steps, header.symbol, header.annotations)
        quoted = {file: self.snippets(lines, file, body.steps) for file, lines in sorted(found.lines.items())}
        quoted |= body.other_snippets
        own = quoted.pop("")
        own.update((at, self.shown(str(text))) for at, text in body.snippets.items() if at in own)
        self._units.append(
            Unit(
                header.kind,
                replace(body, snippets=own, other_snippets=quoted).encode(),
                mask(header.symbol),
                header.line,
                sql=header.sql and mask(self.holes.restore(header.sql)),
                description=header.description and mask(header.description),
                provides=tuple(found.provides),
                needs=tuple(found.needs),
                includes=tuple(found.includes),
                annotations=header.annotations,
                labels=header.labels,
            )
        )

    def facts(self) -> FileFacts:
        units, notes = list(self._units), set(self._notes)
        for (_, file), sql in self._sql.items():
            notes.update(replace(note, file=file) for note in sql.notes)
            for symbol, draft in () if file else sql.state.routines.items():
                basis = sql.routine_bases.get(symbol, LITERAL)
                units.append(unit_of(draft, sql.state, basis, self._quoted("").quoter(self._vocabulary)))
        masked = len(self._quoted("").secrets) if units else 0
        usual_values = (Declaration(key, Raw(json.encode(value))) for key, value, _ in sorted(self._usual_values))
        return FileFacts(
            tuple(units),
            tuple(sorted(notes)),
            masked,
            tuple(sorted(self._absorbed)),
            declarations=tuple(usual_values),
            runs=tuple(self.runs),
            settings_used=tuple(sorted(self.settings_used)),
        )

    def _quoted(self, file: str) -> Quoted:
        if file not in self._files:
            text = (self._tree and self._tree.text(file)) or "" if file else self._text
            self._files[file] = Quoted(text, language=self._language_of(file or self._path))
        return self._files[file]

    def _language_of(self, path: str) -> Outline | Dialect:
        if path.lower().endswith(".sql") and self.language is plain:
            return dialect_named(self._options.dialect)
        return outline_for(path) or self.language

    def _learn_words(self, *stored: object) -> None:
        """What is stored anyway, as a name or in an expression, may be shown in a quoted line too.

        Not so the value of a client's variable or a call's argument, which may turn out to name nothing.
        """
        encoded = msgspec.json.encode(stored, enc_hook=str).replace(b"\\\\", b" ").replace(b'\\"', b" ")
        encoded = _MAY_BE_UNUSED.sub(rb"\1", encoded)
        strings = set(encoded.split(b'"')[1::2])  # Its numbers are lines and positions.
        self._vocabulary.update(word_parts(b" ".join(strings).decode()))
