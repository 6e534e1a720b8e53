"""A report's visuals, from PBIR's folder of files or from the single `report.json`."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.sdk.documents import Mapping, dig, entries, load_json, section, text_at
from lineage_pipeline.sdk.program.recorder import Recorder
from lineage_pipeline.sdk.program.text import Place, Text


class Visual(NamedTuple):
    """`shown` is its query. `rest` holds its sorting and formatting, and `filters` those of every level."""

    page: str
    name: Text
    kind: str
    title: str
    shown: Any
    rest: Any
    filters: list[Any]


class Layout:
    """`extensions` hold the measures that the report defines itself."""

    def __init__(self, folder: str, recorder: Recorder) -> None:
        self._prefix = f"{folder}/" if folder else ""
        self._recorder = recorder
        self._legacy = self.document("report.json")
        stated = entries(self._embedded(self._legacy, "config"), "modelExtensions") or [
            self.document("definition/reportExtensions.json")
        ]
        self.extensions = [entity for section in stated for entity in entries(section, "entities")]

    def document(self, name: str) -> Mapping:
        path = self._prefix + name
        try:
            return section(load_json(text, path)) if (text := self._recorder.tree.text(path)) is not None else Mapping()
        except Unparsable as error:
            self._recorder.report(Place(error.line, file=path), GapCode.SYNTAX_ERROR, str(error))
            return Mapping()

    def visuals(self) -> Iterator[Visual]:
        yield from self._from_one_file()
        report = self.document("definition/report.json")
        for path in self._recorder.tree.below(f"{self._prefix}definition/pages", "/visual.json"):
            name = path.removeprefix(self._prefix)
            container, page = self.document(name), self.document(f"{name.rpartition('/visuals/')[0]}/page.json")
            visual, own = (
                section(container, "visual"),
                text_at(container, "name") or Text(name.split("/")[-2], Place(1, file=path)),
            )
            filters = [owner.get("filterConfig") for owner in (container, page, report)]
            title = _title(visual.get("visualContainerObjects"))
            yield Visual(
                text_at(page, "displayName") or name.split("/")[2],
                own,
                text_at(visual, "visualType"),
                title,
                dig(visual, "query", "queryState"),
                visual,
                filters,
            )

    def _from_one_file(self) -> Iterator[Visual]:
        for page in entries(self._legacy, "sections"):
            outer = [self._embedded(owner, "filters") for owner in (page, self._legacy)]
            for container in entries(page, "visualContainers"):
                config = self._embedded(container, "config")
                visual = section(config, "singleVisual")
                query = section(visual, "prototypeQuery")
                shown = Mapping({key: query.get(key) for key in ("From", "Select")})
                filters = [self._embedded(container, "filters"), *outer]
                yield Visual(
                    text_at(page, "displayName"),
                    text_at(config, "name"),
                    text_at(visual, "visualType"),
                    _title(visual.get("vcObjects")),
                    shown,
                    visual,
                    filters,
                )

    def _embedded(self, owner: Mapping, key: str) -> Any:
        """JSON inside a string, all of which stands on that string's line."""
        text = owner.get(key)
        if not isinstance(text, Text) or not text.strip():
            return text
        try:
            return load_json("\n" * (text.place.line - 1) + text.replace("\n", " "), text.place.file)
        except Unparsable:
            self._recorder.report(text.place, GapCode.SYNTAX_ERROR, f"`{key}` is not valid JSON")
            return None


def _title(objects: Any) -> str:
    titles = (text_at(entry, "properties", "text", "expr", "Literal", "Value") for entry in entries(objects, "title"))
    return next(titles, "").strip("'")
