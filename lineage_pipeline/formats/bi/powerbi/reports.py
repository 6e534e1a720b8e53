"""Maps a Power BI report to the SDK's visuals, and finds the model that it is bound to."""

import posixpath
import re
from collections.abc import Iterator

from lineage_pipeline.formats.bi.powerbi.fields import ReportField, fields_in, tables_in
from lineage_pipeline.formats.bi.powerbi.layouts import ReportLayout, VisualJson
from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel, load_model
from lineage_pipeline.formats.bi.powerbi.project_items import ProjectItem, item_at, item_folder, model_folders
from lineage_pipeline.sdk.documents import entries, text_at
from lineage_pipeline.sdk.files.paths import nearest
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.semantic import Calculation, FieldRef, Mentioned, TableRef, Visual, VisualField, lower
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

CATALOG = re.compile(r"""initial catalog\s*=\s*"?([^;"]+)""", re.IGNORECASE)
_PART_OF_A_KPI = re.compile(r"_(.+) (?:Goal|Status|Trend)")
_REPORT_FILES = ("definition.pbir", "report.json", "visual.json")


def read_report(recorder: Recorder) -> None:
    """The first of a report's files reads them all, so that its model is loaded once."""
    tree, folder = recorder.tree, item_folder(recorder.tree.path)
    own = (path for name in _REPORT_FILES for path in tree.below(folder, name) if item_folder(path) == folder)
    if tree.path != next(own, None):
        return
    item, layout = item_at(tree.path, tree), ReportLayout(folder, recorder)
    model = _bound_model(layout, item, recorder)
    report = Report(item, model, layout)
    lower(recorder, model.semantic, model, visuals=report.visuals(), mentions=report.mentions())


def _bound_model(layout: ReportLayout, report: ProjectItem, recorder: Recorder) -> PowerBiModel:
    """By its path; else by its name, in this tree or in another source."""
    tree, binding = recorder.tree, layout.document("definition.pbir").get("datasetReference")
    path = text_at(binding, "byPath", "path").replace("\\", "/")
    catalog = CATALOG.search(text_at(binding, "byConnection", "connectionString"))
    name = posixpath.basename(path).rpartition(".")[0] or (catalog[1].strip() if catalog else report.name)
    if path:
        model = _model_in(posixpath.normpath(posixpath.join(report.folder, path)), name, tree)
    else:
        model = model_named(name, tree)
    if not model.semantic.tables and (path or not catalog):
        recorder.report(
            recorder.here(1), GapCode.REFERENCE_NOT_FOUND, f"the report's model {name} is not among the files"
        )
    return model


def model_named(name: str, tree: Tree) -> PowerBiModel:
    """The nearest in this tree. Of any other, nothing is known but its name."""
    return _model_in(nearest(model_folders(name, tree), item_folder(tree.path)), name, tree)


def _model_in(folder: str | None, name: str, tree: Tree) -> PowerBiModel:
    if files := folder and (tree.below(folder, ".tmdl") or tree.below(folder, ".bim")):
        return load_model(files[0], tree)
    return PowerBiModel(ProjectItem("", str(name)), [])


class Report:
    def __init__(self, item: ProjectItem, model: PowerBiModel, layout: ReportLayout) -> None:
        self._item, self._model, self._layout = item, model, layout
        self._visuals = [(visual, list(fields_in(visual.rest))) for visual in layout.visuals()]
        self._own_measures: dict[tuple[Text, Text], Text] = {
            (text_at(entity, "name"), text_at(measure, "name")): text_at(measure, "expression")
            for entity in layout.extensions
            for measure in entries(entity, "measures")
        }

    def visuals(self) -> Iterator[Visual]:
        """A text box or a shape has no fields of its own, and so no filter bears on it."""
        return (self._visual(visual, named) for visual, named in self._visuals if named)

    def mentions(self) -> Iterator[Mentioned]:
        """The names outside those visuals, whether or not any of them is affected."""
        settings = [*self._layout.settings(), *(visual.filters[0] for visual, named in self._visuals if not named)]
        yield from map(TableRef, tables_in(settings))
        yield from map(self._value, fields_in(settings))
        for (table, _), code in self._own_measures.items():
            yield TableRef(table)
            yield Calculation(code, str(table))

    def _visual(self, visual: VisualJson, named: list[ReportField]) -> Visual:
        """A field that the visual does not show, but sorts or formats by, is one of its columns too."""
        fields = list(fields_in(visual.shown))
        shown = {(field.table, field.name) for field in fields}
        fields += (field for field in named if (field.table, field.name) not in shown)
        tables = map(TableRef, tables_in([visual.rest, visual.filters[0]]))
        return Visual(
            self._item.name,
            visual.page,
            visual.name,
            [VisualField(field.name, self._value(field), field.table) for field in fields],
            [self._value(field) for field in fields_in(visual.filters)],
            f"{visual.title} ({visual.kind})" if visual.title else str(visual.kind),
            self._item.workspace,
            [*tables, *map(self._value, named)],
        )

    def _value(self, field: ReportField) -> FieldRef | Calculation:
        name = field.name
        if field.hierarchy:  # A level keeps its name when its column is renamed.
            column = self._model.levels.get((field.table.lower(), field.hierarchy.lower(), name.lower()), name)
            name = Text(column, name.place)
        elif (part := _PART_OF_A_KPI.fullmatch(name)) and self._model.semantic.table_of_measure(part[1]):
            name = name.group(part, 1)
        if code := self._own_measures.get((field.table, name)):
            return Calculation(code, str(field.table))
        return FieldRef(field.table, name, field.is_aggregated)
