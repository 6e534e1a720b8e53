"""Puts off a dataset in MDX or DAX until all files are read, since its cube or its model may be in any source."""

import re
from collections.abc import Collection, Mapping

from lineage_pipeline.formats.bi.mdx.query import parse_query
from lineage_pipeline.formats.bi.mdx.syntax import without_keys
from lineage_pipeline.formats.bi.powerbi.dax_queries import without_values
from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel
from lineage_pipeline.formats.bi.powerbi.outlines import declared_models
from lineage_pipeline.formats.bi.powerbi.project_items import ProjectItem
from lineage_pipeline.formats.bi.ssrs.copies import nearest_copies
from lineage_pipeline.formats.bi.ssrs.cube_queries import BoundFields, cube_rows
from lineage_pipeline.formats.bi.ssrs.model_queries import dax_rows, is_dax, mdx_rows
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.datasets.transfers import Transfers
from lineage_pipeline.sdk.late_context import LateContext
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Frame
from lineage_pipeline.sdk.semantic import ModelScope, SemanticModel
from lineage_pipeline.sdk.sql.dialects import SSRS
from lineage_pipeline.sdk.text import Text, separated

_SEPARATOR = "\x1f"


def read_later(
    query: Text,
    catalog: str,
    dataset: Text,
    columns: Mapping[Text, Text],
    tested: Collection[str],
    report: SemanticModel,
    context: Context,
) -> None:
    """The late unit is one list of names: the report and the query, and then each field with its binding.

    A field that a filter of the dataset has `tested` is listed once more, without a name.
    """
    words = [Text(word, dataset.place) for word in (report.name, report.server or "", catalog)]
    words += dataset, without_values(query, columns.values()) if is_dax(query) else without_keys(query)
    for name, bound in columns.items():
        words += (name, bound, name.part(0, 0), bound) if name in tested else (name, bound)
    context.read_later(separated(_SEPARATOR, words), name=f"{dataset} (query)", kind="load")


def read_late(code: Text, context: LateContext) -> None:
    report, server, catalog, dataset, statement, *pairs = (
        code.group(found, 1) for found in re.finditer(f"(?:^|{_SEPARATOR})([^{_SEPARATOR}]*)", code)
    )
    recorder = context.recorder
    recorder.is_editable = False
    if rows := _rows(statement, catalog, list(zip(pairs[::2], pairs[1::2], strict=True)), context):
        target = ModelScope(recorder, SemanticModel(SSRS, str(report), server=str(server) or None))
        Transfers(recorder, dataset.place).write(target.dataset(str(dataset), dataset.place), rows)


def _rows(statement: Text, catalog: str, fields: BoundFields, context: LateContext) -> Frame | None:
    if is_dax(statement):
        return dax_rows(statement, _find_model(catalog or "Model", statement, context), fields, context.recorder)
    if (query := parse_query(statement)) is None:
        context.gap("this query is no MDX SELECT that can be read", statement, GapCode.SYNTAX_ERROR)
        return None
    if declared_models(catalog, context):
        return mdx_rows(query, _find_model(catalog, statement, context), fields, context.recorder)
    return cube_rows(query, catalog, fields, context)


def _find_model(name: str, query: Text, context: LateContext) -> PowerBiModel:
    """Of one that is not found, nothing is known but its name."""
    models = nearest_copies(declared_models(name, context), lambda model: model.semantic.server, context.path)
    if len(models) == 1:
        return models[0]
    if models:
        context.gap(f"several files have the model {name}", query, GapCode.NAME_AMBIGUOUS)
    else:
        context.gap(f"the model {name} is not among the files", query, GapCode.REFERENCE_NOT_FOUND)
    return PowerBiModel(ProjectItem("", str(name)), [])
