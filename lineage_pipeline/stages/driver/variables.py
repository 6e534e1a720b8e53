"""Finds the variables of the settings that have no effect, as after a typo."""

from collections.abc import Iterator, Mapping

from msgspec import json

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.settings import VARIABLES_USED
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.stages.extract.extracted import ExtractedSource
from lineage_pipeline.stages.resolve.linking.relinking import LinkedFile
from lineage_pipeline.stages.resolve.linking.task import ValuesMet


def unused_variables(source: ExtractedSource, links: Mapping[NodeId, LinkedFile]) -> list[str]:
    """A notice for each. It gives the name and never the value."""
    used = set(_used(source, links)) if source.variables else set()
    return [
        f"the variable {mask(name)} is set for {source.source.name}, and no code that was read uses it"
        for name in source.variables
        if name not in used
    ]


def _used(source: ExtractedSource, links: Mapping[NodeId, LinkedFile]) -> Iterator[str]:
    for file in source.files:
        for declaration in file.facts.declarations:
            if declaration.key == VARIABLES_USED:
                yield from json.decode(declaration.value, type=list[str])
        linked = links.get(NodeId(source.source.name, file.path))
        for unit in linked.units if linked else ():
            if unit.data:
                yield from json.decode(unit.data, type=ValuesMet).variables
