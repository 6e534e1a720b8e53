"""Finds the columns in a schema document: BigQuery's, Avro's, Spark's, a JSON Schema, or a plain list or mapping."""

from yaml import MappingNode, Node, ScalarNode, SequenceNode

from lineage_pipeline.sdk.documents.yaml import scalar_text
from lineage_pipeline.sdk.model import Column, GapCode, Unparsable
from lineage_pipeline.sdk.plans import Note
from lineage_pipeline.sdk.redaction import mask
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.dialects import Engine
from lineage_pipeline.sdk.text import Text

_LISTS = ("fields", "columns", "properties", "schema")
_MOST_COLUMNS = 100_000
_DEEPEST_FIELDS = 15


class SchemaReader:
    """`notes` tell of columns that the file leaves to a tool's own YAML tag, such as `!include`.

    `spans` are those of the names of the table's columns.
    """

    def __init__(self, document: Text, engine: Engine) -> None:
        self.spans: list[Span] = []
        self._document = document
        self.notes: list[Note] = []
        self._engine = engine
        self._count = 0

    def table(self, root: Node) -> tuple[tuple[Column, ...], str | None]:
        listed = _listed(root)
        columns, left_out = self._columns(listed or root, depth=0)
        reason = "the columns that a custom YAML tag brings in are not read"
        self.notes = [Note(node.start_mark.line + 1, GapCode.SCHEMA_FILE_UNREADABLE, reason) for node in left_out]
        if not columns and not left_out:
            raise Unparsable(1, "it lists no columns")
        return columns, _text(root, "description", "doc") if listed else None

    def _columns(self, node: Node, depth: int) -> tuple[tuple[Column, ...], list[Node]]:
        if _is_custom(node):
            return (), [node]
        entries = (
            node.value
            if isinstance(node, MappingNode)
            else [(None, item) for item in node.value]
            if isinstance(node, SequenceNode)
            else []
        )
        columns, left_out = [], []
        for key, entry in entries:
            written = key if isinstance(key, ScalarNode) else entry
            name = written.value if isinstance(written, ScalarNode) else _text(entry, "name", "column_name")
            if _is_custom(entry) or not name:
                left_out.append(entry)
            else:
                written = _child(written, "name", "column_name") or written
                if not depth and isinstance(written, ScalarNode):
                    self.spans.append(scalar_text(self._document, written).stripped().place)
                columns.append(self._column(name, entry if key or not isinstance(entry, ScalarNode) else None, depth))
        return tuple(columns), left_out

    def _column(self, name: str, entry: Node | None, depth: int) -> Column:
        self._count += 1
        if self._count > _MOST_COLUMNS or depth > _DEEPEST_FIELDS:
            raise Unparsable(1, "it is too large or too deep once its YAML aliases are expanded")
        name = self._engine.fold_column(mask(name))
        if not isinstance(entry, MappingNode):
            return Column(name, mask(entry.value) or None if isinstance(entry, ScalarNode) else None)
        fields, left_out = self._columns(nested, depth + 1) if (nested := _listed(entry)) else ((), [])
        stated = _text(entry, "type", "data_type")
        if stated and (_text(entry, "mode") or "").upper() == "REPEATED":
            stated = f"ARRAY<{stated}>"
        return Column(name, stated, _text(entry, "description", "doc", "comment"), () if left_out else fields)


def _child(node: Node, *keys: str) -> Node | None:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for key, value in pairs if isinstance(key, ScalarNode) and key.value.lower() in keys), None)


def _listed(node: Node) -> Node | None:
    found = [child for key in _LISTS if (child := _child(node, key)) and not isinstance(child, ScalarNode)]
    return (_child(found[0], "fields") if found[0] is _child(node, "schema") else None) or found[0] if found else None


def _text(node: Node, *keys: str) -> str | None:
    child = _child(node, *keys)
    is_text = isinstance(child, ScalarNode) and not _is_custom(child) and not child.tag.endswith(":null")
    return mask(child.value.strip()) or None if child and is_text else None


def _is_custom(node: Node) -> bool:
    return bool(node.tag.startswith("!"))
