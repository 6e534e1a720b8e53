"""A whole semantic model, in which names match in any letter case."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass, field

from lineage_pipeline.compiler.identity.engines import POWER_BI
from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model.confidence import LITERAL
from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.plan.query import Name
from lineage_pipeline.formats.bi.powerbi.tmdl import Entry, parse_model
from lineage_pipeline.sdk.program.formulas import Formula, column
from lineage_pipeline.sdk.program.recorder import Frame, Recorder
from lineage_pipeline.sdk.program.text import Place, Text
from lineage_pipeline.sdk.program.transfers import End, Transfers
from lineage_pipeline.sdk.tree import Tree

_ITEM_FOLDER = re.compile(r"(?:.*/)?[^/]+\.(?:semanticmodel|dataset|report)(?=/)", re.IGNORECASE)
_ITEM_SUFFIX = re.compile(r"\.(?:semanticmodel|dataset|report|bim)$", re.IGNORECASE)


@dataclass(frozen=True)
class Item:
    """A model or a report. One that has a namesake in the tree gets its parent folder as its `workspace`."""

    folder: str
    name: str
    workspace: str | None = None

    def dataset(self, place: Place, *parts: str) -> End:
        return End(Name((self.name, *map(str, parts)), place.line), LITERAL, Connection(POWER_BI, self.workspace))


def item_at(path: str, tree: Tree) -> Item:
    """The one that a file belongs to."""
    if found := _ITEM_FOLDER.match(path):
        folder = found[0]
    else:
        folder = re.sub(
            r"(?:^|/)(?:definition)?(?:/?(?:tables|roles|cultures|perspectives))?$", "", posixpath.dirname(path)
        )
    is_own_name = path.lower().endswith(".bim") and not found and posixpath.basename(path).lower() != "model.bim"
    last = posixpath.basename(path if is_own_name else folder)
    marks = ("definition.pbism", "definition.pbir", "model.bim", "definition/model.tmdl", "report.json")
    namesakes = (
        {path.removesuffix(f"/{mark}") for mark in marks for path in tree.find(f"{last}/{mark}")} if last else ()
    )
    return Item(
        folder, _ITEM_SUFFIX.sub("", last) or tree.source, posixpath.dirname(folder) if len(namesakes) > 1 else None
    )


@dataclass
class Table:
    name: str
    entries: list[Entry] = field(default_factory=list)
    fields: dict[str, Entry] = field(default_factory=dict)

    @property
    def policy_query(self) -> Text | None:
        """What fills the partitions of an incremental refresh."""
        return next(
            (policy.get("sourceExpression") for entry in self.entries for policy in entry.all("refreshPolicy")), None
        )


class Model:
    """With no `files`, nothing is known of it but its name."""

    def __init__(self, item: Item, files: list[Entry], recorder: Recorder) -> None:
        self.item = item
        self.tables: dict[str, Table] = {}
        self.measures: dict[str, Table] = {}
        self.expressions = {
            expression.name: expression for file in files for expression in file.all("expression", "dataSource")
        }
        self.functions = {function.name.upper(): function.value for file in files for function in file.all("function")}
        self._recorder = recorder
        self._frames: dict[tuple[str, str], Frame] = {}
        for entry in (table for file in files for table in file.all("table")):
            table = self.tables.setdefault(entry.name.lower(), Table(entry.name))
            table.entries.append(entry)
            table.fields |= {
                field.name.lower(): field
                for field in entry.all("column", "measure")
                if field.get("type") != "rowNumber"
            }
            self.measures |= dict.fromkeys((measure.name.lower() for measure in entry.all("measure")), table)

    def has(self, table: str, name: str) -> bool:
        return table.lower() in self.tables and name.lower() in self.tables[table.lower()].fields

    def rows(self, table: str, place: Place) -> Frame:
        """A job reads a table once, at the first place that names it."""
        name = self.tables[table.lower()].name if table.lower() in self.tables else table
        key = name, self._recorder.job.symbol
        if key not in self._frames:
            self._frames[key] = Transfers(self._recorder, place).frame(self.item.dataset(place, name))
        return self._frames[key]

    def field(self, table: str, name: str, place: Place) -> Formula:
        spelled = self.tables[table.lower()].fields[name.lower()].name if self.has(table, name) else name
        return column(spelled, place, self.rows(table, place))


def load_model(path: str, recorder: Recorder) -> Model:
    """The model of that file. A file that does not parse has its own gap."""
    tree, item, files = recorder.tree, item_at(path, recorder.tree), []
    paths = [path] if path.lower().endswith(".bim") else tree.below(item.folder, ".tmdl")
    for file_path in paths:
        if (
            not re.search(r"/(?:cultures|perspectives|tmdlscripts)/", file_path.lower())
            and item_at(file_path, tree) == item
        ):
            with suppress(Unparsable):
                files.append(parse_model(tree.text(file_path) or "", file_path))
    return Model(item, files, recorder)
