"""The base class and the helpers for connectors, which read a source through its API or driver."""

from __future__ import annotations

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, count
from typing import Any, ClassVar, NamedTuple

import msgspec

from lineage_pipeline.compiler.identity.engines import engine_named
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.compiler.sql.literals.withholding import may_keep_data, without_data
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.config.services import Service
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import Refused, SignInFailed, SourceError, Throttled, Unreachable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.sources.source import HIDDEN, CatalogSource, Listed, Listing, failed

_FORMATS = {
    ".sql": "sql",
    ".py": "python",
    ".bim": "powerbi",
    "/manifest.json": "dbt",
    "/catalog.json": "dbt",
    ".dataflow.json": "powerbi_dataflow",
}
_KINDS = ("tables", "virtual-columns", "views", "routines", "triggers", "synonyms", "tasks", "pipes", "streams")
# What a location starts with. The text follows, or how to ask for it, or nothing, since the text may not be stored.
_READY, _LATER, _IN_MEMORY = b"=", b">", b"!"
_CHANGED = Unread("it changed after it was listed", GapCode.WORKER_FAILED)
# What an answer of another shape than the vendor documents makes a connector raise.
_MISSHAPEN = (LookupError, TypeError, AttributeError, ValueError)


class Later(NamedTuple):
    """An object that is listed now and fetched later, since that takes more calls.

    If it has no `version`, every sweep fetches it again.
    """

    reference: Any
    version: object = None


Content = str | Sequence[records.Record] | Unread
Objects = Iterable[tuple[str, Content | Later]]


class Connector(CatalogSource):
    """Lists and fetches the objects of one service.

    An object whose path ends in a known suffix, such as `.sql`, is code in that format. Any other holds records.
    """

    outranks_code: ClassVar[bool] = False

    def __init__(self, settings: Service) -> None:
        super().__init__(settings.name or "", settings)
        self.service = settings
        self._offered: set[str] = set()
        self._in_memory: dict[str, str] | None = None

    @abstractmethod
    def objects(self) -> Objects: ...

    def read(self, reference: Any) -> Content:
        """For a connector that lists objects as `Later`."""
        raise NotImplementedError

    def selects(self, *names: object) -> bool:
        """Whether `select` takes the thing that has these names. They are noted, to find the entries that take none."""
        offered = {str(name).casefold() for name in names}
        self._offered |= offered
        return not self.service.select or any(entry.casefold() in offered for entry in self.service.select)

    def part(self, folder: str, objects: Objects) -> Objects:
        """If listing these objects fails, their folder is a gap and nothing in it is retired."""
        found, error = _until_failure(objects)
        return [*found, self._gap(folder, error)] if error else found

    def parts(self, by_folder: Mapping[str, Objects]) -> Objects:
        """Each is a `part`, such as a schema. If all fail with nothing listed, so does what holds them."""
        attempts = {folder: _until_failure(objects) for folder, objects in by_folder.items()}
        found = [listed for objects, _ in attempts.values() for listed in objects]
        errors = {folder: error for folder, (_, error) in attempts.items() if error}
        if errors and not found and len(errors) == len(attempts):
            raise next(iter(errors.values()))
        return [*found, *(self._gap(folder, error) for folder, error in errors.items())]

    def list(self) -> Listing:
        listing: Listing = {}
        self._in_memory = {}
        try:
            for path, content in self.objects():
                free = _unused(mask(_printable(path)), listing)
                listing[free] = self._listed(free, content)
        except (Refused, *_MISSHAPEN) as error:
            raise SourceError(self._cause(error)) from None
        for entry in self.service.select if self._offered else ():
            if entry.casefold() not in self._offered:
                reason = f"`select` names {entry}, and the account sees nothing of that name"
                listing[_unused(f"select/{_printable(entry)}", listing)] = Unread(reason, GapCode.DEFINITION_HIDDEN)
        return listing

    def fetch(self, objects: Sequence[Listed]) -> Mapping[str, str | Unread]:
        if self._in_memory is None and any(listed.location == _IN_MEMORY for listed in objects):
            self.list()  # Another stage made the listing.
        return dict(self._fetched(objects))

    def may_hold_data(self, path: str, text: str) -> bool:
        if self.format_of(path) != "records":
            return super().may_hold_data(path, text)
        dialect = self.settings.dialect or self.connection().dialect
        lines = (line for line in text.split("\n") if line.startswith('{"type":"sql"'))
        statements = (msgspec.json.decode(line, type=records.Sql) for line in lines)
        return any(may_keep_data(sql.text, dialect_named(sql.dialect or dialect)) for sql in statements)

    def reference(self, location: bytes) -> bytes:
        return location[1:] if location[:1] == _LATER else b""

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        """Those that the service refuses when it is asked for each."""
        return [
            path
            for path, reference in vanished.items()
            if reference and is_refused(partial(self.read, msgspec.json.decode(reference)))
        ]

    def in_unlisted_containers(self, vanished: Iterable[str], listed: Collection[str]) -> Collection[str]:
        """For a service that answers alike for a project that is gone and for one that the account may not see."""
        containers = {path.partition("/")[0] for path in listed}
        return [
            path for path in vanished if (first := path.partition("/")[0]) not in containers and self.selects(first)
        ]

    def format_of(self, path: str) -> str:
        return next((name for ending, name in _FORMATS.items() if path.endswith(ending)), "records")

    def locate(self, location: bytes) -> bytes:
        """What a service says is never a path on this machine."""
        return b""

    def names_of(self, path: str) -> tuple[str, ...]:
        parts = [part for part in path.removesuffix(".sql").split("/") if part not in _KINDS]
        return path, ".".join(parts), ".".join(parts[-2:])

    def _gap(self, folder: str, error: Exception) -> tuple[str, Unread]:
        is_hidden, cause = isinstance(error, Refused) and error.is_denial, self._cause(error)
        return f"{folder}/", Unread(cause, GapCode.DEFINITION_HIDDEN) if is_hidden else failed(cause)

    def _cause(self, error: Exception) -> str:
        if isinstance(error, Refused) and error.is_denial:
            return f"{error}. The account needs {self.needs}"
        if isinstance(error, SourceError):
            return str(error)
        return f"its answer is not as documented ({type(error).__name__})"

    def _listed(self, path: str, content: Content | Later) -> Listed | Unread:
        if isinstance(content, Later):
            version = self.sweep_id if content.version is None else str(content.version)
            reference = msgspec.json.encode(content.reference)
            return Listed(path, _LATER + reference, 0, digest(reference, version, self.service.login.url))
        text = self._as_text(path, content)
        if isinstance(text, Unread):
            return text
        if self._in_memory is not None and self.may_hold_data(path, text):
            self._in_memory[path] = text
            return Listed(path, _IN_MEMORY, len(text), digest(text))
        return Listed(path, _READY + text.encode(), len(text), digest(text))

    def _as_text(self, path: str, content: Content) -> str | Unread:
        """Listings are stored, so this is where data and secrets are taken out."""
        if isinstance(content, Unread):
            return content
        dialect = self.settings.dialect or self.connection().dialect
        if isinstance(content, str):
            text = content.encode(errors="replace").decode().replace("\r\n", "\n")
            return mask(without_data(text, dialect_named(dialect)) if self.format_of(path) == "sql" else text)
        kept = (masked(msgspec.to_builtins(_without_its_data(record, dialect))) for record in content)
        return "\n".join(msgspec.json.encode(record).decode() for record in kept)

    def _text_of(self, listed: Listed) -> str | Unread:
        kind, stored = listed.location[:1], listed.location[1:].decode()
        if kind == _IN_MEMORY:
            return (self._in_memory or {}).get(listed.path, _CHANGED)
        return stored if kind == _READY else self._as_text(listed.path, self.read(msgspec.json.decode(stored)))

    def _fetched(self, objects: Sequence[Listed]) -> Iterator[tuple[str, str | Unread]]:
        """One object's failure is that object's gap."""
        for listed in objects:
            try:
                yield listed.path, self._text_of(listed)
            except Throttled:
                raise
            except SourceError as error:
                is_hidden = isinstance(error, Refused) and error.status == 403
                yield listed.path, HIDDEN if is_hidden else Unread(str(error), GapCode.WORKER_FAILED)
            except _MISSHAPEN as error:
                yield listed.path, Unread(self._cause(error), GapCode.WORKER_FAILED)


def is_refused(ask: Callable[[], object]) -> bool:
    """Whether asking for an object gives neither the object nor "not found"."""
    try:
        ask()
    except Throttled:
        raise
    except (SourceError, *_MISSHAPEN) as error:
        return not (isinstance(error, Refused) and error.status in (404, 410))
    return False


def table_at(connection: Connection, *parts: str | None, exact: bool = True) -> records.Ref:
    """From the database to the table. Names that are not `exact` are folded as unquoted ones are."""
    engine = engine_named(connection.dialect or "generic")
    database, schema, name = ("", "", *(engine.fold_table(part, quoted=exact) for part in parts if part))[-3:]
    node = TableKey(engine.namespace(connection.server), "" if engine.two_levels else database, schema, name).id
    return records.Ref(node.namespace, node.name)


def table_node(
    connection: Connection, parts: Sequence[str], columns: Iterable[records.ColumnRecord], **described: Any
) -> records.NodeRecord:
    at, fold = table_at(connection, *parts), engine_named(connection.dialect or "generic").fold_column

    def folded(field: records.ColumnRecord) -> records.ColumnRecord:
        return msgspec.structs.replace(field, name=fold(field.name, True), fields=tuple(map(folded, field.fields)))

    return records.NodeRecord(at.namespace, at.name, DatasetKind.TABLE, tuple(map(folded, columns)), **described)


def grouped(rows: Iterable[Sequence[Any]], width: int) -> Iterator[tuple[tuple[Any, ...], list[tuple[Any, ...]]]]:
    """By their first columns."""
    groups: dict[tuple[Any, ...], list[tuple[Any, ...]]] = defaultdict(list)
    for row in map(tuple, rows):
        groups[row[:width]].append(row[width:])
    yield from groups.items()


def stated(**values: object) -> dict[str, str]:
    return {key: str(value) for key, value in values.items() if value not in (None, "", "null")}


def quoted(*parts: str, mark: str = '"') -> str:
    return ".".join(mark + part.replace(mark, mark * 2) + mark for part in parts)


def _until_failure(objects: Objects) -> tuple[Objects, Exception | None]:
    """What was listed, and the error that ended it. An error that concerns the whole source is raised."""
    found = []
    try:
        for listed in objects:
            found.append(listed)
    except (SourceError, *_MISSHAPEN) as error:
        match error:
            case Throttled() | SignInFailed() | Refused(status=401) | Unreachable(was_sent=False):
                raise
        return found, error
    return found, None


def _without_its_data(record: records.Record, dialect: str | None = None) -> records.Record:
    if not isinstance(record, records.Sql):
        return record
    return msgspec.structs.replace(record, text=without_data(record.text, dialect_named(record.dialect or dialect)))


def _unused(path: str, listing: Listing) -> str:
    """A service may let objects share a name, and one must not replace the other."""
    ending = next(filter(path.endswith, _FORMATS), "")
    numbered = (f"{path.removesuffix(ending)}~{number}{ending}" for number in count(2))
    return next(candidate for candidate in chain([path], numbered) if candidate not in listing)


def _printable(path: str) -> str:
    return "".join(character if character.isprintable() else "_" for character in path)
