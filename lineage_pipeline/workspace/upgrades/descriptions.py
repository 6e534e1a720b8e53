"""Tells which file described or tagged a table that another file declares, as `COMMENT ON COLUMN` does.

No row says so. But that file's facts spell both the table's name and the description, whatever their shape.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, Column, Dataset, Schema


class Descriptions:
    def __init__(self, datasets: Iterable[Dataset]) -> None:
        self._by_name: defaultdict[str, list[Dataset]] = defaultdict(list)
        for dataset in datasets:
            if _remarks(dataset) or any(map(_remarks, dataset.schema.columns)):
                for name in _names(dataset):
                    self._by_name[name].append(dataset)

    def given_by(self, facts: Raw) -> list[Dataset]:
        """Each table with only those columns and descriptions that the file may have given it."""
        spelled = set(_strings(msgspec.json.decode(facts))) if self._by_name else set()
        named = {dataset.id: dataset for name in spelled & self._by_name.keys() for dataset in self._by_name[name]}
        described = []
        for _, dataset in sorted(named.items()):
            columns = tuple(
                column
                for column in dataset.schema.columns
                if column.name.lower() in spelled and _remarks(column) & spelled
            )
            if not _remarks(dataset) & spelled:
                dataset = replace(dataset, description=None, annotations=NO_ANNOTATIONS)
            if columns or _remarks(dataset):
                described.append(replace(dataset, schema=Schema(columns, complete=False), symlinks=(), parents=()))
        return described

    def reduced(self, facts: Raw) -> Raw:
        """The facts with nothing but the strings that `given_by` goes by, all of which are published."""
        strings: set[str] = set()
        for dataset in self.given_by(facts):
            strings.update(_names(dataset), _remarks(dataset))
            strings.update(text for column in dataset.schema.columns for text in (column.name, *_remarks(column)))
        return Raw(msgspec.json.encode(sorted(strings)))


def _names(dataset: Dataset) -> set[str]:
    name = dataset.id.name.lower()
    return {name, name.rpartition(".")[2]}


def _remarks(node: Dataset | Column) -> set[str]:
    stated = node.annotations
    texts = (node.description, *stated.owners, *stated.tags, *(part for pair in stated.meta for part in pair))
    return {text.lower() for text in texts if text}


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        if isinstance(part := pending.pop(), str):
            yield part.lower()
        elif isinstance(part, dict):
            pending += (*part, *part.values())
        elif isinstance(part, list):
            pending += part
