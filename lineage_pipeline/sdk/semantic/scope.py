"""Looks up the model's tables and fields for the code of one job, and notes each place where they are named."""

from collections import defaultdict
from typing import NamedTuple

from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import Name, Read, Ref
from lineage_pipeline.core.plan.steps import Define, Mention
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import BiServer
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.formulas import Formula, column, unknown_value
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.semantic.model import SemanticModel
from lineage_pipeline.sdk.text import Text, span_of


class _PartlyRead(NamedTuple):
    """A table of which a job has used only some `fields`, which are in lower case."""

    dataset: End
    place: Span
    fields: set[str]


class ModelScope:
    """What a `CodeReader` asks about the names in its code. A name that is a `Text` becomes a reference.

    `frames` are the rows of each table that the job has named so far, by the table's name in lower case.
    `sources` are the rows of the `JoinedSources` at hand, by alias.
    """

    def __init__(self, recorder: Recorder, model: SemanticModel) -> None:
        self.recorder = recorder
        self.model = model
        self.frames: dict[str, Frame] = {}
        self.sources: dict[str, Frame] = {}
        self._server = BiServer(model.tool, model.server)
        self._mentions: list[Mention] = []
        self._partly_read: dict[str, _PartlyRead] = {}
        self._fields_named: defaultdict[tuple[str, ...], list[Ref]] = defaultdict(list)

    def dataset(self, table: str, place: Span) -> End:
        """The table's dataset, as the code at `place` names it.

        Where the code only implies the table, the reference lies at its declaration, since only that spells its name.
        """
        declared = None if isinstance(table, Text) else self.model.table(table)
        span = span_of(declared.name if declared else table, place)
        return End(Name(self._name_parts(table), span.line, span=span), LITERAL, self._server)

    def rows(self, table: str, place: Span) -> Frame:
        """The rows of a table, with all its columns."""
        self.read_table(table, place)
        self._partly_read.pop(table.lower(), None)
        return self.frames[table.lower()]

    def read_table(self, table: str, place: Span) -> None:
        """The job reads the table, even if none of its fields. Its edge cites the first place that names it."""
        self.mention_table(table)
        if (key := table.lower()) not in self.frames:
            dataset = self.dataset(table, place)
            self.frames[key] = Transfers(self.recorder, place).frame(dataset)
            self._partly_read[key] = _PartlyRead(dataset, place, set())

    def field(self, table: str, name: Text) -> Formula:
        """The value of a field. If the model has no such field, that is a gap."""
        if not self._may_have(table, name):
            self.mention_table(table)
            return self.not_found(f"the model has no {table}[{name}]", name.place)
        self.mention_field(table, name)
        declared = self.model.field(table, name)
        self.read_table(table, table.place if isinstance(table, Text) else name.place)
        if read := self._partly_read.get(table.lower()):
            read.fields.add(name.lower())
        return column(name.changed(declared.name) if declared else name, name.place, self.frames[table.lower()])

    def not_found(self, reason: str, place: Span) -> Formula:
        """Reports a name that means nothing in the model, and gives a value of unknown origin."""
        self.recorder.report(place, GapCode.REFERENCE_NOT_FOUND, reason)
        return unknown_value(place)

    def mention_table(self, table: str, role: ReferenceRole = ReferenceRole.READ) -> None:
        """Notes a reference to a table, without reading it."""
        if isinstance(table, Text) and (self.model.table(table) or not self.model.tables):
            self._mentions.append(Mention(0, Name(self._name_parts(table), 0, span=table.place), role=role))

    def mention_field(self, table: str, name: Text) -> None:
        """Notes a reference to a field, without using its value."""
        if self._may_have(table, name):
            self._fields_named[self._name_parts(table)].append(Ref((str(name),), 0, (name.place,)))

    def record_references(self) -> None:
        """Adds the references noted so far to the job at hand. They have no line, so that no line is quoted."""
        fields = (
            Mention(0, Name(table, 0), tuple(refs), names_table=False) for table, refs in self._fields_named.items()
        )
        if steps := [*dict.fromkeys(self._mentions), *fields]:
            self.recorder.add(self.recorder.here(0), steps, connection=self._server)

    def narrow_reads(self) -> None:
        """Once the job is complete, it reads only the fields that it has used.

        Each calculated field is a job, so a wide table would otherwise cost the square of its width.
        """
        steps = self.recorder.job.steps
        for key, (dataset, place, fields) in self._partly_read.items():
            frame = self.frames[key]
            if frame.step in steps and dataset.name and not any(map(self.recorder.holes.occurs_in, fields)):
                rows = Read(dataset.name, columns=tuple(sorted(fields)))
                narrow = Define(place.line, Name((frame.name,), place.line), rows=rows, temporary=True)
                steps[steps.index(frame.step)] = self.recorder.placed(place, [narrow], connection=self._server)

    def _may_have(self, table: str, name: str) -> bool:
        return not self.model.tables or self.model.field(table, name) is not None

    def _name_parts(self, table: str) -> tuple[str, ...]:
        declared = self.model.table(table)
        group = [self.model.group] if self.model.group else []
        return str(self.model.name), *group, str(declared.name if declared else table)
