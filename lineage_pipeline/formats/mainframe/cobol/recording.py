"""Turns a program's flow into the steps of one job."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from lineage_pipeline.formats.mainframe.cobol.db2_sql import database
from lineage_pipeline.formats.mainframe.cobol.flow import FieldOrigin, Medium, Port, ProgramFlow
from lineage_pipeline.formats.mainframe.cobol.layouts import Layout
from lineage_pipeline.formats.mainframe.cobol.storage import used
from lineage_pipeline.sdk.datasets.queries import SqlRunner
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, Use, column, computed
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import (
    Column,
    Connection,
    DatasetKind,
    ReferenceRole,
    Role,
)
from lineage_pipeline.sdk.plans import Define, Location, Name
from lineage_pipeline.sdk.record_layouts import LayOut, PlacedField, RecordLayout, split_part_name
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.dialects import CICS
from lineage_pipeline.sdk.text import Text, span_of


@dataclass(eq=False)
class Scratch:
    """A dataset that lasts for one job. Its rows have the names of `layout`, if a program wrote them.

    Otherwise they may be copies of the records of lasting datasets, its `originals`.
    """

    frames: list[Frame] = field(default_factory=list)
    layout: Layout | None = None
    originals: list[End] = field(default_factory=list)


# The datasets behind a DD name, each with the place that names it. A report, a dummy and in-stream data have none.
Allocation = Sequence[tuple[Span, End | Scratch]]


class Recording:
    """Records a flow. Another job's write is recorded too, as far as this job's own reads feed it."""

    def __init__(
        self, recorder: Recorder, flow: ProgramFlow, allocate: Callable[[Port], Allocation] | None = None
    ) -> None:
        self._recorder = recorder
        self._flow = flow
        self._allocate = allocate
        self._frames: dict[Port, Frame | None] = {}
        self._allocations: dict[Port, Allocation] = {}

    def of_program(self, name: str) -> None:
        self._record({port for port in self._flow.ports if port.program == name and port.medium is not Medium.FILE})

    def of_step(self) -> None:
        self._record({port for port in self._flow.ports if port.medium is Medium.FILE})

    def _record(self, own: set[Port]) -> None:
        ports = [port for port in self._flow.ports if self._allocate or port.medium is not Medium.FILE]
        written = {(port.medium, port.name) for port in ports if port.is_write and port.taken}
        for port in (port for port in ports if port.is_write):
            taken = {name: {s for s in sources if port in own or s.port in own} for name, sources in port.taken.items()}
            filtering = {source[:3] for source in port.filters}
            taken = {name: {s for s in sources if s[:3] not in filtering} for name, sources in taken.items()}
            is_mere_opening = not port.taken and not port.filters and (port.medium, port.name) in written
            if (port in own and not is_mere_opening) or any(taken.values()):
                self._write(port, taken)
        for port in (port for port in ports if port in own and not port.is_write and port not in self._frames):
            if port.medium is Medium.SQL:
                self._write(port, port.taken)  # Its rows go nowhere that we see, so they are the job's result.
            else:
                self._frame(port)

    def _write(self, port: Port, taken: dict[str, set[FieldOrigin]]) -> None:
        if (source := self._copied_through_scratch(port, taken)) is not None:
            self._copy(source, port)
            return
        taken = taken if self._joins_by_bytes(port) else _in_whole_fields(taken)
        formulas = [self._formula(name, sources, port.place) for name, sources in sorted(taken.items())]
        if port.medium is Medium.SQL:
            SqlRunner(self._recorder, port.place, database(self._recorder)).run(port.name, binds=formulas)
            return
        order = {field.name: at for at, field in enumerate(port.layout.fields)}
        formulas = sorted(
            (formula for formula in formulas if formula.uses), key=lambda field: (order.get(field.name, 0), field.name)
        )
        unfilled = [
            Formula(name=field.name) for field in port.layout.fields if all(field.name != f.name for f in formulas)
        ]
        deciding = self._deciding(port)
        for place, end in self._ends(port)[:1]:
            transfers = Transfers(self._recorder, place)
            outputs = [*formulas, *unfilled] if isinstance(end, Scratch) else formulas
            frame = (
                Relational(self._recorder, port.place).select(None, outputs, [(Role.FILTER, deciding)])
                if formulas or deciding.uses
                else None
            )
            if isinstance(end, Scratch):
                end.frames += [frame] if frame else []
                end.layout = port.layout if port.layout.fields else end.layout
                continue
            self._describe(end, port)
            if frame:
                transfers.write(end, frame)
            else:
                transfers.touch(end)

    def _deciding(self, port: Port) -> Formula:
        uses = self._formula("", port.filters, port.place).uses
        return Formula(tuple(use._replace(role=Role.IDENTITY) for use in uses))

    def _copied_through_scratch(self, port: Port, taken: dict[str, set[FieldOrigin]]) -> Port | None:
        """The read whose buffer is written as it is, where either dataset lasts only for the job."""
        origins = {(name, *origin[:3]) for name, sources in taken.items() for origin in sources}
        if len(origins) != 1:
            return None
        [(name, source, read, role)] = origins
        is_whole = all(
            side.medium is Medium.FILE and side.layout.is_blank and not split_part_name(buffer)[1]
            for side, buffer in ((source, read), (port, name))
        )
        is_copy = is_whole and role is Role.IDENTITY
        return source if is_copy and not (self._joins_by_bytes(source) and self._joins_by_bytes(port)) else None

    def _copy(self, source: Port, port: Port) -> None:
        """As a sort does, it hands the records on with the layout that other programs give them."""
        relational, copied = Relational(self._recorder, port.place), Scratch()
        for place, end in self._ends(source):
            if isinstance(end, End):
                self._describe(end, source)
                end = Scratch([Transfers(self._recorder, place).read(end)], None, [end])
            copied.frames += end.frames
            copied.originals += end.originals
            copied.layout = copied.layout or end.layout
        frames = [
            relational.select(rows, [Everything()], [(Role.FILTER, self._deciding(port))]) for rows in copied.frames
        ]
        for place, end in self._ends(port)[:1]:
            if isinstance(end, Scratch):
                end.frames += frames
                end.originals, end.layout = copied.originals, copied.layout
                continue
            lay_out(self._recorder, place, end, copied.layout or port.layout, is_written=True)
            Transfers(self._recorder, place).touch(end)
            for frame in frames:
                Transfers(self._recorder, place).write(end, frame)

    def _formula(self, name: str, sources: Iterable[FieldOrigin], place: Span) -> Formula:
        ordered = sorted(
            (source if self._joins_by_bytes(source.port) else _whole_field(source) for source in sources),
            key=lambda origin: (
                origin.port.place,
                origin.port.name,
                origin.column,
                origin.role,
                origin.place or place,
                origin.text,
            ),
        )
        uses: dict[object, Use] = {}
        flowing = {source[:2] for source in ordered if source.role is not Role.CONDITIONAL}
        for source in (
            origin for origin in ordered if origin.role is not Role.CONDITIONAL or origin[:2] not in flowing
        ):
            if frame := self._frame(source.port):
                use = Use(source.role, (source.column,), source.place or place, frame, _spans(source))
                uses.setdefault((source.role, source.column, frame), use)
        text = "; ".join(dict.fromkeys(source.text for source in ordered if source.text))
        return Formula(tuple(uses.values()), name, text)

    def _frame(self, port: Port) -> Frame | None:
        """None while it is being made, for a query whose parameters come from its own rows."""
        if port not in self._frames:
            self._frames[port] = None
            self._frames[port] = self._queried(port) if port.medium is Medium.SQL else self._read(port)
        return self._frames[port]

    def _queried(self, port: Port) -> Frame | None:
        binds = [self._formula(name, sources, port.place) for name, sources in port.taken.items()]
        rows = (
            SqlRunner(self._recorder, port.place, database(self._recorder))
            .run(port.name, keeps_rows=True, binds=binds)
            .rows
        )
        names = [f"c{number}" for number in range(port.results)]
        return rows and Relational(self._recorder, port.place).renamed_in_order(rows, names)

    def _read(self, port: Port) -> Frame | None:
        frames = []
        for place, end in self._ends(port):
            if isinstance(end, Scratch):
                frames += self._reread(end, port)
            else:
                self._describe(end, port)
                frames.append(Transfers(self._recorder, place).read(end))
        return Relational(self._recorder, port.place).either(frames) if len(frames) > 1 else next(iter(frames), None)

    def _reread(self, scratch: Scratch, port: Port) -> list[Frame]:
        """Two programs may call the same bytes by different names."""
        if scratch.layout is None:
            for original in scratch.originals:
                self._describe(original, port)
            return scratch.frames
        frames, relational = [], Relational(self._recorder, port.place)
        for frame in scratch.frames:
            formulas = []
            for field_ in port.fields:
                written = scratch.layout.at(field_.start, field_.end, field_.name)
                is_same = [origin[1:3] for origin in written] == [field_[1:3]]
                operands = [column(field.name, port.place) for field in written]
                formulas.append(
                    computed("", (Role.IDENTITY if is_same else Role.TRANSFORMATION, operands), name=field_.name)
                )
            frames.append(relational.select(frame, formulas))
        return frames

    def _joins_by_bytes(self, port: Port) -> bool:
        """Whether all its datasets get one layout from all their programs, which then names the parts of a buffer."""
        return port.medium is not Medium.SQL and all(isinstance(end, End) for _, end in self._ends(port))

    def _ends(self, port: Port) -> Allocation:
        if port.medium is Medium.FILE:
            if port not in self._allocations:
                self._allocations[port] = self._allocate(port) if self._allocate else ()
            return self._allocations[port]
        if port.medium is Medium.CICS_FILE:
            return [(port.place, End(Name((str(port.name),), port.place.line), port.name.basis, Connection(CICS)))]
        return [(port.place, Transfers(self._recorder, port.place).file(port.name))]

    def _describe(self, end: End, port: Port) -> None:
        for layout, is_replaced in port.layouts.items():
            lay_out(self._recorder, port.place, end, layout, is_written=port.is_write, is_replaced=is_replaced)
        # Another program may lay the same dataset out in its own way, so no layout is complete.
        if isinstance(end.name, Location) and port.medium is Medium.FILE and not port.layout.is_blank:
            columns = tuple(Column(field.name, field.type or None) for field in port.layout.fields)
            name = Location(end.name.path, port.place.line, span=port.place.generated())
            step = Define(port.place.line, name, DatasetKind.FILE, columns, False, documented=True, if_missing=True)
            spans = tuple(span_of(field.name, port.place) for field in port.layout.fields)
            self._recorder.add(port.place, [replace(step, column_spans=spans)], end.basis)
        if not port.layout.is_blank:
            self._mention_fields(end, port)

    def _mention_fields(self, end: End, port: Port) -> None:
        transfers = Transfers(self._recorder, port.place)
        fields = [field for layout in port.layouts if not layout.is_blank for field in layout.fields]
        uses = [name for field in fields for name in field.uses if name == field.name]
        assignments = [name for field in fields for name in field.assignments if name == field.name]
        definitions = [field.name for field in fields if isinstance(field.name, Text)]
        roles = {ReferenceRole.READ: uses, ReferenceRole.WRITE: assignments, ReferenceRole.DEFINITION: definitions}
        for role, names in roles.items():
            if names:
                transfers.mention(end, names, role, names_table=False)


def lay_out(
    recorder: Recorder, place: Span, end: End, layout: Layout, *, is_written: bool, is_replaced: bool = False
) -> None:
    """States what the job's names for a dataset's bytes are, so that they can be joined with those of other jobs."""
    if not layout.fields or not (name := Transfers(recorder, place).here(end).name):
        return
    in_variants = {field.name for variant in layout.variants for field in variant.fields}
    first = [field for field in layout.fields if not (field.is_alternative and field.name in in_variants)]
    is_explained = bool(layout.variants) and any(map(layout.is_buffer, first))
    details = [(first, 0 if is_explained else len(layout.telling))]
    details += [(list(variant.fields), len(variant.telling)) for variant in layout.variants]
    for fields, detail in details:
        placed = tuple(PlacedField(str(one.name), one.start, one.end, one.type, one.is_alternative) for one in fields)
        stated = RecordLayout(placed, 0 if is_replaced else detail, is_written)
        recorder.add(place, [LayOut(place.line, name, stated)], end.basis, end.connection)


def _whole_field(source: FieldOrigin) -> FieldOrigin:
    name, part = split_part_name(source.column)
    return used([source._replace(column=name)], Role.TRANSFORMATION).pop() if part else source


def _in_whole_fields(taken: dict[str, set[FieldOrigin]]) -> dict[str, set[FieldOrigin]]:
    whole: dict[str, set[FieldOrigin]] = {}
    for written, sources in taken.items():
        name, part = split_part_name(written)
        whole.setdefault(name, set()).update(used(sources, Role.TRANSFORMATION) if part else sources)
    return whole


def _spans(source: FieldOrigin) -> tuple[Span, ...]:
    """The place that first takes a field's value may name the field itself, or a group or a copy of it."""
    fields = (field for field in source.port.fields if field.name == source.column)
    is_named_there = any(name.place == source.place for field in fields for name in field.uses + field.assignments)
    return (source.place,) if source.place and is_named_there else ()
