"""The state of reading one piece of SQL text: its dialect, its lines in the file, and the unit it belongs to."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import NamedTuple

from lineage_pipeline.compiler.identity.holes import has_hole, hole
from lineage_pipeline.compiler.identity.system_tables import system_schema
from lineage_pipeline.compiler.sql.dialects import Dialect, dialect_named
from lineage_pipeline.compiler.sql.draft import Draft, SqlString
from lineage_pipeline.compiler.sql.literals.edits import readable
from lineage_pipeline.compiler.sql.literals.names import URL_QUERY
from lineage_pipeline.compiler.sql.literals.withholding import Marked
from lineage_pipeline.compiler.sql.places import Places
from lineage_pipeline.compiler.sql.strings import placed_value, unquoted
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Token, Tokens, Unreadable, split
from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.plan.facts import Note
from lineage_pipeline.core.plan.query import Location, Name, Plan, Ref
from lineage_pipeline.core.plan.steps import Mention, Step
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.excerpts import masked_line, shortened
from lineage_pipeline.core.redaction.vocabulary import word_parts
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span


class SeenStatement(NamedTuple):
    """A statement that was met: its lines in the file, and the word that says what it does."""

    line: int
    last_line: int
    verb: str
    parsed: bool


@dataclass
class FileState:
    """What all the pieces of one file share. `context` holds the steps that set the script's context so far.

    Where the dialect was only worked out, a statement that it cannot parse is tried with `other_parsers`.
    In a file that `is_pipeline`, Databricks' `LIVE.t` is the pipeline's own table `t`.
    A pipeline's view is looked through if it `stays_in_file`. Without that test, only a temporary one is.
    With `tables_only`, a statement whose tokens plainly show its tables is not parsed.
    `data` gathers the literals that are withheld. For SQL inside other code, `words` gathers the words that are not.
    `query_variables` are those of psql that a query has filled.
    `dynamic_routines` are the bare names of those that put a part of a statement in at run time.
    `redefined` pairs each definition of a routine with the next one.
    `saves_rows_to` is the file in which the client puts the rows of queries.
    `path` is the file whose lines are cited, if its spans name it.
    """

    dialect: Dialect
    holes: Holes
    secrets: Sequence[str]
    notes: set[Note] = field(default_factory=set)
    other_parsers: Sequence[str] = ()
    routines: dict[str, Draft] = field(default_factory=dict)
    packages: dict[tuple[str, ...], Draft] = field(default_factory=dict)
    context: list[Step] = field(default_factory=list)
    words: set[str] | None = None
    data: set[str] = field(default_factory=set)
    statements: list[SeenStatement] = field(default_factory=list)
    query_variables: set[str] = field(default_factory=set)
    dynamic_routines: set[str] = field(default_factory=set)
    saves_rows_to: Location | None = None
    redefined: list[tuple[Draft, Draft]] = field(default_factory=list)
    open_branches: int = 0
    failures: int = 0
    is_pipeline: bool = False
    stays_in_file: Callable[[str], bool] | None = None
    holes_are_lists: bool = False
    tables_only: bool = False
    path: str = ""

    def lines_of(self, text: SourceText) -> Sequence[int]:
        """The line of this file for each line of the text. One from another file has that of the line before it."""
        spans = [text.span(start, start) for start in text.line_starts]
        own = [span.line if span.file in ("", self.path) else 0 for span in spans]
        return list(accumulate(own, lambda last, line: line or last, initial=next(filter(None, own), 1)))[1:]

    def note_data(self, marked: Marked) -> None:
        self.data.update(marked.text[start:end] for start, end, _ in marked.edits)
        if self.words is not None:
            self.words.update(word_parts(self.holes.restore(marked.without_data())))


@dataclass(frozen=True)
class Remote:
    """Another server, on which a query that stands in a string is run."""

    dialect: str
    server: str
    database: str = ""


# BigQuery's `t$20240101` is a partition of `t`, and `t@-3600000` is `t` an hour ago.
_DECORATOR = re.compile(r"\$.*|(?<=\w)@[-\d]+$")
_NO_PLACES = Places(SourceText.written(""))


class Reading(ABC):
    """Reads one piece of SQL: it turns tokens into names, strings and places, and collects notes.

    `mentions` gathers the steps for the references of the statement at hand that its plan does not show.
    """

    def __init__(self, file: FileState, draft: Draft, depth: int = 0, remote: Remote | None = None) -> None:
        self.file = file
        self.draft = draft
        self.dialect = dialect_named(remote.dialect) if remote else file.dialect
        self.family = self.dialect.family
        self.engine = self.dialect.engine
        self.places = _NO_PLACES
        self.mentions: list[Step] = []
        self.shows_expressions = True
        self._columns: dict[tuple[str, bool], str] = {}
        self.depth = depth

    @abstractmethod
    def statements(self, cursor: Cursor, until: Container[str] = ()) -> list[Step]:
        """Read on to the end of the batch, or to a statement that starts with one of the keys."""

    @abstractmethod
    def statement(self, cursor: Cursor) -> list[Step]:
        """Read one statement or block. What cannot be read is noted, and costs nothing else."""

    @abstractmethod
    def inside(self, text: SqlString) -> tuple[Reading, Cursor]:
        """Begin to read SQL that stands in a string."""

    @abstractmethod
    def query_in(self, text: SqlString, remote: Remote | None = None) -> Plan:
        """The query that stands in a string."""

    @abstractmethod
    def guarded(self, tokens: Tokens, read: Callable[[], list[Step]]) -> list[Step]:
        """If reading the tokens fails, note that, and keep the table edges that they plainly show."""

    def for_references(self) -> Reading:
        """A reading of the same text that cites no line, keeps no expression and notes no gap."""
        other = copy(self)
        other.file, other.draft = replace(self.file, notes=set()), replace(self.draft, cited=set(), needs={})
        other.mentions, other.shows_expressions = [], False
        return other

    def line(self, line: int) -> int:
        """The unit may now cite this line."""
        self.draft.cited.add(line)
        return line

    def note(self, code: GapCode, line: int, reason: str) -> None:
        self.file.notes.add(Note(line, code, mask(reason)))

    def not_followed(self, line: int, what: str) -> list[Step]:
        """Note something that may move data. It has no steps."""
        self.note(GapCode.STATEMENT_UNSUPPORTED, self.line(line), f"{what} may move data, and is not followed")
        return []

    def shown(self, text: str) -> str:
        """An expression as it may be stored: on one line, masked, and of a length to read."""
        text = readable(self.file.holes.restore(text))
        return shortened(masked_line(text, self.file.secrets) if "'" in text or '"' in text else text)

    def prose(self, text: str) -> str:
        """A description as it may be stored."""
        return mask(text.strip())

    def text_of(self, token: Token) -> SqlString:
        # A carriage return ends a comment, and REPLACE tells it from a space.
        return SqlString(placed_value(token, self.places.text, self.dialect, line_break="\r"))

    def string(self, token: Token) -> str:
        return self.file.holes.restore(unquoted(token, self.dialect))

    def location(self, path: str, line: int, span: Span | None = None) -> Location:
        """A path, a URL, or `@stage/path`."""
        path = path.partition("?")[0] if URL_QUERY.match(path) else path
        path = mask(self.file.holes.restore(path))
        if (
            self.dialect.name == "databricks"
            and path.startswith("/")
            and not path.startswith(("/dbfs/", "/Workspace/"))
        ):
            path = f"dbfs:{path}"
        if not path.startswith("@"):
            return Location(path, line, span=span)
        stage, _, below = path[1:].partition("/")
        return Location(below, line, self.needed(self.dotted(stage), line), span)

    def column(self, name: str, quoted: bool = False) -> str:
        if (folded := self._columns.get((name, quoted))) is None:
            folded = self._columns[name, quoted] = self.file.holes.restore(self.engine.fold_column(name, quoted))
        return folded

    def column_of(self, token: Token) -> str:
        if token.kind in (Kind.SYMBOL, Kind.BATCH):
            raise Unreadable("a name is missing", token.line)
        return self.column(unquoted(token, self.dialect), token.kind is not Kind.WORD)

    def columns_of(self, tokens: Tokens) -> tuple[str, ...]:
        return tuple(self.column_of(part[0]) for part in split(tokens))

    def ref(self, token: Token) -> Ref:
        """A column's name, for a reference."""
        name = self.column_of(token)
        return Ref((name,), token.line, (self.places.name(token, name),))

    def spans_of(self, tokens: Tokens) -> tuple[Span, ...]:
        """Those of `columns_of`."""
        return tuple(self.ref(part[0]).spans[0] for part in split(tokens))

    def mention(self, table: Name | Location, columns: Iterable[Ref], role: ReferenceRole) -> None:
        """The statement at hand names these columns of the table."""
        if refs := tuple(columns):
            self.mentions.append(Mention(table.line, table, refs, role, names_table=False))

    def table_parts(self, written: Sequence[tuple[str, bool]]) -> tuple[str, ...]:
        """Fold the parts of a table's name, each given with whether it was quoted."""
        if self.family == "bigquery":
            written = [(piece, quoted) for part, quoted in written for piece in part.replace(":", ".").split(".")]
            written[-1] = (_DECORATOR.sub("", written[-1][0]), written[-1][1])
        if self.family == "oracle" and (linked := [at for at, (part, _) in enumerate(written) if "@" in part[1:]]):
            name, _, link = ".".join(part for part, _ in written[linked[0] :]).partition("@")  # A link may have dots.
            server = self.file.holes.restore(link.lower())
            return (server, "", *("", *self.table_parts([*written[: linked[0]], (name, written[linked[0]][1])]))[-2:])
        parts = [self.file.holes.restore(self.engine.fold_table(part, quoted)) for part, quoted in written]
        if len(parts) == 1 and (schema := system_schema(self.family, parts[0])):
            return (schema, parts[0])
        if len(parts) == 3 and parts[0] == "spark_catalog":  # Spark's name for the catalog that it starts in.
            parts[:1] = ["hive_metastore"] if self.engine.scheme == "unitycatalog" else []
        if parts[-1].startswith("#") or (self.file.is_pipeline and parts[:-1] == ["live"]):
            return (parts[-1],)
        # `@schema.t` is a placeholder, while `@t` alone is a table variable.
        return tuple([hole(part[1:]) if part[:1] == "@" and len(parts) > 1 else part for part in parts])

    def dotted(self, text: str) -> tuple[str, ...]:
        """A table's name that was given as a string."""
        if has_hole(text):
            text = self.file.holes.hide(text)
        return self.table_parts([(part.strip('"`[]'), part[:1] == '"') for part in text.strip().split(".")])

    def needed(self, parts: tuple[str, ...], line: int, span: Span | None = None) -> Name:
        self.draft.needs[parts] = None
        return Name(parts, line, span=span)

    def provided(self, name: Name) -> Name:
        self.draft.provides[name.parts] = None
        return name

    def new_name(self, cursor: Cursor) -> Name:
        """Read the name of what a statement creates."""
        self.line(cursor.token.line)
        return self.provided(self.written_name(cursor))

    def name(self, cursor: Cursor) -> Name:
        self.line(cursor.token.line)
        name = self.written_name(cursor)
        self.draft.needs[name.parts] = None
        return name

    def written_name(self, cursor: Cursor) -> Name:
        """Read a name that the unit neither cites nor waits for."""
        line, parts = cursor.token.line, self.name_parts(cursor)
        last = cursor.peek(-2 if cursor.peek(-1).key == ")" else -1)
        return Name(parts, line, span=self.places.name(last, parts[-1]))

    def name_parts(self, cursor: Cursor) -> tuple[str, ...]:
        if cursor.sees("IDENTIFIER", "(") and cursor.take():
            (argument, *_) = cursor.group() or [cursor.token]
            return self.dotted(self.string(argument) if argument.kind is Kind.STRING else hole(argument.text))
        written = [self._name_part(cursor)]
        if self.dialect.name == "informix" and pass_informix_server(cursor):
            part = self._name_part(cursor)
            written += [part] if cursor.key == "." else [("", False), part]
        while cursor.key in (".", "..") and (cursor.peek().is_name or cursor.peek().kind is Kind.NUMBER):
            if cursor.take().key == "..":
                written.append(("", False))
            written.append(self._name_part(cursor))
        return self.table_parts(written)

    def _name_part(self, cursor: Cursor) -> tuple[str, bool]:
        token = cursor.take()
        if token.key in (":", "%") and cursor.token.is_name:
            return self.file.holes.add(cursor.take().text), False
        if token.kind in (Kind.SYMBOL, Kind.BATCH):
            raise Unreadable("a name is missing", token.line)
        text = unquoted(token, self.dialect)
        while self.family == "bigquery" and cursor.key in ("-", ":") and not cursor.token.spaced:
            text += cursor.take().text + cursor.take().text
        return text, token.kind is not Kind.WORD


def pass_informix_server(cursor: Cursor) -> bool:
    """Pass the `:` or the `@server:` that makes the name before it a database's, as in `db@server:owner.t`."""
    colon = 2 if cursor.key == "@" else 0
    is_database = not cursor.token.spaced and cursor.peek(colon).key == ":" and cursor.peek(colon + 1).is_name
    if is_database:
        cursor.at += colon + 1
    return is_database
