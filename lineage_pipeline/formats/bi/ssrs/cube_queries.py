"""Joins a dataset in MDX to the measures and attributes of its cube, which may be in any source."""

import re
from collections.abc import Collection
from html import unescape

from lineage_pipeline.formats.bi.mdx.formulas import MdxReader
from lineage_pipeline.formats.bi.mdx.query import MdxQuery
from lineage_pipeline.formats.bi.mdx.schema import CubeSchema, cube_key
from lineage_pipeline.formats.bi.mdx.syntax import MDX, MEASURES, outline
from lineage_pipeline.formats.bi.ssrs.copies import nearest_copies
from lineage_pipeline.sdk.expressions import Identifier, parse
from lineage_pipeline.sdk.frames.formulas import Formula, Use, unknown_value
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.late_context import LateContext
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode, Role
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.semantic import ModelScope, SemanticModel
from lineage_pipeline.sdk.sql.dialects import SSAS
from lineage_pipeline.sdk.text import Text

# Each field's name and its binding. One without a name is only tested by a filter.
BoundFields = Collection[tuple[Text, Text]]

_AXIS = re.compile(r"\bON\s+(?:COLUMNS|0|AXIS\s*\(#\))\s*(?:,|FROM\b)", re.IGNORECASE)
# The designer binds a field to a small XML document. OLE DB gives `[Day].[Year].[Year].[MEMBER_CAPTION]`.
_UNIQUE_NAME = re.compile(r'UniqueName="([^"]*)"')
_PROPERTY_NAME = re.compile(r'\bPropertyName="([^"]*)"')
_ENTITY = re.compile(r"&#?\w+;")
_BY_NAME = Basis(Confidence.INFERRED, "only one cube among the files has this name")


def is_mdx(query: str) -> bool:
    return "[measures]" in query.lower() and _AXIS.search(outline(query)) is not None


def cube_rows(query: MdxQuery, catalog: str, fields: BoundFields, context: LateContext) -> Frame:
    cube = _find(query.cube, catalog, context)
    scope = ModelScope(context.recorder, SemanticModel(SSAS, cube.database, server=cube.server))
    scope.rows(query.cube.changed(cube.name), query.cube.place)
    rows = query_rows(query, fields, cube, scope)
    if cube.is_known and cube.database.lower() != catalog.lower():
        rows.basis = rows.basis.weakest(_BY_NAME)
    return rows


def query_rows(query: MdxQuery, fields: BoundFields, cube: CubeSchema, scope: ModelScope) -> Frame:
    """What the axes use beside the `fields` only chooses rows."""
    mdx = MdxReader(cube, scope, query.definitions)
    values = [(name, _bound_value(bound, mdx, scope)) for name, bound in fields]
    outputs = [value.named(name) for name, value in values if name]
    shown = {(use.frame, use.target) for output in outputs for use in output.uses}
    conditions = [*map(mdx.read, query.slicers), *(value for name, value in values if not name)]
    for axis in map(mdx.read, query.axes):
        tested = (use for use in axis.uses if (use.frame, use.target) not in shown or _tests_measure(use, cube))
        conditions.append(Formula(tuple(tested), text=axis.text))
    filters = [(Role.FILTER, condition) for condition in conditions]
    rows = Relational(scope.recorder, query.cube.place).select(
        None, outputs, filters, beside=list(scope.frames.values())
    )
    scope.record_references()
    return rows


def _tests_measure(use: Use, cube: CubeSchema) -> bool:
    """As in `FILTER(set, [Measures].[Net] > 0)`. An attribute on an axis has that role even if it is only shown."""
    name = use.target[-1] if isinstance(use.target, tuple) else ""
    return use.role is Role.CONDITIONAL and cube.member(MEASURES, name) is not None


def _bound_value(bound: Text, mdx: MdxReader, scope: ModelScope) -> Formula:
    names = (_UNIQUE_NAME.search(bound), _PROPERTY_NAME.search(bound))
    name, property_name = (
        found and bound.group(found, 1).sub(_ENTITY, lambda entity: unescape(entity[0])) for found in names
    )
    identifier = parse(name or bound, MDX)
    if not isinstance(identifier, Identifier):
        scope.recorder.report(bound.place, GapCode.OPERATION_UNSUPPORTED, "this field names no measure and no level")
        return unknown_value(bound.place)
    parts = identifier.parts
    value = mdx.value_of(parts, property_name or (parts[3] if len(parts) > 3 else None))
    return value if value.text else Formula(value.uses, text=identifier.code)


def _find(name: Text, catalog: str, context: LateContext) -> CubeSchema:
    """In the database that the connection names. A project may be deployed under another name than its own."""
    declared = context.declared_as(cube_key(name), CubeSchema)
    cubes = list({(cube.database, cube.server, cube.name): cube for cube in declared}.values())
    fitting = [cube for cube in cubes if cube.database.lower() == catalog.lower()] or cubes
    fitting = nearest_copies(fitting, lambda cube: cube.server, context.path)
    if len(fitting) == 1:
        return fitting[0]
    if fitting:
        context.gap(f"several projects have the cube {name}", name, GapCode.NAME_AMBIGUOUS)
    else:
        context.gap(f"the cube {name} is not among the files", name, GapCode.REFERENCE_NOT_FOUND)
    return CubeSchema(str(catalog or name), None, str(name), is_known=False)
