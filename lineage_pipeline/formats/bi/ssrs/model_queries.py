"""Joins a dataset in DAX, or in MDX, to the columns and measures of a tabular model."""

import re
from collections.abc import Iterator

from lineage_pipeline.formats.bi.mdx.query import MdxQuery, parse_query
from lineage_pipeline.formats.bi.mdx.schema import CubeDimension, CubeSchema, Field, Member
from lineage_pipeline.formats.bi.mdx.syntax import MEASURES, without_keys
from lineage_pipeline.formats.bi.powerbi import packed
from lineage_pipeline.formats.bi.powerbi.dax_language import DAX
from lineage_pipeline.formats.bi.powerbi.dax_queries import DaxQuery
from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel, load_model
from lineage_pipeline.formats.bi.powerbi.reports import model_named
from lineage_pipeline.formats.bi.ssrs.cube_queries import BoundFields, query_rows
from lineage_pipeline.sdk.expressions import tokenize
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.frames.relational import Relational
from lineage_pipeline.sdk.model import LITERAL, Basis, Confidence, Role
from lineage_pipeline.sdk.recording.recorder import Frame, Recorder
from lineage_pipeline.sdk.semantic import Measure, ModelScope
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

_ONLY_MODEL = Basis(Confidence.INFERRED, "it is the only tabular model among the files")
_MODEL_FILES = r"^(?!(?:.*/)?(?:bin|obj)/).*(?:\.bim|(?:^|/)model\.tmdl)$"
# The designer may bind a field to a small XML document, as it does for MDX.
_IN_XML = re.compile(r'UniqueName="([^"]*)"')


def is_dax(query: str) -> bool:
    first = next(tokenize(query, DAX), None)
    return first is not None and query[first.start : first.end].upper() in ("EVALUATE", "DEFINE")


def rows_from_tree(statement: Text, catalog: str, fields: BoundFields, recorder: Recorder) -> Frame | None:
    """None unless the query is to a model whose project is in this tree. Its one cube is called `Model` by default."""
    query = None if is_dax(statement) else parse_query(without_keys(statement))
    if not (query or is_dax(statement)):
        return None
    model, basis = _model_of(catalog, recorder.tree), LITERAL
    if not model.semantic.tables:
        only = _only_model(recorder.tree) if query is None or query.cube.lower() == "model" else None
        if not (only and only.semantic.tables) or _is_packed(catalog, recorder.tree):
            return None
        if query is None and not any(table.name.lower() in statement.lower() for table in only.semantic.tables):
            return None
        model, basis = only, _ONLY_MODEL
    rows = mdx_rows(query, model, fields, recorder) if query else dax_rows(statement, model, fields, recorder)
    rows.basis = rows.basis.weakest(basis)
    return rows


def dax_rows(query: Text, model: PowerBiModel, fields: BoundFields, recorder: Recorder) -> Frame:
    scope = ModelScope(recorder, model.semantic)
    dax = DaxQuery(query, scope)
    values = [
        (name, dax.column(bound.group(found, 1) if (found := _IN_XML.search(bound)) else bound))
        for name, bound in fields
    ]
    outputs = [value.named(name) for name, value in values if name]
    filters = [
        (Role.FILTER, tested) for tested in (dax.beside(outputs), *(value for name, value in values if not name))
    ]
    rows = Relational(recorder, query.place).select(None, outputs, filters, beside=list(scope.frames.values()))
    scope.record_references()
    return rows


def mdx_rows(query: MdxQuery, model: PowerBiModel, fields: BoundFields, recorder: Recorder) -> Frame:
    return query_rows(query, fields, _as_cube(model), ModelScope(recorder, model.semantic))


def _is_packed(catalog: str, tree: Tree) -> bool:
    return any(tree.find(f"{catalog}{suffix}") for suffix in packed.SUFFIXES)


def _model_of(catalog: str, tree: Tree) -> PowerBiModel:
    """A Visual Studio project keeps its model in a .bim file, and is deployed under its folder's name."""
    paths = (*tree.find(f"{catalog}.bim"), *tree.find(f"{catalog}/model.bim")) if catalog else ()
    path = nearest(paths, tree.path)
    return load_model(path, tree) if path else model_named(catalog or "Model", tree)


def _only_model(tree: Tree) -> PowerBiModel | None:
    paths = tree.matching(_MODEL_FILES)
    return load_model(paths[0], tree) if len(paths) == 1 else None


def _as_cube(model: PowerBiModel) -> CubeSchema:
    """To MDX, each table is a dimension."""
    semantic, members, dimensions = model.semantic, list[Member](), list[CubeDimension]()
    for table in dict.fromkeys(str(table.name) for table in semantic.tables):
        fields = semantic.fields(table).values()
        measures = [str(field.name) for field in fields if isinstance(field, Measure)]
        members += (Member(MEASURES, name, Field(table, name)) for name in measures)
        attributes = [str(field.name) for field in fields if not isinstance(field, Measure)]
        dimensions.append(CubeDimension(table, table, attributes, list(_hierarchies(model, table))))
    return CubeSchema(semantic.name, semantic.server, semantic.name, members, dimensions)


def _hierarchies(model: PowerBiModel, table: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    levels: dict[str, list[tuple[str, str]]] = {}
    for (owner, hierarchy, level), column in model.levels.items():
        if owner == table.lower():
            levels.setdefault(hierarchy, []).append((level, str(column)))
    yield from levels.items()
