"""Reads .pbix and .pbit files, which `unpacking` turns into one document in the layouts of a Power BI project."""

from lineage_pipeline.formats.bi.namesakes import named_file
from lineage_pipeline.formats.bi.powerbi.layouts import ReportLayout
from lineage_pipeline.formats.bi.powerbi.model import PowerBiModel
from lineage_pipeline.formats.bi.powerbi.model_file import model_file_of
from lineage_pipeline.formats.bi.powerbi.outlines import declare_model
from lineage_pipeline.formats.bi.powerbi.project_items import ProjectItem
from lineage_pipeline.formats.bi.powerbi.reports import Report, model_named
from lineage_pipeline.formats.bi.powerbi.tmdl import model_from_json
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import PlacedMapping, entries, load_json, section, text_at
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.semantic import lower
from lineage_pipeline.sdk.tree import Tree

SUFFIXES = (".pbix", ".pbit")


def read_packed(text: str, context: Context) -> None:
    recorder, tree, document = context.recorder, context.tree, section(load_json(text, context.path))
    recorder.is_editable = False
    for gap in entries(document, "gaps"):
        recorder.builder.note(GapCode(gap["code"]), 0, text_at(gap, "reason"))
    item, file = _item(tree), model_file_of(model_from_json(section(document, "model")))
    if file.tables or not (catalog := text_at(document, "liveModel")):
        model = PowerBiModel(item, [file])
        declare_model(model, context)
    else:
        model = model_named(catalog, tree)
    report = Report(item, model, _PackedLayout(section(document, "report"), recorder))
    lower(recorder, model.semantic, model, visuals=report.visuals(), mentions=[*file.mentions, *report.mentions()])


def _item(tree: Tree) -> ProjectItem:
    """A project that was saved from the same file has the same name."""
    name, server = named_file(tree, SUFFIXES)
    has_project = any(tree.find(f"{name}.{part}") for part in ("pbip", "Report/definition.pbir"))
    return ProjectItem(tree.path, name, tree.path if has_project else server)


class _PackedLayout(ReportLayout):
    def __init__(self, files: PlacedMapping, recorder: Recorder) -> None:
        self._files = files
        super().__init__("", recorder)

    def _document(self, name: str) -> PlacedMapping:
        return section(self._files, name)

    def _pages_files(self, ending: str) -> list[str]:
        return [name for name in self._files if name.startswith("definition/pages/") and name.endswith(ending)]
