"""Gathers the jobs of one file, and the steps of each, while a reader follows its code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import LITERAL, Basis
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Annotations
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.core.plan.query import Item, Name, Plan, Read, Ref, Select
from lineage_pipeline.core.plan.steps import (
    Choose,
    Define,
    MentionQuery,
    OnConnection,
    Relate,
    Report,
    Scoping,
    Step,
    WithConfidence,
    Within,
)
from lineage_pipeline.core.plan.twins import statements_in
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import BiServer, InSchema
from lineage_pipeline.sdk.onelake import Lakehouse
from lineage_pipeline.sdk.parameters import Received
from lineage_pipeline.sdk.recording.builder import FactsBuilder, UnitHeader
from lineage_pipeline.sdk.recording.definitions import Definitions
from lineage_pipeline.sdk.recording.model_functions import ModelFunction
from lineage_pipeline.sdk.recording.views import SPARK_DIALECTS, SessionViews
from lineage_pipeline.sdk.text import CONSTANT_ELSEWHERE, UNRESOLVED, Text
from lineage_pipeline.sdk.tree import Tree, TreeFrom

_Arm = TypeVar("_Arm")
_State = TypeVar("_State")

_FRAME_SCOPING = Scoping(struct_paths=True, keys_first=False, many_steps=True)


@dataclass(eq=False)
class Frame:
    """Rows in a program's memory: a temporary table that is defined in each job that uses it.

    `caveats` are gaps that count only if the rows are written somewhere. Its columns' edges are no better than
    `basis`. `aliases` are the names by which its ancestors can be told apart. `unseen_sources` are the gaps
    for rows that came from no dataset, which count wherever they are stored, even with no columns.
    It `sets` these columns anew, and has the others from its input.
    """

    name: str
    step: Step
    inputs: tuple[Frame, ...]
    caveats: tuple[Step, ...] = ()
    basis: Basis = LITERAL
    aliases: dict[str, Frame] = field(default_factory=dict)
    may_have_no_columns: bool = False
    is_dask: bool = False
    unseen_sources: tuple[Step, ...] = ()
    sets: tuple[str, ...] = ()

    @property
    def gaps_if_stored(self) -> tuple[Step, ...]:
        return self.caveats + self.unseen_sources

    def read(self, line: int) -> Read:
        return Read(Name((self.name,), line))


@dataclass(eq=False)
class RecordedJob:
    """A job while its steps are being recorded.

    `variables` fill the templates that it runs, which are looked for in its `folders` too.

    `read` holds the datasets that it has read so far. `mentions` are columns that code has named, by their frame,
    and `referenced` the spans of those that some step names already. `views` are the temporary ones that it has.
    """

    symbol: str = ""
    kind: str = "script"
    line: int = 1
    description: str | None = None
    annotations: Annotations = NO_ANNOTATIONS
    labels: list[str] = field(default_factory=list)
    variables: dict[str, Any] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    frames: set[Frame] = field(default_factory=set)
    read: set[str] = field(default_factory=set)
    mentions: dict[tuple[Frame, str], dict[Ref, None]] = field(default_factory=dict)
    referenced: set[Span] = field(default_factory=set)
    views: set[str] = field(default_factory=set)


class EmbeddedCode(NamedTuple):
    """Code in another language than the file's, with the `variables` that it is given and its working `folder`.

    A command that is already split, as in `subprocess.run(["psql", "-f", path])`, has `words` and an empty `text`.
    Any other code has its arguments there.
    Code that `is_task` is all that a job does, so a program in it that is not known is a gap.
    Of Python that is a `model`, only the function of that name is run. Of Python that is read for its
    `definitions`, only the top level is.
    """

    text: Text
    variables: Mapping[str, Text] | None = None
    folder: Text | None = None
    words: Sequence[Text] | None = None
    is_task: bool = False
    model: ModelFunction[Frame] | None = None
    definitions: Definitions[Frame] | None = None


class Recorder:
    """Collects the jobs and steps of the file being read.

    `languages` finds the function that reads embedded code, by the name of its format.
    `script_reader` finds the one that reads a script for its caller, by the script's path and text.

    `text` is the file being read, from which names and code are cut so that they keep their places.
    While it is `muted`, as for an import, code is followed for its values alone.

    A script that is read for a caller has `received` its parameters. Its reader keeps the calls that it is in as the
    `route`, of which `routes` has a copy for each statement, and adds the steps that it has taken to `work`.
    """

    def __init__(
        self,
        text: str,
        options: ReadOptions,
        tree: Tree,
        languages: Callable[[str], Callable[[Recorder, EmbeddedCode], None]],
        script_reader: Callable[[str, str], Callable[[Recorder], None] | None],
    ) -> None:
        self.builder = FactsBuilder(text, options, tree)
        self.holes = self.builder.holes
        self.text = Text.written(text, file=tree.path)
        self.options = options
        self.tree = tree
        self.job = RecordedJob()
        self.jobs = {"": self.job}
        self.muted = False
        self.is_editable = True  # A reader clears it for a file that only its own tool should change.
        self.moves = 0  # How often a statement has changed the database or the schema of a connection.
        self.settings_used: set[str] = set()
        self.sql_lines: set[int] = set()  # The lines of this file that have given text to SQL that was read.
        self.unrecorded_flows: dict[object, Span] = {}  # Each data flow that is being built, and where it starts.
        self.views = SessionViews()
        self.mounts: dict[str, Text] = {}  # Those that end with the session, by their mount point.
        self.lakehouse: Lakehouse | None = None  # Only a Fabric notebook has one.
        self.derived_frames: dict[Frame, list[Frame]] = {}  # Those that have each frame as an input.
        self.frame_count = 0  # With those that the file's callers have made, since it numbers them.
        self._hole_words: dict[str, str] = {}
        self._data_words: dict[tuple[str, tuple[Frame, ...]], str] = {}
        self._data_in_word: dict[str, tuple[Frame, ...]] = {}
        self._has_file: dict[str, bool] = {}
        self.languages = languages
        self.script_reader = script_reader
        self.received: Received | None = None
        self.route: list[Span] = []
        self.routes: dict[int, tuple[Step, tuple[Span, ...]]] | None = None
        self.reached: set[tuple[str, int, tuple[Span, ...]]] = set()
        self.work = 0
        self._shared: dict[type, Any] = {}

    def shared(self, kind: type[_State]) -> _State:
        """One object of a class for this file and all the scripts that it runs, in which to keep what is costly."""
        if kind not in self._shared:
            self._shared[kind] = kind()
        found: _State = self._shared[kind]
        return found

    @contextmanager
    def for_script(self, path: str, text: str, received: Received | None) -> Iterator[Recorder]:
        """A recorder for another file, whose steps a job of this one can take over."""
        script = Recorder(text, self.options, TreeFrom(self.tree, path), self.languages, self.script_reader)
        script.builder.continue_from(self.builder)
        script.holes, script._has_file, script._shared = self.holes, self._has_file, self._shared
        script.received, script.routes, script.frame_count = received, {}, self.frame_count
        try:
            yield script
        finally:
            self.frame_count = script.frame_count

    def here(self, line: int) -> Span:
        """A line of the file being read. Prefer the `place` of a `Text`, which is exact."""
        return Span(line, file=self.tree.path)

    def named_job(self, symbol: str, kind: str, line: int) -> RecordedJob:
        symbol = mask(self.holes.restore(symbol))
        return self.jobs.setdefault(symbol, RecordedJob(symbol, kind, line))

    def job_name(self, job: RecordedJob) -> str:
        return f"{self.tree.path}#{job.symbol}" if job.symbol else self.tree.path

    @contextmanager
    def recording(self, job: RecordedJob | None) -> Iterator[None]:
        """With no job, nothing is recorded."""
        before = self.job, self.muted
        self.job, self.muted = job or self.job, job is None
        try:
            yield
        finally:
            self.job, self.muted = before

    def as_alternatives(self, arms: Iterable[_Arm]) -> Iterator[_Arm]:
        """Only one of the arms runs. That matters to later steps where an arm has a USE, which another may lack."""
        job, moves, starts = self.job, self.moves, []
        for arm in arms:
            starts.append(len(job.steps))
            yield arm
        if self.moves != moves and not self.muted:
            recorded = tuple(tuple(job.steps[start:end]) for start, end in pairwise([*starts, len(job.steps)]))
            job.steps[starts[0] :] = [Choose(0, recorded, in_turn=True)]

    def hole(self, label: str, place: Span, frames: tuple[Frame, ...] = ()) -> Text:
        """`frames` are those that the unknown value is made from."""
        if label in self.options.variables:
            return Text(self.options.variables[label], place, CONSTANT_ELSEWHERE)
        if frames:
            if (label, frames) not in self._data_words:
                word = self._data_words[label, frames] = self.holes.add_distinct(mask(self.holes.restore(label)))
                self._data_in_word[word] = frames
            return Text(self._data_words[label, frames], place, UNRESOLVED)
        if label not in self._hole_words:
            self._hole_words[label] = self.holes.add(mask(self.holes.restore(label)))
        return Text(self._hole_words[label], place, UNRESOLVED)

    def frames_in_text(self, *values: object) -> tuple[Frame, ...]:
        """Those whose data was formatted into any of the values that are texts."""
        texts = (value for value in values if isinstance(value, str)) if self._data_in_word else ()
        words = (word for text in texts for word in self.holes.words_in(text))
        return tuple(dict.fromkeys(frame for word in words for frame in self._data_in_word.get(word, ())))

    def has_file(self, path: str) -> bool:
        """Each import and each path asks this of several candidates, again and again."""
        if path not in self._has_file:
            self._has_file[path] = path in self.tree.find(path)
        return self._has_file[path]

    def placed(
        self, place: Span, steps: Iterable[Step], basis: Basis = LITERAL, connection: Connection | None = None
    ) -> Step:
        """One step that runs these, with the lines of `place`'s file."""
        inner = tuple(steps)
        if self.routes is not None:
            for statement, _, _ in statements_in(inner, ""):
                self.routes.setdefault(id(statement), (statement, tuple(self.route)))
        if isinstance(connection, BiServer):
            inner = (OnConnection(0, inner, connection.dialect or "", Scoping(), connection.server or ""),)
        elif connection is not None:
            schema = connection.schema if isinstance(connection, InSchema) else ""
            server, database = connection.server or "", connection.database or ""
            inner = (self.builder.on(0, inner, connection.dialect, server, database, schema, connection.label),)
        if basis is not LITERAL or len(inner) != 1:
            inner = (WithConfidence(0, basis, inner),)
        return inner[0] if place.file == self.tree.path else Within(0, place.file, inner)

    def add(
        self, place: Span, steps: Iterable[Step], basis: Basis = LITERAL, connection: Connection | None = None
    ) -> None:
        if connection and connection.dialect in SPARK_DIALECTS:
            for step in (steps := tuple(steps)):
                if isinstance(step, Define) and step.temporary and isinstance(step.name, Name):
                    self.offer_view(step.name.parts[-1], partial(self.add, place, [step], basis, connection))
        if not self.muted:
            self._append(self.placed(place, steps, basis, connection))

    def offer_view(self, name: str, record: Callable[[], None]) -> None:
        """The code at hand makes this temporary view, and any other job of its session can `record` it."""
        self.views.offer(name, record)
        if not self.muted:
            self.job.views.add(name.lower())

    def _append(self, step: Step) -> None:
        self.views.record_for(step, self.job.views)
        self.job.steps.append(step)

    def gap(self, place: Span, code: GapCode, reason: str) -> Step:
        return self.placed(place, [Report(place.line, code, self.builder.shown(reason))])

    def report(self, place: Span, code: GapCode, reason: str) -> None:
        if not self.muted:
            self.job.steps.append(self.gap(place, code, reason))

    def report_damaged(self, path: str, error: Unparsable) -> None:
        """For a file of settings that no format reads by itself, and that so has no gap of its own."""
        self.report(Span(error.line, file=path), GapCode.SYNTAX_ERROR, f"the settings in {path} are not read: {error}")

    def ambiguity_at(self, place: Span) -> Callable[[str], None]:
        """Reports that several files or jobs fit a name."""
        return partial(self.report, place, GapCode.NAME_AMBIGUOUS)

    def relate(
        self,
        place: Span,
        kind: EdgeKind,
        target: str,
        missing: str = "",
        basis: Basis = LITERAL,
        *,
        fallbacks: Sequence[str] = (),
        is_group: bool = False,
    ) -> None:
        first, *others = (mask(self.holes.restore(name)) for name in (target, *fallbacks))
        step = Relate(place.line, kind, first, self.builder.shown(missing), tuple(others), is_group, place.generated())
        self.add(place, [step], basis)

    def run_code(self, language: str, code: EmbeddedCode) -> None:
        """Has the format named `language` read the code, as a part of the current job."""
        received, self.received = self.received, None  # The code has only what it is handed here.
        try:
            self.languages(language)(self, code)
        finally:
            self.received = received

    def reach(self, place: Span) -> None:
        """Notes that the reading of a script for its caller has come to this call, which may record nothing."""
        if self.routes is not None:
            self.reached.add((place.file, place.line, tuple(self.route)))

    def run_shell(
        self,
        script: Text,
        variables: Mapping[str, Text] | None = None,
        folder: Text | None = None,
        *,
        must_be_known: bool = False,
    ) -> None:
        """The `variables` are its environment. With `must_be_known`, a program that is not recognised is a gap."""
        self.run_code("shell", EmbeddedCode(script, variables, folder, is_task=must_be_known))

    def run_command(
        self,
        place: Span,
        words: Sequence[Text],
        environment: Mapping[str, Text] | None = None,
        folder: Text | None = None,
        *,
        must_be_known: bool = False,
    ) -> None:
        """One command that a program starts without a shell."""
        self.run_code("shell", EmbeddedCode(Text("", place), environment, folder, words, must_be_known))

    def run_python(self, code: Text) -> None:
        self.run_code("python", EmbeddedCode(code))

    def frame(
        self,
        place: Span,
        plan: Plan,
        inputs: Sequence[Frame] = (),
        *,
        basis: Basis = LITERAL,
        connection: Connection | None = None,
        caveat: Step | None = None,
    ) -> Frame:
        """`basis` is that of the names in the plan. Nothing is recorded until a job `needs` the frame."""
        self.frame_count += 1
        name = f"#frame{self.frame_count}"
        step = Define(place.line, Name((name,), place.line), rows=plan, temporary=True)
        frame = Frame(name, self.placed(place, [step], basis, connection), tuple(inputs))
        inherited = [step for source in inputs for step in source.caveats]
        frame.caveats = tuple({id(step): step for step in (*inherited, caveat) if step}.values())
        frame.unseen_sources = tuple(dict.fromkeys(step for source in inputs for step in source.unseen_sources))
        for source in inputs:
            self.derived_frames.setdefault(source, []).append(frame)
            frame.basis = frame.basis.weakest(source.basis)
            frame.aliases |= source.aliases
            frame.is_dask |= source.is_dask
        return frame

    def needs(self, frame: Frame) -> Frame:
        pending = [] if self.muted else [frame]
        while pending:
            if missing := [source for source in pending[-1].inputs if source not in self.job.frames]:
                pending += missing
            elif (ready := pending.pop()) not in self.job.frames:
                self.job.frames.add(ready)
                self._append(ready.step)
        return frame

    def facts(self) -> FileFacts:
        for job in self.jobs.values():
            if job.steps or job.labels or job.kind != "function":
                description = job.description and self.holes.restore(job.description)
                labels = tuple(mask(self.holes.restore(label)) for label in job.labels)
                header = UnitHeader(
                    job.kind, job.symbol, job.line, description, annotations=job.annotations, labels=labels
                )
                body = self.builder.body(self.steps_of(job))
                self.builder.unit(header, replace(body, scoping=_FRAME_SCOPING, is_editable=self.is_editable))
        return self.builder.facts()

    def steps_of(self, job: RecordedJob) -> list[Step]:
        """All of them, once the job is complete."""
        return [*job.steps, *self._mentions(job)]

    def _mentions(self, job: RecordedJob) -> Iterator[Step]:
        """A column that is only printed or plotted, say, is in no other step."""
        for (frame, file), refs in job.mentions.items():
            items = tuple(Item("", ref, "", ref.line) for ref in refs if ref.spans[-1] not in job.referenced)
            if items and frame in job.frames:
                line = items[0].line
                yield self.placed(Span(line, file=file), [MentionQuery(line, Select(frame.read(line), items))])

    def annotations(self, owners: Iterable[str] = (), tags: Iterable[str] = (), **meta: str | None) -> Annotations:
        """Without what is only known at run time."""

        def known(values: Iterable[str | None]) -> tuple[str, ...]:
            return tuple(mask(str(value).strip()) for value in values if value and not self.holes.occurs_in(value))

        pairs = tuple((key, value) for key, given in meta.items() for value in known([given]))
        return NO_ANNOTATIONS | Annotations(known(owners), known(tags), pairs)
