"""Column edges as the `columnLineage` and `lineage` facets."""

from collections.abc import Iterable
from functools import lru_cache

from msgspec import Raw, Struct

from lineage_pipeline.core.model.edges import DIRECT_ROLES, ROW_ROLES, ColumnEdge, Role
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json, encoded

_REFERENCE, _IDENTITY = Role.REFERENCE, Role.IDENTITY  # An enum's attributes are slow to look up.

# For each source column, the edges through which it acts.
_Sources = dict[tuple[NodeId, str], list[ColumnEdge]]


class _InputField(Struct, gc=False):
    namespace: str
    name: str
    field: str
    transformations: Raw


class _LineageInput(Struct, gc=False):
    namespace: str
    name: str
    type: str
    field: str
    transformations: Raw


class ColumnLineage:
    """The edges into one dataset, grouped and encoded as the facets want them. `facet` is None if there are none."""

    def __init__(self, edges: Iterable[ColumnEdge]) -> None:
        columns: dict[str, _Sources] = {}
        rows: _Sources = {}
        for edge in edges:
            if edge.src is None or edge.role is _REFERENCE:
                continue
            if edge.dst_column and edge.role not in ROW_ROLES:
                sources = columns.setdefault(edge.dst_column, {})
            elif edge.role not in DIRECT_ROLES:
                sources = rows
            else:
                continue
            sources.setdefault((edge.src, edge.src_column), []).append(edge)
        fields, lineage_fields = {}, {}
        for column, sources in columns.items():
            input_fields, inputs = _inputs(sources)
            fields[column], lineage_fields[column] = {"inputFields": input_fields}, {"inputs": inputs}
        of_rows, self._row_inputs = _inputs(rows)
        self._fields = encoded(lineage_fields) if columns else None
        self.facet = (
            encoded(spec.facet(spec.COLUMN_LINEAGE, fields=fields, dataset=of_rows or None))
            if columns or rows
            else None
        )

    def explicit(self, inputs: Iterable[NodeId]) -> Json:
        """The body of a `lineage` facet or entry. It outranks `columnLineage`, so it has to carry the columns too."""
        whole = [{"namespace": node.namespace, "name": node.name, "type": "DATASET"} for node in inputs]
        body: Json = {"inputs": [*whole, *self._row_inputs]}
        if self._fields is not None:
            body["fields"] = self._fields
        return body


def _inputs(sources: _Sources) -> tuple[list[_InputField], list[_LineageInput]]:
    """As each of the two facets lists them."""
    input_fields, inputs = [], []
    for (node, column), edges in sources.items():
        if len(edges) == 1:
            role = edges[0].role
            described, plain = _transformations((role, "" if role is _IDENTITY else edges[0].expression))
        else:
            described, plain = _transformations(*[(edge.role, edge.expression) for edge in edges])
        input_fields.append(_InputField(node.namespace, node.name, column, described))
        inputs.append(_LineageInput(node.namespace, node.name, "DATASET", column, plain))
    return input_fields, inputs


@lru_cache(4096)
def _transformations(*uses: tuple[Role, str]) -> tuple[Raw, Raw]:
    """One for each role, with its expressions as the description, and without."""
    expressions: dict[Role, dict[str, None]] = {}
    for role, expression in uses:
        expressions.setdefault(role, {})[expression] = None
    described, plain = [], []
    for role, texts in expressions.items():
        plain.append({"type": "DIRECT" if role in DIRECT_ROLES else "INDIRECT", "subtype": role})
        description = "" if role is _IDENTITY else "; ".join(filter(None, texts))
        described.append(plain[-1] | {"description": description} if description else plain[-1])
    return encoded(described), encoded(plain)
