"""Column edges as the `columnLineage` and `lineage` facets."""

from collections.abc import Iterable

from lineage_pipeline.core.model.edges import DIRECT_ROLES, ROW_ROLES, ColumnEdge, Role
from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.outputs.openlineage import spec
from lineage_pipeline.outputs.openlineage.spec import Json

_TRANSFORMATIONS = {
    role: {"type": "DIRECT" if role in DIRECT_ROLES else "INDIRECT", "subtype": role.value} for role in Role
}
_REFERENCE, _IDENTITY = Role.REFERENCE, Role.IDENTITY  # An enum's attributes are slow to look up.

# For each source column, the expressions through which it acts, by role.
_Sources = dict[tuple[NodeId, str], dict[Role, list[str]]]


class ColumnLineage:
    """The edges into one dataset, grouped as the facets want them. Each method builds fresh dicts."""

    def __init__(self, edges: Iterable[ColumnEdge]) -> None:
        self._columns: dict[str, _Sources] = {}
        self._rows: _Sources = {}
        for edge in edges:
            if edge.src is None or edge.role is _REFERENCE:
                continue
            if edge.dst_column and edge.role not in ROW_ROLES:
                sources = self._columns.setdefault(edge.dst_column, {})
            elif edge.role not in DIRECT_ROLES:
                sources = self._rows
            else:
                continue
            sources.setdefault((edge.src, edge.src_column), {}).setdefault(edge.role, []).append(edge.expression)

    def __bool__(self) -> bool:
        return bool(self._columns or self._rows)

    def facet(self) -> Json:
        fields = {column: {"inputFields": _input_fields(sources)} for column, sources in self._columns.items()}
        return spec.facet(spec.COLUMN_LINEAGE, fields=fields, dataset=_input_fields(self._rows) or None)

    def explicit(self, inputs: Iterable[NodeId]) -> Json:
        """The body of a `lineage` facet or entry. It outranks `columnLineage`, so it has to carry the columns too."""
        whole = [{"namespace": node.namespace, "name": node.name, "type": "DATASET"} for node in inputs]
        body: Json = {"inputs": whole + _lineage_inputs(self._rows)}
        if self._columns:
            body["fields"] = {column: {"inputs": _lineage_inputs(sources)} for column, sources in self._columns.items()}
        return body


def _input_fields(sources: _Sources) -> list[Json]:
    return [
        {
            "namespace": node.namespace,
            "name": node.name,
            "field": column,
            "transformations": [_described(role, expressions) for role, expressions in roles.items()],
        }
        for (node, column), roles in sources.items()
    ]


def _lineage_inputs(sources: _Sources) -> list[Json]:
    return [
        {
            "namespace": node.namespace,
            "name": node.name,
            "type": "DATASET",
            "field": column,
            "transformations": [_TRANSFORMATIONS[role].copy() for role in roles],
        }
        for (node, column), roles in sources.items()
    ]


def _described(role: Role, expressions: list[str]) -> Json:
    transformation = _TRANSFORMATIONS[role].copy()
    if role is not _IDENTITY:
        description = "; ".join(filter(None, dict.fromkeys(expressions))) if len(expressions) > 1 else expressions[0]
        if description:
            transformation["description"] = description
    return transformation
