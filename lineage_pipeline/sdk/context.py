"""The one object that a reader is handed beside its file's text."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Protocol

from msgspec.structs import replace

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.errors import PluginFailed
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import Declaration, FileFacts, Unit
from lineage_pipeline.sdk.budget import Budget, TooMuchWork
from lineage_pipeline.sdk.manifest import Format, function_of
from lineage_pipeline.sdk.tree import Tree

# The recorder and what builds on it are imported on first use: plain SQL and CSV files are read without them.
if TYPE_CHECKING:
    from lineage_pipeline.core.config.connections import Connection
    from lineage_pipeline.sdk.deferred import StoredFile
    from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
    from lineage_pipeline.sdk.text import Text

MOST_STEPS = 1_000_000


class OtherFormats(Protocol):
    """What a context needs of the installed formats while one file is read."""

    def embedded(self, language: str) -> Callable[[Recorder, EmbeddedCode], None]: ...

    def script_reader(self, path: str, text: str) -> Callable[[Recorder], None] | None: ...

    def why_unclaimed(self) -> Unread | None: ...

    def suffix(self) -> str: ...

    def read_instead(self, format_name: str) -> FileFacts | None: ...


class Context:
    """What a reader can ask about its file and the source, and where it records what it finds.

    `tree` has the source's other files, and `options` the settings that apply to this one.

    A reader records what it finds here and returns nothing, or yields findings, or returns its own `FileFacts`.
    One that spends more than its `budget` is stopped: it keeps what it has recorded, and the file gets a gap.
    """

    def __init__(self, text: str, options: ReadOptions, tree: Tree, formats: OtherFormats) -> None:
        self.options = options
        self.tree = tree
        self.budget = Budget(MOST_STEPS)
        self.has_declined = False
        self.stated_dialect: str | None = None  # A reader sets it where the file or its project overrides the settings.
        self._text = text
        self._formats = formats
        self._skipped: Unread | None = None
        self._declarations: list[Declaration] = []
        self._late_units: list[Unit] = []

    @property
    def path(self) -> str:
        """From the source's root, with forward slashes."""
        return self.tree.path

    @property
    def suffix(self) -> str:
        """In lower case, and without the mark of a template: `.yaml` for `jobs.YAML.j2`."""
        return self._formats.suffix()

    @cached_property
    def recorder(self) -> Recorder:
        """Gathers the file's jobs and their steps."""
        from lineage_pipeline.sdk.recording.recorder import Recorder

        return Recorder(self._text, self.options, self.tree, self._formats.embedded, self._formats.script_reader)

    @property
    def text(self) -> Text:
        """The file's text. What is cut from it with `part`, `group` or `lines` knows its line and position."""
        return self.recorder.text

    def other_file(self, path: str) -> Text | None:
        """The file that a path in the code means: beside this one, above it, or the only one whose path ends so."""
        from lineage_pipeline.sdk.datasets.queries import code_text

        return code_text(self.recorder, path, self.recorder.here(1))

    def gap(self, reason: str, at: str | int = 0, code: GapCode = GapCode.OPERATION_UNSUPPORTED) -> None:
        """Says what was not understood, at a piece of text or a line. Secrets in the `reason` are masked."""
        self.recorder.report(self.recorder.here(at) if isinstance(at, int) else self._placed(at).place, code, reason)

    def run_sql(self, sql: str, connection: Connection | None = None) -> None:
        """Statements that the current job runs. Without a connection, the settings say on what."""
        from lineage_pipeline.sdk.connections import UNKNOWN_CONNECTION
        from lineage_pipeline.sdk.datasets.queries import SqlRunner

        text = self._placed(sql)
        SqlRunner(self.recorder, text.place, connection or UNKNOWN_CONNECTION).run(text)

    def run_shell(self, script: str, variables: Mapping[str, Text] | None = None, folder: Text | None = None) -> None:
        self.recorder.run_shell(self._placed(script), variables, folder)

    def run_python(self, code: str) -> None:
        self.recorder.run_python(self._placed(code))

    def declare(self, key: str, value: Any) -> None:
        """Publishes JSON data that late units in any file can look up. Start the key with your format's name."""
        from lineage_pipeline.sdk.deferred import declaration

        self._declarations.append(declaration(key, value))

    def declare_document(self, document: Any) -> None:
        """Publishes mappings and lists of this file's `Text`s, with their places, for late units in any file."""
        from lineage_pipeline.sdk.stored_documents import document_declaration, document_key

        key = document_key(self.tree.source, self.path)
        self._declarations.append(document_declaration(document, self.text, key))

    def read_later(
        self,
        code: str,
        *,
        name: str = "",
        kind: str = "script",
        needs: Iterable[str] = (),
        provides: Iterable[str] = (),
    ) -> None:
        """Adds a job whose `code` goes to the format's `read_late` once all files have been read.

        It comes after the jobs that provide the tables which it `needs`. That saves work and never changes the result.
        """
        unit = self._stored.late_unit(self._placed(code))
        needed, provided = (tuple(tuple(table.lower().split(".")) for table in tables) for tables in (needs, provides))
        symbol = self.recorder.builder.shown(name)
        self._late_units.append(replace(unit, kind=kind, symbol=symbol, needs=needed, provides=provided))

    def decline(self) -> FileFacts:
        """The file is not this format's after all, so it is read as if the format had not claimed it."""
        self.has_declined = True
        return FileFacts()

    def hand_over(self, format_name: str) -> FileFacts | None:
        """What that format makes of the file, for a reader that finds it to be another's. None if that has declined."""
        return self._formats.read_instead(format_name)

    def skip(self, reason: str) -> FileFacts:
        """The file is this format's but can hold no lineage, as a test or a build's output. That is no gap."""
        self._skipped = Unread(reason)
        return FileFacts(unread=self._skipped)

    def why_unclaimed(self) -> Unread | None:
        """Why no built-in format takes this file by its content, if none does."""
        return self._formats.why_unclaimed()

    def run(self, format: Format) -> FileFacts:
        """Calls the format's reader, which may leave out its second parameter."""
        read = function_of(format.read)
        arguments = (self._text, self) if _takes_context(read) else (self._text,)
        return self.gather(lambda: read(*arguments), format.name)

    def gather(self, read: Callable[[], object], format_name: str) -> FileFacts:
        """What a reader has returned, yielded and recorded, as one result."""
        try:
            facts = self._record(read(), format_name)
            self._report_unrecorded_flows()
        except TooMuchWork:
            reason = "following this file takes too much work, so the rest of it is not read"
            self.recorder.builder.note(GapCode.EVALUATION_LIMIT, 0, reason)
            facts = None
        if self._skipped:
            return FileFacts(unread=self._skipped)
        if facts is None:
            facts = self._recorded_facts()
        if self._declarations or self._late_units:
            units, declarations = (*facts.units, *self._late_units), (*facts.declarations, *self._declarations)
            return replace(facts, units=units, declarations=declarations, secrets_masked=self._stored.secrets_masked)
        return facts

    def found_nothing(self, facts: FileFacts) -> bool:
        """Whether the facts hold no step, no gap and no declaration."""
        if facts.unread:
            return facts.unread.code is None and not self._skipped
        if facts.notes or facts.declarations or len(facts.units) > 1 or self._late_units:
            return False
        return not facts.units or (
            "recorder" in vars(self) and not any(job.steps for job in self.recorder.jobs.values())
        )

    @cached_property
    def _stored(self) -> StoredFile:
        from lineage_pipeline.sdk.deferred import StoredFile

        return StoredFile(self.text, self.options)

    def _placed(self, text: str) -> Text:
        """A plain string has lost its place. It is cited where it first occurs, which may not be its own, if at all."""
        from lineage_pipeline.sdk.text import Text

        if isinstance(text, Text):
            return text
        start = self.text.find(text)
        return Text(text, self.text.span(start, start + len(text)) if start >= 0 else self.recorder.here(1))

    def _record(self, result: object, format_name: str) -> FileFacts | None:
        if result is None or isinstance(result, FileFacts):
            return result
        if not isinstance(result, Iterable):
            raise PluginFailed(
                f"its reader returned a value of type {type(result).__name__}, which is no list of findings"
            )
        from lineage_pipeline.sdk.findings import checked, record

        basis = Basis(Confidence.INFERRED, f"the plug-in {format_name} says so")
        record(map(checked, result), self.recorder, basis)
        return None

    def _report_unrecorded_flows(self) -> None:
        if "recorder" in vars(self):
            for place in self.recorder.unrecorded_flows.values():
                reason = "its reader builds a data flow here, and does not call `record` on it"
                self.recorder.report(place, GapCode.OPERATION_UNSUPPORTED, reason)

    def _recorded_facts(self) -> FileFacts:
        if self.has_declined:
            return FileFacts()
        own = self.recorder.jobs[""]
        if not own.steps and (len(self.recorder.jobs) > 1 or self._declarations or self._late_units):
            own.kind = "function"  # The file only holds its jobs, and is none itself.
        return replace(self.recorder.facts(), dialect=self.stated_dialect)


@cache
def _takes_context(read: Callable[..., object]) -> bool:
    """A second parameter with a default is the reader's own business."""
    parameters = list(inspect.signature(read).parameters.values())
    return len(parameters) > 1 and (parameters[1].default is inspect.Parameter.empty or parameters[1].name == "context")
