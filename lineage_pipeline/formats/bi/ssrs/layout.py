"""Maps the items of a report's layout to visuals: data regions, text boxes, and the reports inside it."""

from collections.abc import Iterator

from lineage_pipeline.formats.bi.namesakes import NamedFile
from lineage_pipeline.formats.bi.ssrs.datasets import filters_of
from lineage_pipeline.formats.bi.ssrs.expressions import code_of, fields_in, picks_field_at_run_time
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import Role
from lineage_pipeline.sdk.semantic import FieldRef, Usage, Visual
from lineage_pipeline.sdk.text import Text

# Table, Matrix and List became Tablix in 2008.
_ITEMS = "Tablix Table Matrix List Chart GaugePanel Map CustomReportItem Textbox Image Subreport"
_ITEM_NAMES = frozenset(_ITEMS.split())
_NOT_LAYOUT = ("DataSets", "DataSources", "EmbeddedImages", "Code", "ReportParameters")


class Layout:
    """`dynamic` are the expressions that choose their field at run time."""

    def __init__(self, root: Element, file: NamedFile) -> None:
        self._root = root
        self.file = file
        self._datasets = {
            dataset.get("Name").lower(): dataset.get("Name") for dataset in root.find_all("DataSets/DataSet")
        }
        regions = (name.parent for name in root.descendants("DataSetName") if name.parent)
        self._scopes = {
            region.get("Name").lower(): str(region.text_at("DataSetName")) for region in regions
        } | self._datasets
        self._scopes.pop("", None)
        self._only_dataset = next(iter(self._datasets.values())) if len(self._datasets) == 1 else ""
        self.dynamic: list[Text] = []
        self.subreports = list(root.descendants("Subreport"))
        self._loose: list[FieldRef] = []
        self.visuals = list(self._visuals())

    def item_name(self, item: Element) -> Text:
        """A text box may have the name of a dataset."""
        name = item.attribute("Name") or Text(item.name, item.place)
        return Text(f"{name} (item)", name.place) if name.lower() in self._datasets else name

    def passed_to(self, subreport: Element) -> list[FieldRef]:
        """The fields that fill its parameters. They are those of the data region around it."""
        region, dataset = subreport.parent, ""
        while region:
            dataset, region = str(region.text_at("DataSetName")) or dataset, region.parent
        codes = (code_of(value.text) for value in subreport.find_all("Parameters/Parameter/Value"))
        return [field for code in codes if code for field in self._named_in(code, dataset or self._only_dataset)]

    def usages(self) -> Iterator[Usage]:
        """The fields that fill parameters, and those that variables and the styles of containers use."""
        for parameter in self._root.find_all("ReportParameters/ReportParameter"):
            fields = [
                FieldRef(str(source.text_at("DataSetName")), name)
                for source in parameter.descendants("DataSetReference")
                for name in (source.text_at("ValueField"), source.text_at("LabelField"))
                if name
            ]
            if fields:
                yield Usage(
                    parameter.attribute("Name").place,
                    f"parameter {parameter.get('Name')}",
                    "parameter",
                    Role.FILTER,
                    fields,
                )
        if self._loose:
            yield Usage(self._loose[0].name.place, "layout", "calculation", Role.FILTER, self._loose)

    def _visuals(self) -> Iterator[Visual]:
        """An item inside a data region is a part of that."""
        pending = [part for part in reversed(self._root.elements) if part.name not in _NOT_LAYOUT]
        while pending:
            element = pending.pop()
            if element.name not in _ITEM_NAMES:
                self._loose += self._fields_of(element, self._only_dataset)
                pending += reversed(element.elements)
            elif visual := self._visual(element):
                yield visual

    def _visual(self, item: Element) -> Visual | None:
        """A field that it only groups, sorts or formats by is one of its columns too."""
        fields, filters, pending = list[FieldRef](), list[FieldRef](), [(item, self._only_dataset)]
        while pending:
            element, dataset = pending.pop()
            if element.children("DataSetName") and (element is item or item.name == "Map" or not dataset):
                dataset = str(element.text_at("DataSetName"))
            if element.children("Filters"):
                filters += (field for code in filters_of(element) for field in self._fields(code, dataset))
            fields += self._fields_of(element, dataset)
            pending += ((inner, dataset) for inner in reversed(element.elements) if inner.name != "Filters")
        if not fields:
            return None
        name = self.item_name(item)
        if item.name == "Subreport":
            name = Text(f"{name} parameters", name.place)
        return Visual(self.file.name, "", name, fields, filters, item.name, self.file.server)

    def _fields_of(self, element: Element, dataset: str) -> Iterator[FieldRef]:
        may_have = (
            not element.elements and "fields" in element.document[element.start_tag[1] : element.end_tag[0]].lower()
        )
        if may_have and (code := code_of(element.text)):
            yield from self._fields(code, dataset)

    def _fields(self, code: Text, dataset: str) -> Iterator[FieldRef]:
        if picks_field_at_run_time(code):
            self.dynamic.append(code)
        return self._named_in(code, dataset)

    def _named_in(self, code: Text, dataset: str) -> Iterator[FieldRef]:
        for use in fields_in(code, self._scopes):
            yield FieldRef(use.dataset or dataset, use.name, use.is_aggregated)
