"""The seven assets. Each calls one stage; its result stays in the store, and Dagster gets a digest and counts."""

import dagster as dg

from lineage_pipeline.defs.metadata import gap_metadata, materialized, rework_metadata
from lineage_pipeline.stages.estate import Estate

EstateParam = dg.ResourceParam[Estate]


@dg.asset
def source_inventory(context: dg.AssetExecutionContext, estate: EstateParam) -> dg.MaterializeResult[None]:
    """A source's files with their fingerprints. New and changed ones are queued."""
    stored = estate.take_inventory(context.partition_key)
    inventory = stored.value
    return materialized(
        stored,
        files=len(inventory.candidates) + len(inventory.unread),
        to_open=len(inventory.candidates),
        queued=stored.effort.rework.reworked,
        notices="\n".join(inventory.notices) or None,
    )


@dg.asset(deps=[source_inventory])
def swept_objects(context: dg.AssetExecutionContext, estate: EstateParam) -> dg.MaterializeResult[None]:
    """The format and content hash of each queued file."""
    stored = estate.sweep(context.partition_key)
    swept = stored.value
    return materialized(
        stored, to_read=len(swept.files), commit=swept.source.commit, **rework_metadata(stored, "files")
    )


@dg.asset(deps=[swept_objects])
def extracted_facts(context: dg.AssetExecutionContext, estate: EstateParam) -> dg.MaterializeResult[None]:
    """What each file declares and does, with names still as written."""
    stored = estate.extract(context.partition_key)
    units = sum(len(file.facts.units) for file in stored.value.files)
    return materialized(stored, units=units, **rework_metadata(stored, "files"), **gap_metadata(stored.value.gaps))


@dg.asset(deps=[extracted_facts])
def resolved_graph(estate: EstateParam) -> dg.MaterializeResult[None]:
    """Datasets, jobs and column edges, linked across every source's last facts."""
    stored = estate.resolve()
    graph = stored.value
    return materialized(
        stored,
        datasets=len(graph.datasets),
        jobs=len(graph.jobs),
        table_edges=len(graph.edges),
        column_edges=len(graph.column_edges),
        sources=len(graph.sources),
        sources_never_swept=", ".join(estate.unswept_sources()) or None,
        **rework_metadata(stored, "units"),
        **gap_metadata(graph.gaps),
    )


@dg.asset(deps=[resolved_graph])
def redacted_graph(estate: EstateParam) -> dg.MaterializeResult[None]:
    """The graph with every secret masked. If that cannot be verified, nothing is published."""
    stored = estate.redact()
    return materialized(stored, secrets_masked=stored.value.redaction_count)


@dg.asset(deps=[redacted_graph])
def openlineage_events(context: dg.AssetExecutionContext, estate: EstateParam) -> dg.MaterializeResult[None]:
    """OpenLineage events, edge lists, the gaps and the manifest."""
    stored = estate.emit(context.run.run_id)
    _, emitted = stored.value
    folder = dg.MetadataValue.path(estate.workspace.output_dir)
    return materialized(stored, events=emitted.events, folder=folder, files=", ".join(emitted.files))


@dg.asset(deps=[redacted_graph])
def lineage_report(estate: EstateParam) -> dg.MaterializeResult[None]:
    """The report, as a page that works offline and as Markdown."""
    stored = estate.report()
    reported = stored.value
    return materialized(
        stored, path=dg.MetadataValue.path(reported.path), summary=dg.MetadataValue.md(reported.summary)
    )


SOURCE_ASSETS = (source_inventory, swept_objects, extracted_facts)
ESTATE_ASSETS = (resolved_graph, redacted_graph, openlineage_events, lineage_report)
