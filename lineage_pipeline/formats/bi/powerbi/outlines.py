"""Publishes the names in a model that other files cannot open, such as one in a .pbix file, for late units."""

import msgspec
from msgspec import Struct

from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel
from lineage_pipeline.formats.bi.powerbi.model_file import ModelFile
from lineage_pipeline.formats.bi.powerbi.project_items import ProjectItem
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.late_context import LateContext
from lineage_pipeline.sdk.semantic import Measure, ModelField, ModelTable
from lineage_pipeline.sdk.text import Text


class _Table(Struct, frozen=True):
    name: str
    columns: list[str]
    measures: list[str]


class _Outline(Struct, frozen=True):
    name: str
    server: str | None
    tables: list[_Table]
    levels: list[tuple[tuple[str, ...], str]]


def declare_model(model: PowerBiModel, context: Context) -> None:
    semantic = model.semantic
    tables = [
        _Table(
            str(table.name),
            [str(field.name) for field in table.fields if not isinstance(field, Measure)],
            [str(field.name) for field in table.fields if isinstance(field, Measure)],
        )
        for table in semantic.tables
    ]
    levels = [(level, str(column)) for level, column in model.levels.items()]
    outline = _Outline(semantic.name, semantic.server, tables, levels)
    context.declare(_key(semantic.name), msgspec.to_builtins(outline))


def declared_models(name: str, context: LateContext) -> list[PowerBiModel]:
    """Those of this name in any source. They have no code."""
    outlines = {outline.server: outline for outline in context.declared_as(_key(name), _Outline)}
    return [_model_from(outline, context.text) for outline in outlines.values()]


def _model_from(outline: _Outline, code: Text) -> PowerBiModel:
    """Its names are written in another file, so they get the place of the `code` that asks."""
    place, tables = code.part(0, 0).place, []
    for table in outline.tables:
        columns = (ModelField(Text(name, place)) for name in table.columns)
        measures = (Measure(Text(name, place)) for name in table.measures)
        tables.append(ModelTable(Text(table.name, place), [*columns, *measures]))
    file = ModelFile(tables, levels=dict(outline.levels))
    return PowerBiModel(ProjectItem("", outline.name, outline.server), [file])


def _key(name: str) -> str:
    return f"powerbi model {name.lower()}"
