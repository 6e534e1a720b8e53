"""Brings the graph up to date with the sources' facts: relink what a change reaches, then assemble its rows again."""

from collections.abc import Mapping
from typing import NamedTuple

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.run import Rework
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.stages.resolve.assembly.assembling import AssemblyOptions
from lineage_pipeline.stages.resolve.assembly.reassembly import Assembly, Reassembly
from lineage_pipeline.stages.resolve.linking.catalog import Catalog
from lineage_pipeline.stages.resolve.linking.identities import Identities
from lineage_pipeline.stages.resolve.linking.index import Index
from lineage_pipeline.stages.resolve.linking.linker import Linker, ResultLost
from lineage_pipeline.stages.resolve.linking.relinking import LinkedFile, Relinking


class Resolution(NamedTuple):
    """What one scan hands to the next. The defaults are those of an estate that was never scanned."""

    links: Mapping[NodeId, LinkedFile] = {}
    assembly: Assembly = Assembly()


def resolve(
    index: Index, earlier: Resolution, resources: StageResources, options: AssemblyOptions
) -> tuple[Resolution, Rework]:
    catalog = Catalog(
        index, Identities(name for file in earlier.links.values() for unit in file.units for name in unit.names)
    )
    linker = Linker(catalog, resources.cache, resources.pool, resources.progress)
    links = Relinking(index, catalog, linker, earlier.links)
    links.run(resources.progress)
    catalog.forget_answers()
    try:
        assembly = Reassembly(index, catalog, linker, links, earlier.assembly).run(options)
    except ResultLost:
        return resolve(index, Resolution(), resources, options)
    return Resolution(links.files, assembly), Rework(len(index.roots), len(linker.reworked))
