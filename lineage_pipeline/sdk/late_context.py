"""What the reader of a late unit is handed: the declarations of all files, and the tables' columns."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, TypeVar

import msgspec

from lineage_pipeline.compiler.sql.dialects import dialect_named
from lineage_pipeline.core.model.errors import PluginFailed, Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.settings import Variables
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.deferred import Deferred
from lineage_pipeline.sdk.late_units import Found, Lowered, Surroundings
from lineage_pipeline.sdk.manifest import Format, function_of
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.stored_documents import StoredDocument, document_key
from lineage_pipeline.sdk.text import Text

_Embedded = Callable[[str], Callable[[Recorder, EmbeddedCode], None]]
_Declared = TypeVar("_Declared")

_shared_document = lru_cache(maxsize=64)(StoredDocument)


@lru_cache(maxsize=64)
def _shared_value(encoded: bytes, kind: type) -> Any:
    return msgspec.json.decode(encoded, type=kind)


class LateContext(Context):
    """Records one job, as a `Context` does. It sees no files: what it needs of them must have been declared.

    Each answer is remembered, so the unit is read again only when one of them changes.
    """

    def __init__(self, body: bytes, surroundings: Surroundings, embedded: _Embedded) -> None:
        self._deferred = msgspec.json.decode(body, type=Deferred)
        self._surroundings = surroundings
        nothing = _Unreachable(surroundings.source, surroundings.path, embedded)
        self._variables = Variables(self._deferred.options.variables)
        options = msgspec.structs.replace(self._deferred.options, variables=self._variables)
        super().__init__(self._deferred.excerpt, options, nothing, nothing)

    @cached_property
    def text(self) -> Text:
        """The code that was given to `read_later`."""
        return self._deferred.text

    def declared(self, key: str) -> list[Any]:
        """The values that files have declared under this key: first those of this source, in the order of paths."""
        return [msgspec.json.decode(declaration.value) for declaration in self._found(key)]

    def declared_as(self, key: str, kind: type[_Declared]) -> list[_Declared]:
        """The same as objects of a class, for large values that many units ask for. Do not change them."""
        decode: Callable[[bytes, type], Any] = _shared_value
        return [decode(bytes(declaration.value), kind) for declaration in self._found(key)]

    def document(self, source: str, path: str) -> Any:
        """What that file has given to `declare_document`, or None. Do not change it, as other units share it.

        Its texts can be cited and edited. Those from another source are cited where this unit starts.
        """
        if (found := next(iter(self._surroundings.declared(document_key(source, path))), None)) is None:
            return None
        if source != self._surroundings.source:
            return StoredDocument(bytes(found.value), path, self.text.place).value
        document = _shared_document(bytes(found.value), path)
        for file in (path, "") if path == self.path else (path,):
            self.recorder.builder.quote(file, document.quoted)
        return document.value

    def columns_of(self, table: str) -> list[str] | None:
        """Those of a table such as `sales.orders`, in order. None unless all of them are known."""
        dialect = dialect_named(self.options.dialect)
        schema = self._surroundings.schema(dialect.name, tuple(map(dialect.engine.fold_table, table.split("."))))
        return [column.name for column in schema.columns] if schema.complete else None

    def lower(self, format: Format) -> Lowered:
        if format.read_late is None:
            raise PluginFailed("it calls `read_later`, and its manifest has no `read_late`")
        read = function_of(format.read_late)
        try:
            facts = self.gather(lambda: read(self.text, self), format.name)
        except Unparsable as error:
            self.gap(str(error), error.line, GapCode.SYNTAX_ERROR)
            facts = self.recorder.facts()
        if len(facts.units) != 1 and not facts.unread:
            raise PluginFailed("its `read_late` must record one job, and cannot define routines or decline")
        return Lowered(
            facts, self.options.dialect, facts.declarations, variables_used=tuple(sorted(self._variables.used))
        )

    def _found(self, key: str) -> list[Found]:
        return sorted(self._surroundings.declared(key), key=lambda one: one.source != self._surroundings.source)

    def _recorded_facts(self) -> FileFacts:
        return self.recorder.facts()


class _Unreachable:
    """Stands in for the other files and formats, which are out of reach while units link."""

    def __init__(self, source: str, path: str, embedded: _Embedded) -> None:
        self.source = source
        self.path = path
        self._embedded = embedded

    def embedded(self, language: str) -> Callable[[Recorder, EmbeddedCode], None]:
        return self._embedded(language)

    def script_reader(self, path: str, text: str) -> None:
        return None

    def text(self, path: str) -> str | None:
        return None

    def texts(self, paths: Sequence[str]) -> list[str | None]:
        return [None] * len(paths)

    def find(self, tail: str) -> tuple[str, ...]:
        return ()

    def below(self, folder: str, suffix: str = "") -> tuple[str, ...]:
        return ()

    def matching(self, pattern: str) -> tuple[str, ...]:
        return ()

    def why_unclaimed(self) -> Unread | None:
        return None

    def suffix(self) -> str:
        return posixpath.splitext(self.path)[1].lower()

    def read_instead(self, format_name: str) -> None:
        return None
