"""Reads SQL that is embedded in another language, such as Python or XML."""

from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import TypeVar

from lineage_pipeline.compiler.identity.engines import GENERIC
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.draft import Draft
from lineage_pipeline.compiler.sql.lowering.parsing import quiet_sqlglot
from lineage_pipeline.compiler.sql.reading import FileState
from lineage_pipeline.compiler.sql.script import ScriptReading
from lineage_pipeline.compiler.sql.statements.queries import plan_of, select_of
from lineage_pipeline.compiler.sql.tokens import Tokens, find
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.rendering import Load, load_nothing
from lineage_pipeline.compiler.templating.template import Expansion, expand
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.plan.facts import Note
from lineage_pipeline.core.plan.query import Item, Plan, Select, Star
from lineage_pipeline.core.plan.steps import Choose, Step
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

T = TypeVar("T")


class EmbeddedSql:
    """Reads the pieces of SQL in one host file. What cannot be read is added to `notes`, and costs nothing else.

    A part that is only known at run time is written as `holes.add(label)` gives it, or as `{label}`.
    SQL that is `filled` has been rendered by its host, and a hole in it may stand for any number of columns.
    A span's file is the host if it is empty or `path`.
    """

    def __init__(
        self,
        dialect: str | None,
        detected: bool,
        holes: Holes,
        secrets: Sequence[str] = (),
        *,
        filled: bool = False,
        path: str = "",
    ) -> None:
        self.dialect = dialect_named(dialect)
        self.state = FileState(self.dialect, holes, secrets, holes_are_lists=filled, path=path)
        self.routine_bases: dict[str, Basis] = {}
        self._filled = filled
        self.state.other_parsers = dialect_named(GENERIC).parsers if detected else ()

    @property
    def notes(self) -> set[Note]:
        return self.state.notes

    def script(
        self,
        text: SourceText,
        variables: Mapping[str, str] | None = None,
        load: Load = load_nothing,
        basis: Basis = LITERAL,
    ) -> list[Step]:
        """Any statements, as a client would run them. Placeholders and Jinja are filled from `variables`.

        The routines that they define are jobs of their own, and trusted no more than `basis`.
        """
        known, earlier_routines = self.state.lines_of(text), len(self.state.routines)
        expansion = self._expanded(text, variables or {}, load)
        self.notes.update(Note(known[min(n.line, len(known)) - 1], n.code, n.reason) for n in expansion.notes)
        with quiet_sqlglot():
            arms = [ScriptReading(self.state, Draft()).script(rendering) for rendering in expansion.renderings]
        self.routine_bases |= dict.fromkeys(islice(self.state.routines, earlier_routines, None), basis)
        return arms[0] if len(arms) == 1 else [Choose(known[0], tuple(map(tuple, arms)))]

    def query(self, text: SourceText) -> Plan | None:
        """One statement that returns rows."""
        return self._lowered(text, plan_of)

    def query_and_select(self, text: SourceText) -> tuple[Plan, Span] | None:
        """As `query`, with the span of the SELECT that gives the result: the one after the CTEs."""

        def lower(tokens: Tokens, reading: ScriptReading) -> tuple[Plan, Span]:
            plan, first = plan_of(tokens, reading), tokens[find(tokens, "SELECT") or 0]
            return plan, text.span(first.start, tokens[-1].start + len(tokens[-1].text)).generated()

        return self._lowered(text, lower)

    def items(self, text: SourceText) -> tuple[Item | Star, ...] | None:
        """An expression or a select list, over columns that the caller supplies."""
        words, self.state.words = self.state.words, None  # Whether its literals are data depends on where it goes.
        plan = self._lowered(text, select_of)
        self.state.words = words
        return plan.items if isinstance(plan, Select) else None

    def name_parts(self, text: str) -> tuple[str, ...]:
        """A table's name, split and folded by the dialect's rules."""
        return ScriptReading(self.state, Draft()).dotted(text)

    def _expanded(self, text: SourceText, variables: Mapping[str, str], load: Load = load_nothing) -> Expansion:
        if self._filled:
            return Expansion([text], False, [])
        return expand(text, variables, self.state.holes, self.dialect.placeholders, load)

    def _lowered(self, text: SourceText, lower: Callable[[Tokens, ScriptReading], T]) -> T | None:
        rendered = self._expanded(text, {}).renderings[0]
        reading = ScriptReading(self.state, Draft())
        tokens = reading.open(rendered, commands=False).until()
        results: list[T] = []

        def read() -> list[Step]:
            results.append(lower(tokens, reading))
            return []

        with quiet_sqlglot():
            reading.guarded(tokens, read)
        return results[0] if results else None
