"""Collects a unit's references: each place where the code names a table or one of its columns."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, repeat

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.holes import hole
from lineage_pipeline.compiler.identity.unknown import UNKNOWN_NAMESPACE
from lineage_pipeline.compiler.resolver.values import JobFile, Row, Value
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.references import Reference, ReferenceRole, is_name_of
from lineage_pipeline.core.plan.query import Location, Name
from lineage_pipeline.core.text.span import Span

# One occurrence has one role, the strongest: `a` in `SET a += 1` is a write.
_STRENGTH = {ReferenceRole.READ: 0, ReferenceRole.WRITE: 1, ReferenceRole.DEFINITION: 2}


class References:
    """Each method takes the `file` whose lines the spans count."""

    def __init__(self) -> None:
        self._found: dict[object, Reference] = {}
        self._given: dict[str, tuple[JobFile, Span, str]] = {}

    def give(self, file: JobFile, placeholder: str, value: str, span: Span | None) -> None:
        """From here on, a table that this placeholder names has a reference where its value is written too."""
        self._given.pop(hole(placeholder.lower()), None)
        if span:
            self._given[hole(placeholder.lower())] = file, span, value.rpartition(".")[2]

    @contextmanager
    def giving_apart(self) -> Iterator[None]:
        """For a routine, whose placeholders are not its caller's."""
        outer, self._given = self._given, {}
        yield
        self._given = outer

    def all(self) -> tuple[Reference, ...]:
        return tuple(sorted(self._found.values()))

    def table(self, file: JobFile, written: Name | Location, table: NodeId, role: ReferenceRole, basis: Basis) -> None:
        """A synonym or an alias stands for the table, but does not spell its name. Nor does a file's path."""
        name = written.parts[-1] if isinstance(written, Name) and is_name_of(table, written.parts[-1]) else ""
        self._add(file, span_of(written), table, "", name, role, basis)
        if self._given and isinstance(written, Name) and (given := self._given.get(written.parts[-1].lower())):
            given_in, span, value = given
            self._add(given_in, span, table, "", value if is_name_of(table, value) else "", role, basis)

    def column(self, file: JobFile, span: Span, table: NodeId, column: str, role: ReferenceRole, basis: Basis) -> None:
        if column:
            self._add(file, span, table, column, column, role, basis)

    def tested(self, file: JobFile, span: Span, table: NodeId, column: str, role: ReferenceRole) -> None:
        """A test needs the column that was noted at this place."""
        key = _key(file, span.spelling if span.copied_from else span, table, column, role)
        if key in self._found:
            self._found[key] = replace(self._found[key], tested=True)

    def use(
        self,
        file: JobFile,
        span: Span,
        value: Value,
        name: str,
        role: ReferenceRole,
        basis: Basis = LITERAL,
        fallbacks: Sequence[str] = (),
    ) -> None:
        """The code calls a value by this name: that of stored columns, or one that an alias gave it.

        `fallbacks` are what else the name could mean there, the nearest first.
        """
        for origin in value.columns:
            if origin.column == name or origin.column.lower() == name.lower():
                weakest = origin.basis if basis is LITERAL else origin.basis.weakest(basis)
                fallback = next((other for other in fallbacks if other != origin.label), "") if fallbacks else ""
                self._add(file, span, origin.table, origin.column, origin.column, role, weakest, fallback)
        if (spelling := value.spelling) and spelling.alias and spelling.name.lower() == name.lower():
            spelling.alias.uses[file, span] = None

    def outputs(
        self, file: JobFile, row: Row, target: Name | Location, table: NodeId, role: ReferenceRole, basis: Basis
    ) -> None:
        """The row's names become those of the table's columns. One that is spelled nowhere is generated at `target`.

        In `SELECT a + b AS total FROM t ORDER BY total`, the column is named twice.
        """
        for slot in row.slots:
            spelling = slot.value.spelling
            if slot.open or slot.latent:
                continue
            if spelling is None or spelling.name.lower() not in ("", slot.name.lower()):
                self.column(file, generated_at(target), table, slot.name, role, basis)
                continue
            places = {(spelling.file, spelling.span): role}
            if alias := spelling.alias:
                places = dict.fromkeys(alias.uses, ReferenceRole.READ) | {(alias.file, alias.span): role} | places
            for (written_in, span), own_role in places.items():
                self.column(written_in, span, table, slot.name, own_role, basis)

    def _add(
        self,
        file: JobFile,
        span: Span,
        table: NodeId,
        column: str,
        name: str,
        role: ReferenceRole,
        basis: Basis,
        fallback: str = "",
    ) -> None:
        if span.copied_from:
            span = span.spelling
        if table.namespace == UNKNOWN_NAMESPACE or not span.line:  # A reader may name a table that its file does not.
            return
        path, line = span.file or file.path, span.line
        key = _key(file, span, table, column, role)
        if (known := self._found.get(key)) and _STRENGTH[known.role] >= _STRENGTH[role]:
            return
        editable = span.verbatim and span.end_line == span.line and span.end_position - span.position == len(name) > 0
        self._found[key] = Reference(
            file.job,
            file.source,
            path,
            line,
            span.position,
            span.end_line,
            span.end_position,
            table,
            column,
            role,
            editable,
            basis.confidence,
            fallback,
        )


def _key(file: JobFile, span: Span, table: NodeId, column: str, role: ReferenceRole) -> object:
    return file.job, span.file or file.path, span.line, span.position, table, column, span.verbatim or role


def span_of(name: Name | Location) -> Span:
    return name.span or Span(name.line)


def generated_at(name: Name | Location) -> Span:
    """For the columns that a statement takes from a table's name alone."""
    return span_of(name).generated()


def listed_spans(spans: Sequence[Span], table: Name | Location) -> Iterable[Span]:
    """The spans of a list of the table's columns, however many of them the reader knew."""
    return chain(spans, repeat(generated_at(table)))
