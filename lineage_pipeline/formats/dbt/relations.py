"""dbt's `Relation` and `Column` objects, as macros see them."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from typing import Any

from lineage_pipeline.sdk.model import SettingsError
from lineage_pipeline.sdk.source_text import SourceText, Span
from lineage_pipeline.sdk.sql.dialects import canonical_dialect, dialect_named
from lineage_pipeline.sdk.templating import Traceable, concatenated, printed, retraced

CTE_PREFIX = "__dbt__cte__"
_HOLE = re.compile(r"(\{[^{}]*\})")
_ADAPTERS = {"tsql": "sqlserver", "generic": "default"}
_TYPES = {"STRING": "text", "TIMESTAMP": "timestamp", "FLOAT": "float", "INTEGER": "int", "BOOLEAN": "boolean"}


def dialect_of_adapter(adapter: object) -> str | None:
    try:
        return canonical_dialect(adapter) if isinstance(adapter, str) else None
    except SettingsError:
        return None


class Naming:
    """How a project's dialect folds and quotes names."""

    def __init__(self, dialect: str | None) -> None:
        self._dialect = dialect_named(dialect)
        self._quote = "`" if self._dialect.double_quoted_strings else '"'
        self.dialect = self._dialect.name
        self.adapter = _ADAPTERS.get(self.dialect, self.dialect)
        # Only Snowflake's and Oracle's adapters leave names unquoted.
        self.quotes_by_default = self._dialect.family not in ("snowflake", "oracle")

    def parts(self, database: str | None, schema: str | None, identifier: str | None) -> tuple[str, ...]:
        """As the engine keeps them, for names that are written as dbt would write them."""
        database = None if self._dialect.engine.two_levels or not schema else database
        given = filter(None, (database, schema, identifier))
        return tuple(self._folded(part.strip('"`'), self.quotes_by_default or part[0] == '"') for part in given)

    def _folded(self, part: str, quoted: bool) -> str:
        """A hole keeps the letter case of its variable."""
        fold = self._dialect.engine.fold_table
        if "{" not in part:
            return fold(part, quoted)
        return "".join(piece if piece.startswith("{") else fold(piece, quoted) for piece in _HOLE.split(part))

    def written(self, part: str) -> str:
        """A name as the engine keeps it, in quotes if it would otherwise be folded."""
        return part if self._folded(part, self.quotes_by_default) == part else f'"{part}"'

    def column(self, name: str, *, quoted: bool = False) -> str:
        return self._dialect.engine.fold_column(name.strip('"`'), quoted or name[:1] == '"')

    def quote(self, name: object) -> str:
        return f"{self._quote}{name}{self._quote}"


@dataclass(frozen=True)
class Relation(Traceable):
    """`_named_by` is the string by which `ref` or `source` found it, and `_call` is where that call is written."""

    _naming: Naming
    database: str | None
    schema: str | None
    identifier: str | None
    is_cte: bool = False
    _named_by: object = field(default=None, compare=False, repr=False)
    _call: Span | None = field(default=None, compare=False, repr=False)

    type = "table"
    is_table, is_view = True, False
    metadata = {"type": "Relation"}  # noqa: RUF012 - macros only read it

    def __str__(self) -> str:
        parts = self.parts
        text = ".".join(map(self._naming.quote, parts))
        if parts and (name := spelling(parts[-1], self._named_by)):
            text = concatenated([text[: -len(name) - 1], name, text[-1]])
        return printed(text, self._call) if self._call else text

    @property
    def parts(self) -> tuple[str, ...]:
        names = (self.database, self.schema, self.identifier)
        return self._naming.parts(*(None if name is None else str(name) for name in names))

    @property
    def name(self) -> str | None:
        return self.identifier

    table = name

    @property
    def project(self) -> str | None:
        return self.database

    @property
    def dataset(self) -> str | None:
        return self.schema

    def render(self) -> str:
        return str(self)

    def get(self, key: str, default: object = None) -> object:
        return self.metadata if key == "metadata" else default

    def include(self, database: bool = True, schema: bool = True, identifier: bool = True) -> Relation:
        kept = {"database": database, "schema": schema, "identifier": identifier}
        return self.replace_path(**{part: None for part, keep in kept.items() if not keep})

    def without_identifier(self) -> Relation:
        return self.include(identifier=False)

    def replace_path(self, **path: Any) -> Relation:
        return replace(self, **path)

    def incorporate(self, path: dict[str, Any] | None = None, **_: object) -> Relation:
        return self.replace_path(**(path or {}))

    def quote(self, **_: object) -> Relation:
        return self


@dataclass(frozen=True)
class RelationColumn:
    """A column. One that `is_rest` stands for all undeclared columns, and its name is a hole."""

    _naming: Naming
    name: str
    dtype: str = "text"
    is_rest: bool = False

    char_size = numeric_precision = numeric_scale = None

    @property
    def column(self) -> str:
        return self.name

    @property
    def quoted(self) -> str:
        return self.name if self.is_rest else retraced(self._naming.quote(self.name), [self.name])

    @property
    def data_type(self) -> str:
        return self.dtype

    def is_string(self) -> bool:
        return any(word in self.dtype.lower() for word in ("char", "text", "string"))

    def is_number(self) -> bool:
        return any(word in self.dtype.lower() for word in ("int", "num", "dec", "float", "double", "real"))

    is_numeric = is_integer = is_float = is_number

    def string_size(self) -> int:
        return 256


def spelled_name(identifier: str) -> str:
    """What a `ref` calls the relation. Only an ephemeral model's CTE has another name for certain."""
    return identifier[len(CTE_PREFIX) :] if identifier.lower().startswith(CTE_PREFIX) else identifier


def spelling(name: str, written: object) -> SourceText | None:
    """The name with the places of the string that spells it, if it does. An alias gives a table another name."""
    if isinstance(written, SourceText) and len(written) == len(name) and written.lower() == name.lower():
        return SourceText(name, written.runs)
    return None


def translate_type(name: object) -> str:
    return _TYPES.get(str(name).upper(), str(name))
