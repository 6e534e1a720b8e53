"""A report: each visual that shows or filters by a field is a job, and a dataset whose columns are its fields."""

import posixpath
import re

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import DatasetKind
from lineage_pipeline.core.plan.query import Select, Star
from lineage_pipeline.core.plan.steps import Define
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.formats.bi.powerbi.dax import Dax
from lineage_pipeline.formats.bi.powerbi.fields import Field, fields_in
from lineage_pipeline.formats.bi.powerbi.layouts import Layout, Visual
from lineage_pipeline.formats.bi.powerbi.model import Item, Model, item_at, load_model
from lineage_pipeline.formats.bi.powerbi.tmdl import unquoted
from lineage_pipeline.sdk.documents import entries, text_at
from lineage_pipeline.sdk.program.formulas import Formula, computed, unknown_value
from lineage_pipeline.sdk.program.paths import nearest
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.relational import Relational
from lineage_pipeline.sdk.program.text import Place

_CATALOG = re.compile(r"""initial catalog\s*=\s*"?([^;"]+)""", re.IGNORECASE)
_MODEL_FILES = ("definition.pbism", "definition/model.tmdl", "model.bim")


def read_report(recorder: Recorder) -> None:
    """One of a report's files reads them all, so that its model is loaded once."""
    tree = recorder.tree
    item = item_at(tree.path, tree)
    own = (
        *tree.below(item.folder, "definition.pbir"),
        *tree.below(item.folder, "report.json"),
        *tree.below(item.folder, "visual.json"),
    )
    if tree.path != next((path for path in own if item_at(path, tree) == item), None):
        return
    layout = Layout(item.folder, recorder)
    report = _Report(item, _bound_model(layout, item, recorder), layout, recorder)
    for visual in layout.visuals():
        report.add(visual)


def _bound_model(layout: Layout, report: Item, recorder: Recorder) -> Model:
    """By its path; else by its name, in this tree or in another source."""
    tree, binding = recorder.tree, layout.document("definition.pbir").get("datasetReference")
    path = text_at(binding, "byPath", "path").replace("\\", "/")
    catalog = _CATALOG.search(text_at(binding, "byConnection", "connectionString"))
    name = posixpath.basename(path).rpartition(".")[0] or (catalog[1].strip() if catalog else report.name)
    folder = posixpath.normpath(posixpath.join(report.folder, path)) if path else None
    if folder is None:
        found = (
            path.removesuffix(f"/{mark}")
            for kind in ("SemanticModel", "Dataset")
            for mark in _MODEL_FILES
            for path in tree.find(f"{name}.{kind}/{mark}")
        )
        folder = nearest(set(found), report.folder)
    if files := folder and (tree.below(folder, ".tmdl") or tree.below(folder, ".bim")):
        return load_model(files[0], recorder)
    if path or not catalog:
        recorder.report(
            recorder.here(1), GapCode.REFERENCE_NOT_FOUND, f"the report's model {name} is not among the files"
        )
    return Model(Item("", name), [], recorder)


class _Report:
    def __init__(self, item: Item, model: Model, layout: Layout, recorder: Recorder) -> None:
        self._item, self._model, self._recorder = item, model, recorder
        self._own_measures = {
            (text_at(entity, "name"), text_at(entry, "name")): text_at(entry, "expression")
            for entity in layout.extensions
            for entry in entries(entity, "measures")
        }

    def add(self, visual: Visual) -> None:
        """A text box or a shape has no fields of its own, and so no filter bears on it."""
        shown = {field[:2]: field for field in fields_in(visual.shown)}
        others = {field[:2]: field for field in fields_in(visual.rest) if field[:2] not in shown}
        if not shown and not others:
            return
        recorder, place = self._recorder, visual.name.place
        job = recorder.named_job(
            f"{visual.page}.{visual.name}", "visual", place.line if place.file == recorder.tree.path else 1
        )
        job.description = description = f"{visual.title} ({visual.kind})" if visual.title else visual.kind
        with recorder.recording(job):
            fields = [*shown.values(), *others.values()]
            names = [field.name for field in fields]
            outputs = [
                self._formula(field).named(
                    field.name if names.count(field.name) == 1 else f"{field.table}.{field.name}"
                )
                for field in fields
            ]
            filters = [
                (Role.FILTER, self._formula(field))
                for field in {field[:2]: field for field in fields_in(visual.filters)}.values()
            ]
            rows = Relational(recorder, place).select(None, outputs, filters)
            end = self._item.dataset(place, mask(visual.page), visual.name)
            step = Define(
                place.line,
                end.name,
                DatasetKind.VISUAL,
                rows=Select(rows.read(place.line), (Star(place.line),)),
                description=mask(description),
            )
            recorder.add(place, [step], connection=end.connection)

    def _formula(self, field: Field) -> Formula:
        """The field is taken from its table on the line, and in the file, that names it."""
        model, name = self._model, self._level_column(field) if field.hierarchy else field.name
        if code := self._own_measures.get((field.table, name)):  # type: ignore[arg-type]
            formula, place = Dax(code, field.table, model, self._recorder).formula, code.place
        elif model.tables and not model.has(field.table, name):
            self._recorder.report(field.place, GapCode.REFERENCE_NOT_FOUND, f"the model has no {field.table}[{name}]")
            return unknown_value(field.place)
        else:
            formula, place = model.field(field.table, name, field.place), field.place
            formula = (
                computed(f"aggregate of {name}", (Role.AGGREGATION, [formula])) if field.is_aggregated else formula
            )
        return self._cited_at(formula.named(name), place)

    def _cited_at(self, formula: Formula, place: Place) -> Formula:
        relational = Relational(self._recorder, place)
        return relational.columns([formula.name], relational.select(None, [formula]))[0]

    def _level_column(self, field: Field) -> str:
        table = self._model.tables.get(field.table.lower())
        hierarchies = (
            hierarchy
            for entry in (table.entries if table else ())
            for hierarchy in entry.all("hierarchy")
            if hierarchy.name == field.hierarchy
        )
        levels = (level for hierarchy in hierarchies for level in hierarchy.all("level") if level.name == field.name)
        return next((unquoted(level.get("column")) for level in levels), field.name)
