"""Treats a custom scanner as a source: runs it, then lists all the items that it has added and not retired."""

import json
from collections import defaultdict
from collections.abc import Callable
from contextlib import AbstractContextManager
from importlib.metadata import entry_points
from pathlib import Path

from lineage_pipeline.core.config.services import Service
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.errors import LineageError, SourceError
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.state.database import Database
from lineage_pipeline.core.state.documents import Documents
from lineage_pipeline.core.text.decoding import decode
from lineage_pipeline.sources.connector import Connector, Objects
from lineage_pipeline.sources.custom.scanner import Scanner
from lineage_pipeline.sources.source import WHOLE_SOURCE

GROUP = "lineage_pipeline.scanners"
_CALLS = ("register", "open", "add", "touch", "remove", "end", "abort")


class CustomSource(Connector):
    """A source of type `custom`. With no entry point or file, its items are pushed through the Python API or MCP."""

    needs = "whatever its scanner needs"
    has_grants = False

    def __init__(self, settings: Service, open_store: Callable[[], AbstractContextManager[Database]]) -> None:
        super().__init__(settings)
        self._open_store = open_store

    def format_of(self, path: str) -> str:
        return "records"

    def may_hold_data(self, path: str, text: str) -> bool:
        """Its items are in the store already, as their only copy."""
        return False

    def objects(self) -> Objects:
        with self._open_store() as database:
            scanner = Scanner(self.name, Documents(database), runs_in_sweep=True)
            if self.service.path or self.service.scanner:
                self._run(scanner)
            stored = scanner.items()
            lacking = scanner.why_incomplete(has_items=bool(stored))
        objects: dict[str, list[records.Record]] = defaultdict(list)
        for record in stored:
            if isinstance(record, records.NodeRecord | records.Page | records.Link):
                node = record.source if isinstance(record, records.Link) else record
                objects[f"{node.namespace.replace('://', '/')}/{node.name}"].append(record)
            else:
                objects[f"jobs/{record.job}"].append(record)
        for described in objects.values():
            jobs = {record.job for record in described if hasattr(record, "job")}
            described += map(
                records.JobRecord, jobs - {record.job for record in described if isinstance(record, records.JobRecord)}
            )
        yield from objects.items()
        if lacking:
            yield WHOLE_SOURCE, Unread(lacking, GapCode.NOT_PUSHED)
        for number, failure in enumerate(scanner.failures, 1):
            yield (
                f"refused/{number}",
                Unread(f"item {failure['index']} of a batch was refused: {failure['error']}", GapCode.SYNTAX_ERROR),
            )

    def _run(self, scanner: Scanner) -> None:
        try:
            if self.service.path:
                _replay(self.service.path, scanner)
            elif points := entry_points(group=GROUP, name=self.service.scanner or ""):
                next(iter(points)).load()(scanner)
            else:
                raise SourceError(f"no installed package has the entry point {self.service.scanner} in {GROUP}")
        except Exception as error:
            scanner.abort()
            raise SourceError(
                mask(str(error) if isinstance(error, LineageError) else f"its scanner raised {error!r}")
            ) from None
        if scanner.abort():
            raise SourceError("its scanner left a scan open, so that scan does not count")


def _replay(path: Path, scanner: Scanner) -> None:
    try:
        lines = decode(path.read_bytes()).split("\n")
    except OSError as error:
        raise SourceError(f"{path}: {error.strerror}") from None
    for number, line in enumerate(lines, 1):
        try:
            arguments = json.loads(line) if line.strip() else None
            if arguments is not None:
                getattr(scanner, _CALLS[_CALLS.index(arguments.pop("call"))])(**arguments)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise SourceError(
                f"{path}:{number}: a line must be a JSON object with a `call` ({', '.join(_CALLS)}) and its arguments"
            ) from None
        except LineageError as error:
            raise SourceError(f"{path}:{number}: {error}") from None
