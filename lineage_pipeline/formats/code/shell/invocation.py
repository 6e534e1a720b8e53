"""One command with its words, and what flows between commands."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field

from lineage_pipeline.formats.code.shell.listings import CODE_FILE, files_fitting, listed_tables
from lineage_pipeline.sdk.datasets.queries import code_text, is_sql
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.files.paths import DATA_FILE, below
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.parameters import Parameters
from lineage_pipeline.sdk.plans import Location, Report
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.text import Text, separated


@dataclass(frozen=True)
class Stream:
    """Text that the script spells out, or data. Data `is_exact` while it has the frame's columns."""

    text: Text | None = None
    frames: tuple[Frame, ...] = ()
    is_exact: bool = False

    def with_data_in_text(self, recorder: Recorder) -> Stream:
        """Text is data too where a variable in it holds a file's content or a web server's reply."""
        frames = recorder.frames_in_text(self.text)
        return Stream(self.text, (*self.frames, *frames)) if frames else self


SILENCE = Stream()


def concatenated(streams: Sequence[Stream], separator: str) -> Stream:
    if len(streams) == 1:
        return streams[0]
    texts = [stream.text for stream in streams if stream.text]
    return Stream(
        separated(separator, texts) if texts else None, tuple(frame for stream in streams for frame in stream.frames)
    )


@dataclass(frozen=True)
class Invocation:
    """One command, with its expanded words and its input.

    `is_captured` says that its output goes to a file or to another command.

    `written` are the texts that the script has put in files so far.

    A program gets the `exported` ones among the variables, and those that are `assigned` for this command alone.
    In code that `is_task`, one that is not known is a gap.
    """

    recorder: Recorder
    place: Span
    words: Sequence[Text]
    stdin: Stream = SILENCE
    variables: Mapping[str, Sequence[Text]] = field(default_factory=dict)
    folder: Text | None = None
    is_captured: bool = False
    written: dict[str, Text] = field(default_factory=dict)
    exported: Collection[str] = ()
    assigned: Mapping[str, Text] = field(default_factory=dict)
    is_task: bool = False

    @property
    def name(self) -> str:
        return self.words[0].rpartition("/")[2].lower().removesuffix(".exe")

    @property
    def transfers(self) -> Transfers:
        return Transfers(self.recorder, self.place)

    def environment(self) -> dict[str, Text]:
        known = ((name, self.variables[name]) for name in self.exported if name in self.variables)
        values = {name: words[0] if len(words) == 1 else self.recorder.hole(name, self.place) for name, words in known}
        return values | dict(self.assigned)

    def parameters(self, arguments: Sequence[Text], named: Mapping[str, Text] | None = None) -> Parameters:
        return Parameters(tuple(arguments), self.environment(), named or {})

    def located(self, path: Text) -> Text:
        return below(self.folder, path) if self.folder and not path.startswith("zqhole") else path

    def file(self, path: Text) -> End:
        return self.transfers.file(self.located(path))

    def key_of(self, path: Text) -> str:
        return str(self.recorder.holes.restore(self.located(path)))

    def written_to(self, path: Text) -> Text | None:
        return self.written.get(self.key_of(path))

    def content(self, path: Text) -> Stream:
        """A file of code gives its text, and any other its data."""
        if (text := self.written_to(path)) and is_sql(text):
            return Stream(text)
        if CODE_FILE.search(path) and (paths := self.files_fitting(path)):
            return concatenated([self.content(fitting) for fitting in paths], ";\n")
        if CODE_FILE.search(path):
            code = code_text(self.recorder, self.located(path), self.place)
            return Stream(path if code is None else code)
        names = listed_tables(self.recorder, self.located(path))
        return Stream(names, (self.transfers.frame(self.file(path)),), is_exact=True)

    def files_fitting(self, pattern: Text) -> list[Text]:
        return files_fitting(self.recorder, pattern, self.folder)

    def report_unread(self) -> None:
        reason = f"what {self.name} reads and writes is not known"
        self.recorder.report(self.place, GapCode.OPERATION_UNSUPPORTED, reason)

    def store(self, stream: Stream, target: End) -> None:
        if stream.is_exact and len(stream.frames) == 1:
            self.transfers.deliver(target, stream.frames[0])
        else:
            self.transfers.pour(
                target, stream.frames, "the data passes through commands whose columns are not followed"
            )

    def save_reply(self, reply: Stream, path: Text) -> None:
        """A download that is not named like data is mostly software, so its gap counts only if some code uses it."""
        target = self.file(path)
        if DATA_FILE.search(path):
            self.store(reply, target)
        elif isinstance(target.name, Location):
            reason = f"{target.key} holds a web server's reply, and its address names no dataset"
            shown = self.recorder.builder.shown(reason)
            self.recorder.add(self.place, [Report(self.place.line, GapCode.SOURCE_NOT_A_DATASET, shown, target.name)])

    def options(self, valued: str, start: int = 1) -> Options:
        return Options(self.words[start:], valued)


Command = Callable[[Invocation], Stream]


class Options:
    """A command's parsed options. `valued` lists those that take a value."""

    def __init__(self, words: Sequence[Text], valued: str) -> None:
        self.given: list[tuple[str, Text | None]] = []
        self.plain: list[Text] = []
        takes_value, pending = set(valued.split()), iter(words)
        for word in pending:
            name, equals, _ = word.partition("=")
            if not word.startswith("-") or word == "-":
                self.plain.append(word)
            elif equals and (word.startswith("--") or name in takes_value):
                self.given.append((name, word.part(len(name) + 1)))
            elif word in takes_value or word.startswith("--"):
                self.given.append((word, next(pending, None) if word in takes_value else None))
            else:  # Single letters may stand together, and the last may have its value attached.
                at = next((at for at, letter in enumerate(word[1:], 2) if f"-{letter}" in takes_value), None)
                self.given.append(
                    (word, None) if at is None else (f"-{word[at - 1]}", word.part(at) or next(pending, None))
                )

    def all(self, names: str) -> list[Text]:
        return [value for name, value in self.given if name in names.split() and value is not None]

    def get(self, names: str) -> Text | None:
        return next(iter(self.all(names)), None)

    def has(self, names: str) -> bool:
        return any(name in names.split() for name, _ in self.given)
