"""Records the reads and writes of tables, files and topics."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import Basis
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import Column, DatasetKind
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.query import Change, Location, Name, Plan, Read, Select, Star, Write, WriteMode
from lineage_pipeline.core.plan.steps import Define, Mention, Mount, Run, Step
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.connections import UNKNOWN_CONNECTION
from lineage_pipeline.sdk.files.paths import data_path
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.onelake import LakehouseNames, in_onelake, lakehouse_table
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.text import Text, joined, separated, span_of, used_at

_HOLE_OR_SCHEME = re.compile(r"zqhole\d+x|^[\w+]+:(?://)?|\.\w{1,8}$", re.IGNORECASE)
_NO_PATH = re.compile(r"\n|<\w+ \w+=")  # Several lines, or markup.
_TABULAR = re.compile(r"\.(?:csv|tsv|parquet|avro|orc)(?:\.gz)?$", re.IGNORECASE)
_LAST_PART = re.compile(r"""([^."`\[\]\s](?:[^."`\[\]]*[^."`\[\]\s])?)["`\]]?\s*$""")
_JOB_FOLDER = re.compile(r"(?:file:/*|/)?synfs:?/+(?:notebook/|nb_resource/)?(?:\d+|zqhole\d+x|[0-9a-f-]{36})/+")
_RUNS_BESIDE = (".ipynb",)


class End(NamedTuple):
    """One end of a transfer: a dataset as the code names it. If its name is unknown, `name` is None."""

    name: Name | Location | None
    basis: Basis
    connection: Connection | None = None
    is_unknown_file: bool = False
    locations: tuple[Location, ...] = ()
    is_model: bool = False

    def stored_in(self, folder: End) -> End:
        """As an external table, which a write creates over that folder."""
        return self._replace(locations=(folder.name,)) if isinstance(folder.name, Location) else self

    def unnamed(self, use: str) -> str:
        """The reason of its gap, where it is `read` or `written`."""
        return f"{'the file that' if self.is_unknown_file else 'what'} is {use} here is named at run time"

    @property
    def key(self) -> str:
        return self.name.path if isinstance(self.name, Location) else self.name.parts[-1] if self.name else ""

    @property
    def written(self) -> str:
        """The path, or the name with its qualifiers."""
        return ".".join(self.name.parts) if isinstance(self.name, Name) else self.key


class Transfers:
    """Records the reads and writes that are written at one place in the code."""

    def __init__(self, recorder: Recorder, place: Span) -> None:
        self.recorder = recorder
        self.place = place
        self._relational = Relational(recorder, place)

    def file(self, path: Text) -> End:
        """A path or a URL. A name that is nothing but holes would join unrelated jobs, so it is none."""
        self.recorder.settings_used |= path.settings
        path = self._behind_session_mount(path)
        path = in_onelake(path, self.recorder.lakehouse, self.recorder.shared(LakehouseNames), self.recorder.tree)
        if parts := lakehouse_table(path):
            return self.table(*parts, connection=Connection("spark"))
        if not re.search(r"[^\W_]", _HOLE_OR_SCHEME.sub("", path)) or _NO_PATH.search(path.strip()):
            return End(None, path.basis, is_unknown_file=True)
        found = data_path(self.recorder, path, runs_beside=self.recorder.tree.path.lower().endswith(_RUNS_BESIDE))
        found = re.sub(r"(?<=://)[^/@]*:[^/]*@|(?<=\w)\?\w+=.*", "", found)
        if not found.startswith("file:"):
            found = re.sub(r"(?<=[^:/])//+|(?<=:/)(?<!hdfs:/)/+(?=/)", _one_slash, found)
        return End(self._location(found, path), path.basis)

    def _behind_session_mount(self, path: Text) -> Text:
        """Synapse and Fabric show a mount below a folder of the running job: `/synfs/7/raw/a.csv`."""
        if (found := _JOB_FOLDER.match(path)) is None:
            return path
        below = path.part(found.end())
        points = (point for point in self.recorder.mounts if f"{below}/".startswith(f"{point}/"))
        if (point := max(points, key=len, default=None)) is None:
            job = self.recorder.hole("job", self.place)
            return joined([Text("/synfs/", self.place), job, Text("/", self.place), below])
        return joined([self.recorder.mounts[point], below.part(len(point))])

    def staged(self, path: Text, connection: Connection) -> End:
        """Snowflake's `@stage/path`, named as its SQL names it. Any other path is a file."""
        if not path.startswith("@"):
            return self.file(path)
        name, _, below = path.part(1).partition("/")
        stage = self.table(path.part(1, len(name) + 1), connection=connection)
        if not isinstance(stage.name, Name):
            return stage
        return End(replace(self._location(below, path), stage=stage.name), path.basis, connection)

    def in_bucket(self, scheme: str, bucket: Text | None, key: Text | None) -> End:
        if key is not None and "://" in key:
            return self.file(key)
        bucket = bucket if bucket is not None else self.recorder.hole("bucket", self.place)
        prefix = [] if "://" in bucket else [Text(f"{scheme}://", self.place)]
        return self.file(joined([*prefix, bucket, *([Text("/", self.place), key] if key else [])]))

    def channel(self, scheme: str, broker: str | None, name: Text) -> End:
        """A topic or a queue. A broker that nothing names is `default`."""
        known = broker and not self.recorder.holes.occurs_in(broker)
        server = (broker or "").split(",")[0].strip().rpartition("/")[2].rpartition("@")[2] if known else "default"
        if self.recorder.holes.is_whole(name) or not name:
            return End(None, name.basis)
        return End(self._location(f"{scheme}://{server}/{name}", name), name.basis)

    def table(self, *parts: Text | None, connection: Connection = UNKNOWN_CONNECTION) -> End:
        """From the outermost part to the table's own name. Any may have dots of its own."""
        given = [part for part in parts if part]
        if not given:
            return End(None, self.recorder.hole("table", self.place).basis)
        text = separated(".", given)
        self.recorder.settings_used |= text.settings
        if self.recorder.holes.is_whole(given[-1]) and all(map(self.recorder.holes.is_whole, given)):
            return End(None, text.basis)
        written = text.replace(":", ".").partition("$")[0] if connection.dialect == "bigquery" else str(text)
        names = self.recorder.builder.sql(connection.dialect).name_parts(written)
        last = _LAST_PART.search(written, written.rfind(".") + 1)
        name = self._name(names, text.group(last, 1) if last else text) if names else None
        return End(name, text.basis, connection)

    def table_in_parts(self, parts: Sequence[Text], connection: Connection) -> End:
        """Each part is a name as the catalog has it, and so needs no quotes."""
        engine = engine_named(self.recorder.builder.sql(connection.dialect).dialect.name)
        names = [self.recorder.holes.restore(engine.fold_table(part, quoted=True)) for part in parts]
        return End(self._name(names, parts[-1]), joined(parts).basis, connection)

    def frame(self, source: End) -> Frame:
        """The rows of a dataset. The read is recorded once a job needs them."""
        if source.name is None:
            gap = self.recorder.gap(self.place, GapCode.NAME_UNKNOWN, source.unnamed("read"))
            frame = self._relational.opaque([], "")
            frame.step, frame.caveats = self.recorder.placed(self.recorder.here(0), [frame.step, gap]), ()
            return frame
        self.recorder.job.read.add(source.written)
        frame = self.recorder.frame(self.place, Read(source.name), basis=source.basis, connection=source.connection)
        frame.may_have_no_columns = isinstance(source.name, Location) and not _TABULAR.search(source.key)
        return frame

    def read(self, source: End) -> Frame:
        return self.recorder.needs(self.frame(source))

    def write(
        self, target: End, frame: Frame, mode: WriteMode = WriteMode.INSERT, columns: Sequence[str] | None = None
    ) -> None:
        """By name; or by position, to `columns` or, if those are empty, to all."""
        self.recorder.needs(frame)
        if not self._is_named(target) or target.name is None:
            return
        target = self.here(target)
        assert target.name is not None
        line, rows = (
            self.place.line,
            Select(frame.read(self.place.line), (Star(self.place.line, span=self.place.generated()),)),
        )
        step: Step
        # What a job has read itself, or cannot name in full, it does not get to define.
        is_whole = mode is WriteMode.OVERWRITE and columns is None
        is_staged = isinstance(target.name, Location) and target.name.stage is not None
        if is_whole and not is_staged and not self._may_be_read(target) and "{" not in target.key:
            kind = DatasetKind.FILE if isinstance(target.name, Location) else DatasetKind.TABLE
            step = Define(line, target.name, kind, rows=rows, locations=target.locations, is_model=target.is_model)
        else:
            if target.locations:
                self.define_external(target, [End(location, target.basis) for location in target.locations])
            write = Write(target.name, mode, rows, tuple(map(str, columns or ())), columns is None)
            step = _writing(line, replace(write, column_spans=self._spans(columns or ())))
        self.touch(target)
        self.recorder.add(self.place, [step], target.basis.weakest(frame.basis), target.connection)
        self.recorder.add(self.recorder.here(0), frame.gaps_if_stored)

    def define_view(self, target: End, frame: Frame) -> None:
        if self._is_named(target) and isinstance(name := self.here(target).name, Name):
            line = self.place.line
            rows = Select(self.recorder.needs(frame).read(line), (Star(line, span=self.place.generated()),))
            step = Define(line, name, DatasetKind.VIEW, rows=rows)
            self.recorder.add(self.place, [step], target.basis.weakest(frame.basis), target.connection)
            self.recorder.add(self.recorder.here(0), frame.gaps_if_stored)

    def define_temporary(self, name: Text, frame: Frame) -> None:
        """A view that ends with the session, so it is no dataset."""
        recorder, line, written = self.recorder, self.place.line, self.recorder.holes.restore(name).lower()
        rows = Select(recorder.needs(frame).read(line), (Star(line),))
        recorder.offer_view(written, lambda: self.define_temporary(name, frame))
        recorder.add(self.place, [Define(line, Name((written,), line), rows=rows, temporary=True)])
        recorder.add(recorder.here(0), frame.gaps_if_stored)

    def define_external(self, target: End, files: Sequence[End]) -> None:
        if self._is_named(target):
            locations = tuple(file.name for file in files if isinstance(file.name, Location))
            step = Define(self.place.line, target.name, complete=False, locations=locations)
            self.recorder.add(self.place, [step], target.basis, target.connection)

    def mount(self, folder: End, source: End) -> None:
        """In any file, the paths below this folder of DBFS are those below the source."""
        if folder.name and isinstance(source.name, Location):
            self.recorder.add(self.place, [Mount(self.place.line, folder.key, source.name)], source.basis)

    def describe(self, target: End, columns: tuple[Column, ...], *, complete: bool = True) -> None:
        """A table's columns, as code states them. A name with a hole may stand for many tables."""
        if columns and isinstance(name := self.here(target).name, Name) and "{" not in target.key:
            step = Define(self.place.line, name, columns=columns, complete=complete, documented=True)
            step = replace(step, column_spans=self._spans([column.name for column in columns]))
            self.recorder.add(self.place, [step], target.basis, target.connection)

    def mention(
        self, target: End, columns: Sequence[str], role: ReferenceRole = ReferenceRole.READ, *, names_table: bool = True
    ) -> None:
        """The code names the dataset and these columns, but moves no data. That gives references and no edge."""
        if name := self.here(target).name:
            step = Mention(self.place.line, name, tuple(map(self._relational.reference, columns)), role, names_table)
            self.recorder.add(self.place, [step], target.basis, target.connection)

    def touch(self, target: End, rows: Plan | None = None) -> None:
        """A write of which no column is known."""
        if self._is_named(target) and (name := self.here(target).name):
            step = _writing(self.place.line, Write(name, WriteMode.INSERT, rows, by_name=True))
            self.recorder.add(self.place, [step], target.basis, target.connection)

    def pour(self, target: End, frames: Sequence[Frame], reason: str = "") -> None:
        """A write of data that comes from these frames, in a way that is not followed."""
        self.touch(target, self._relational.rows_of([self.recorder.needs(frame) for frame in frames]))
        if unseen := [gap for frame in frames for gap in frame.unseen_sources]:
            self.recorder.add(self.recorder.here(0), unseen)
        if frames and reason and target.name:
            self.recorder.report(self.place, GapCode.OPERATION_UNSUPPORTED, reason)

    def copy(self, source: End, target: End) -> None:
        self.deliver(target, self.frame(source))

    def deliver(self, target: End, frame: Frame) -> None:
        """Rows as they are. A file that need not be a table at all has no columns to follow."""
        if frame.may_have_no_columns and not isinstance(target.name, Name):
            self.pour(target, [frame])
        else:
            self.write(target, frame)

    def here(self, target: End) -> End:
        """A dataset that was named in one place may be written in another file."""
        if (name := target.name) is None:
            return target
        span = used_at(name.span, self.place) if name.span else self.place.generated()
        return target._replace(name=replace(name, line=span.line, span=span))

    def _name(self, parts: Sequence[str], last: Text) -> Name:
        span = self._span(parts[-1], last)
        return Name(tuple(mask(str(part)) for part in parts), span.line, span=span)

    def _location(self, path: str, written: Text) -> Location:
        span = self._span(path, written)
        return Location(mask(str(self.recorder.holes.restore(path))), span.line, span=span)

    def _span(self, name: str, written: Text) -> Span:
        """A name that is not as it is written, such as a path from another folder, cannot be edited there."""
        return span_of(written if name.lower() == written.lower() else Text(name, written.place.spelling), self.place)

    def _spans(self, names: Sequence[str]) -> tuple[Span, ...]:
        is_placed = any(isinstance(name, Text) for name in names)
        return tuple(span_of(name, self._relational.place_of(name)) for name in names) if is_placed else ()

    def _may_be_read(self, target: End) -> bool:
        """Whether the job has read it. `orders` may be `raw.orders`, which `mart.orders` is not."""
        own, read = target.written, self.recorder.job.read
        if not isinstance(target.name, Name):
            return own in read
        return any(f".{own}".endswith(f".{other}") or other.endswith(f".{own}") for other in read)

    def _is_named(self, target: End) -> bool:
        if target.name is None:
            self.recorder.report(self.place, GapCode.NAME_UNKNOWN, target.unnamed("written"))
        return target.name is not None


def _one_slash(found: re.Match[str]) -> str:
    """Paths that are joined piece by piece often double a slash."""
    return "" if found.string[found.start() - 1] == "/" else "/"


def _writing(line: int, write: Write) -> Step:
    return Run(line, Change((write,)))
