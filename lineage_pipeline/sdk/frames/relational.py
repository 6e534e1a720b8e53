"""Select, join, union and the other operations on frames, which every DataFrame library and ETL tool maps to."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.plan import query
from lineage_pipeline.core.plan.query import Alias, Branch, Clause, Expr, Item, Joined, Plan, Ref, Select, Side, Star
from lineage_pipeline.core.plan.steps import Run, Step
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.frames.formulas import Everything, Formula, Nested, Use, column, formulas_in
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.text import Text, is_inside, span_of, used_at

MAY_BE_DROPPED = Basis(Confidence.SPECULATIVE, "a step that was only partly read may drop or change this column")

# A name this far below a place, where only its start is known, is still taken for a part of it.
_LINES_OF_A_STATEMENT = 60

Condition = tuple[Role, Formula]


class Relational:
    """Builds frames for the operations that are written at one place in the code."""

    def __init__(self, recorder: Recorder, place: Span) -> None:
        self.recorder = recorder
        self.place = place
        self._line = place.line
        self._span = place.generated()

    def select(
        self,
        frame: Frame | None,
        outputs: Sequence[Formula | Everything],
        conditions: Sequence[Condition] = (),
        *,
        distinct: bool = False,
        beside: Sequence[Frame] = (),
    ) -> Frame:
        """With no `frame`, the inputs are those that the formulas name, and those `beside` them."""
        is_row = not (frame or beside) and all(isinstance(output, Formula) and not output.uses for output in outputs)
        items = self._items(outputs, frame, is_row=is_row)
        return self._over(
            frame,
            items,
            [*outputs, *(formula for _, formula in conditions), *map(Everything, beside)],
            conditions,
            distinct,
        )

    def with_columns(self, frame: Frame, formulas: Sequence[Formula]) -> Frame:
        """Each replaces the column of its name, or is added."""
        star = Star(self._line, span=self._span, sets=tuple(self._item(formula, frame) for formula in formulas))
        result = self._over(frame, [star], formulas)
        result.sets = tuple(formula.name for formula in formulas)
        return result

    def listing(self, frame: Frame, names: Iterable[str]) -> Frame:
        """The same rows. Where their columns are not all known, these are now known to be among them."""
        listed = tuple(self._item(formula, frame) for formula in self.columns(names))
        return self._over(frame, [Star(self._line, span=self._span, sets=listed, lenient=True)])

    def with_known_columns(self, frame: Frame, formulas: Sequence[Formula]) -> Frame:
        """These columns, and whichever others the frame is known to have."""
        listed = tuple(Ref((self._name(formula.name),), self._line) for formula in formulas)
        others = Star(self._line, exclude=listed, lenient=True, span=self._span, known_only=True)
        return self._over(frame, [*self._items(formulas, frame), others], formulas)

    def constants(self) -> Frame:
        """Rows that the code spells out, whatever their columns are called."""
        return self.recorder.frame(self.place, Select(None, (Star(self._line, span=self._span, of=query.CONSTANT),)))

    def deliver(self, frame: Frame) -> None:
        """The rows are the job's result, and are stored nowhere."""
        self.recorder.add(self.place, [Run(self._line, self.recorder.needs(frame).read(self._line), returns=True)])

    def where(self, frame: Frame, role: Role, formulas: Iterable[Formula]) -> Frame:
        return self.select(frame, [Everything()], [(role, formula) for formula in formulas])

    def rename(self, frame: Frame, names: Mapping[str, str]) -> Frame:
        pairs = tuple((self.reference(old), self._name(new)) for old, new in names.items())
        spans = tuple(map(self._name_span, names.values()))
        return self._over(frame, [Star(self._line, span=self._span, rename=pairs, lenient=True, rename_spans=spans)])

    def drop(self, frame: Frame, names: Sequence[str], *, mentions: bool = True) -> Frame:
        return self.select(frame, [Everything(without=tuple(names), mentions=mentions)]) if names else frame

    def renamed_in_order(self, frame: Frame, names: Sequence[str]) -> Frame:
        spans = tuple(map(self._name_span, names))
        aliased = Alias(frame.read(self._line), "renamed", tuple(map(self._name, names)), column_spans=spans)
        return self._made(Select(aliased, (Star(self._line, span=self._span),)), [frame])

    def aliased(self, frame: Frame, alias: str) -> Frame:
        result = self.select(frame, [Everything()])
        result.aliases = {str(alias): result}
        return result

    def join(
        self,
        left: Frame,
        right: Frame,
        side: Side = Side.INNER,
        *,
        keys: Sequence[str] = (),
        on: Sequence[Formula] = (),
        natural: bool = False,
        suffixes: Sequence[str] = (),
    ) -> Frame:
        """`keys` are the columns that both sides have under one name, of which the result has one."""
        clauses = tuple(self._clause(Role.JOIN, formula, None) for formula in on)
        using = tuple(map(self.reference, keys))
        joined = Joined(
            right.read(self._line), self._line, side, clauses, using, natural, suffixes=tuple(map(str, suffixes))
        )
        first, others = self._inputs(left, on, left.aliases | right.aliases, right)
        return self._made(
            Select(query.Join(first, (joined,)), (Star(self._line, span=self._span),)), [left, right, *others]
        )

    def union(self, frames: Sequence[Frame], *, by_name: bool = True, removes: bool = False) -> Frame:
        first, *rest = (frame.read(self._line) for frame in frames)
        branches = (Branch(first), *(Branch(other, by_name and not removes, removes) for other in rest))
        return self._made(query.Union(branches), frames) if rest else frames[0]

    def either(self, frames: Sequence[Frame]) -> Frame:
        """What one of several branches of the code leaves."""
        first, *rest = (frame.read(self._line) for frame in frames)
        return self._made(query.Union((Branch(first), *(Branch(other, True, guesses=False) for other in rest))), frames)

    def rows_of(self, frames: Sequence[Frame]) -> Plan | None:
        """The frames, as far as they decide which rows there are."""
        return Select(self._side_by_side(frames), ()) if frames else None

    def _side_by_side(self, frames: Sequence[Frame]) -> Plan | None:
        reads = [frame.read(self._line) for frame in frames]
        return query.Join(reads[0], tuple(Joined(read, self._line) for read in reads[1:])) if reads else None

    def opaque(self, frames: Sequence[Frame], reason: str) -> Frame:
        """Rows that come from these frames, in columns that cannot be followed."""
        plan = Select(self.rows_of(frames), (Star(self._line, span=self._span, of=query.Unknown()),))
        return self.recorder.frame(self.place, plan, frames, caveat=self._caveat(reason) if reason else None)

    def from_outside(self, frames: Sequence[Frame], gap: Step) -> Frame:
        """What something that is no dataset answers to these frames."""
        result = self.opaque(frames, "")
        result.unseen_sources += (gap,)
        result.may_have_no_columns = True
        return result

    def uncertain(self, frame: Frame, reason: str) -> Frame:
        """After a step that keeps some of the columns as they are, and it is unknown which."""
        result = self.remarked(frame, reason)
        result.basis = result.basis.weakest(MAY_BE_DROPPED)
        return result

    def remarked(self, frame: Frame, reason: str) -> Frame:
        plan = Select(frame.read(self._line), (Star(self._line, span=self._span),))
        return self.recorder.frame(self.place, plan, [frame], caveat=self._caveat(reason))

    def columns(self, names: Iterable[str], frame: Frame | None = None) -> list[Formula]:
        return [column(name, self.place_of(name), frame) for name in names]

    def mention(self, frame: Frame, formulas: Iterable[Formula]) -> None:
        """The code names these columns, whether or not they go anywhere. That gives references and no edge."""
        for use in (use for formula in formulas for use in formula.columns if use.spans and not self.recorder.muted):
            if isinstance(use.target, tuple) and not any(map(self.recorder.holes.occurs_in, use.target)):
                refs = self.recorder.job.mentions.setdefault((use.frame or frame, self.place.file), {})
                refs[self._placed_ref(use.target, use.spans)] = None

    def reference(self, name: str) -> Ref:
        place = self.place_of(name)
        return self._ref((name,), place, (span_of(name, place),))

    def place_of(self, name: str) -> Span:
        """The place that spells a name, if that is part of this statement."""
        if not isinstance(name, Text) or (place := name.place).file != self.place.file:
            return self.place
        is_part = is_inside(place, self.place) or 0 < place.line - self._line < _LINES_OF_A_STATEMENT
        return place if is_part else self.place

    def _caveat(self, reason: str) -> Step:
        return self.recorder.gap(self.place, GapCode.OPERATION_UNSUPPORTED, reason)

    def _over(
        self,
        frame: Frame | None,
        items: Sequence[Item | Star],
        used: Sequence[Formula | Everything] = (),
        conditions: Sequence[Condition] = (),
        distinct: bool = False,
    ) -> Frame:
        clauses = tuple(self._clause(role, formula, frame) for role, formula in conditions if formula.uses)
        if frame is None:
            others = _frames_in(used)
            return self._made(Select(self._side_by_side(others), tuple(items), clauses), others)
        source, others = self._inputs(frame, used, frame.aliases)
        return self._made(Select(source, tuple(items), clauses, distinct), [frame, *others])

    def _inputs(
        self, frame: Frame, used: Sequence[Formula | Everything], aliases: Mapping[str, Frame], *seen: Frame
    ) -> tuple[Plan, list[Frame]]:
        """The frame, and beside it the others that are named, of which only qualified names see anything."""
        stars = any(isinstance(output, Everything) and output.of is frame for output in used)
        named = {other.name: other for other in _frames_in(used) if other not in (frame, *seen) or stars}
        uses = (use for formula in formulas_in(used) for use in formula.uses)
        if any(not isinstance(use.target, tuple) or len(use.target) > 1 for use in uses):
            named |= aliases
        read = frame.read(self._line)
        beside = (Alias(other.read(self._line), name, qualified_only=True) for name, other in named.items())
        return query.Join(read, tuple(Joined(other, self._line) for other in beside)) if named else read, [
            *named.values()
        ]

    def _made(self, plan: Plan, inputs: Sequence[Frame]) -> Frame:
        return self.recorder.needs(self.recorder.frame(self.place, plan, inputs))

    def _items(
        self, outputs: Iterable[Formula | Everything], frame: Frame | None, *, is_row: bool = False
    ) -> list[Item | Star]:
        return [
            self._star(output, frame) if isinstance(output, Everything) else self._item(output, frame, is_row=is_row)
            for output in outputs
        ]

    def _star(self, all_of: Everything, frame: Frame | None) -> Star:
        without = tuple(map(self.reference, all_of.without))
        ancestor = Ref((all_of.of.name,), self._line) if all_of.of else None
        of = self._expression(all_of.each_from, frame) if all_of.each_from else ancestor
        text = self.recorder.builder.expression(all_of.computed_as)
        return Star(
            self._line,
            of,
            without,
            pattern=all_of.pattern,
            computed_as=text,
            role=all_of.role,
            lenient=not all_of.mentions,
            tidying=all_of.tidying,
            span=self._span,
        )

    def _item(self, formula: Formula, frame: Frame | None, *, is_row: bool = False) -> Item:
        name, span = formula.name, self._code_span(formula.text)
        if span is None and not formula.uses:  # A constant has no column whose place could be cited.
            span = self.place_of(name).generated()
        line = (span or self.place_of(name)).line
        value, name_span = self._expression(formula, frame), self._name_span(name) if isinstance(name, Text) else None
        if isinstance(value, Ref) and value.spans and name_span and name_span.spelling == value.spans[-1].spelling:
            name_span = None  # A column that is only handed on keeps its name.
        return Item(self._name(name), value, self._shown(formula, is_row=is_row), line, span, name_span)

    def _name_span(self, name: str) -> Span:
        return span_of(name, self.place_of(name))

    def _clause(self, role: Role, formula: Formula, frame: Frame | None) -> Clause:
        return Clause(role, self._expression(formula, frame), self._shown(formula), span=self._code_span(formula.text))

    def _code_span(self, code: str) -> Span | None:
        """An expression that a helper in another file has built is cited where it is used."""
        if not isinstance(code, Text) or not code:
            return None
        return span.generated() if (span := code.place).file == self.place.file else self._span

    def _shown(self, formula: Formula, *, is_row: bool = False) -> str:
        columns = (use.target[-1] for use in formula.columns if isinstance(use.target, tuple))
        return self.recorder.builder.expression(formula.text, formula.name, columns, is_row=is_row)

    def _expression(self, formula: Formula, frame: Frame | None) -> Expr:
        operands = tuple((use.role, self._operand(use, frame)) for use in formula.uses)
        is_alone = len(operands) == 1 and operands[0][0] is Role.IDENTITY
        return operands[0][1] if is_alone else query.Compute(operands, formula.shape)

    def _operand(self, use: Use, frame: Frame | None) -> Expr:
        if isinstance(use.target, Nested):
            parts = (
                replace(p, of=None) if isinstance(p, Everything) and p.of is frame else p for p in use.target.parts
            )
            return use.target.node(self._items(parts, frame))
        if not isinstance(use.target, tuple):
            return use.target
        if any(map(self.recorder.holes.is_whole, use.target)):
            return query.Unknown()
        qualifier = (use.frame.name,) if use.frame and use.frame is not frame else ()
        return self._ref((*qualifier, *use.target), use.place, use.spans)

    def _ref(self, parts: tuple[str, ...], place: Span, spans: tuple[Span, ...]) -> Ref:
        ref = self._placed_ref(parts, spans or (place.generated(),))
        self.recorder.job.referenced.add(ref.spans[-1])
        return ref

    def _placed_ref(self, parts: tuple[str, ...], spans: tuple[Span, ...]) -> Ref:
        spans = tuple(span if span.file == self.place.file else used_at(span, self.place) for span in spans)
        return Ref(tuple(map(self._name, parts)), spans[-1].line, spans)

    def _name(self, name: str) -> str:
        return str(self.recorder.holes.restore(name))


def _frames_in(used: Iterable[Formula | Everything]) -> list[Frame]:
    found: list[Frame | None] = []
    for output in used:
        found += [output.of] if isinstance(output, Everything) else []
        found += (use.frame for formula in formulas_in([output]) for use in formula.columns)
    return list(dict.fromkeys(filter(None, found)))
