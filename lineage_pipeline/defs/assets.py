"""The seven Dagster assets. Each runs one stage, stores its result, and gives Dagster a digest and counts."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field

from lineage_pipeline.core.model.errors import UnsafeGraphError
from lineage_pipeline.core.model.sweeps import Origin
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.core.runtime.timing import Stage
from lineage_pipeline.defs import checks
from lineage_pipeline.defs.execution import OUTPUT_TAGS, drain_width
from lineage_pipeline.defs.metadata import change_metadata, gap_metadata, materialized, rework_metadata
from lineage_pipeline.defs.partitions import SOURCES
from lineage_pipeline.defs.report_server import report_address
from lineage_pipeline.defs.resources import STORE
from lineage_pipeline.defs.runs import BREAKING_TAG, COMMIT_TAG, ORIGIN_TAG
from lineage_pipeline.defs.steps import Context, deliver_alerts, fail_source, report_outcome, step, tag_run
from lineage_pipeline.outputs.delivery.notices import delivery_notices
from lineage_pipeline.workspace.estate import Estate

EstateParam = dg.ResourceParam[Estate]
if TYPE_CHECKING:
    Events = Iterator[dg.MaterializeResult[None] | dg.AssetCheckResult | dg.AssetCheckEvaluation | dg.Output[None]]
else:  # Dagster would take any other annotation for the type of the output.
    Events = Any


class Retirement(dg.Config):
    confirm_deletion: bool = Field(default=False, description="Retire what has vanished, however much that is.")


@dg.asset(partitions_def=SOURCES, group_name="sources", kinds={"python", "git"}, io_manager_key=STORE)
def source_inventory(context: dg.AssetExecutionContext, estate: EstateParam) -> Events:
    """A source's objects with their fingerprints. New and changed ones are queued."""
    source = context.partition_key
    with step(context):
        stored = estate.sweeper.take_inventory(source, _origin(context))
    if stored is None:
        yield from fail_source(context, estate, estate.sweeper.give_up(source))
        return
    inventory = stored.value
    context.log.info(f"{source}: {stored.timing.rework.reworked:,} objects are new or changed.")
    for notice in inventory.notices:
        context.log.warning(mask(notice))
    yield materialized(
        stored,
        files=len(inventory.candidates) + len(inventory.unread),
        to_open=len(inventory.candidates),
        queued=stored.timing.rework.reworked,
        notices="\n".join(inventory.notices) or None,
    )


@dg.op(ins={"inventory": dg.In(dg.Nothing)}, out=dg.DynamicOut(io_manager_key=STORE))
def plan(context: dg.OpExecutionContext, estate: EstateParam) -> list[dg.DynamicOutput[Any]]:
    """Starts one step to drain the queue, or several if there are Celery workers."""
    with step(context):
        if not estate.sweeper.is_listed(context.partition_key):
            _list_anew(context, estate)
    return [dg.DynamicOutput(None, str(number)) for number in range(drain_width())]


@dg.op(out=dg.Out(io_manager_key=STORE))
def drain(context: dg.OpExecutionContext, estate: EstateParam, turn: Any) -> Any:
    """Opens or fetches queued objects until none is left, or the cycle must end."""
    with step(context):
        estate.sweeper.drain(context.partition_key)


@dg.op(out=dg.Out(io_manager_key=STORE))
def collect(context: dg.OpExecutionContext, estate: EstateParam, drained: list[Any]) -> Events:
    """Gathers what the queue holds for each object."""
    source = context.partition_key
    with step(context):
        if not estate.sweeper.is_under_way(source):
            _list_anew(context, estate)
            estate.sweeper.drain(source)
        stored = estate.sweeper.gather(source)
    if stored is None:
        yield from fail_source(context, estate, estate.sweeper.give_up(source))
        return
    swept = stored.value
    tag_run(context, COMMIT_TAG, swept.source.commit)
    shown = materialized(
        stored, to_read=len(swept.files), commit=swept.source.commit, **rework_metadata(stored, "files")
    )
    context.set_data_version(dg.AssetKey(Stage.SWEEP.value), dg.DataVersion(stored.digest))
    yield dg.Output(None, metadata=shown.metadata)


@dg.graph_asset(
    partitions_def=SOURCES,
    group_name="sources",
    kinds={"python"},
    ins={"source_inventory": dg.AssetIn(dagster_type=dg.Nothing)},
)
def swept_objects(source_inventory: Any) -> Any:
    """The format and content hash of each queued object, as far as the budget goes."""
    return collect(plan(source_inventory).map(drain).collect())


@dg.asset(
    partitions_def=SOURCES,
    deps=[swept_objects],
    group_name="sources",
    kinds={"python", "sql"},
    io_manager_key=STORE,
    check_specs=checks.OF_SOURCE,
)
def extracted_facts(context: dg.AssetExecutionContext, estate: EstateParam, config: Retirement) -> Events:
    """What each object declares and does, with names still as written."""
    source = context.partition_key
    with step(context):
        if not estate.sweeper.is_listed(source):
            _list_anew(context, estate)
            estate.sweeper.drain(source)
            estate.sweeper.gather(source)
        stored, outcome = estate.sweeper.extract(source, confirm_deletion=config.confirm_deletion)
    if stored is None:
        yield from fail_source(context, estate, outcome)
        return
    report_outcome(context, estate, outcome)
    facts, advice = stored.value, checks.next_step(outcome)
    context.log.info(f"{source}: {len(facts.files):,} files have facts, and the sweep is {outcome.status}.")
    if advice:
        context.log.warning(advice)
    yield materialized(
        stored,
        checks.of_source(outcome, facts),
        sweep=outcome.status.value,
        next_step=advice and dg.MetadataValue.md(advice),
        units=sum(len(file.facts.units) for file in facts.files),
        **rework_metadata(stored, "files"),
        **gap_metadata(facts.gaps),
    )


@dg.asset(deps=[extracted_facts], group_name="graph", kinds={"python"}, io_manager_key=STORE)
def resolved_graph(context: dg.AssetExecutionContext, estate: EstateParam) -> Events:
    """Datasets, jobs and column edges, linked across every source's last facts."""
    with step(context):
        stored = estate.resolve()
    resolved = stored.value
    counts = (f"{count:,} {name.replace('_', ' ')}" for name, count in resolved.counts.items())
    context.log.info(f"The graph has {', '.join(counts)} and {len(resolved.gaps):,} gaps.")
    yield materialized(
        stored,
        **resolved.counts,
        sources_never_swept=", ".join(estate.unswept_sources()) or None,
        sources_stale=", ".join(resolved.stale_sources) or None,
        **rework_metadata(stored, "units"),
        **gap_metadata(resolved.gaps),
    )


@dg.asset(
    deps=[resolved_graph], group_name="graph", kinds={"python"}, io_manager_key=STORE, check_specs=checks.OF_GRAPH
)
def redacted_graph(context: dg.AssetExecutionContext, estate: EstateParam) -> Events:
    """The graph with every secret masked, and what has changed in it. Unverified masking stops the publish."""
    try:
        with step(context):
            stored = estate.redact(context.run.run_id)
    except UnsafeGraphError as error:
        yield dg.AssetCheckResult(check_name="no_secret_left", passed=False, description=str(error))
        raise
    changes = estate.changes
    if changes and changes.breaking:
        tag_run(context, BREAKING_TAG, "true")
        context.log.warning(f"{len(changes.breaking):,} breaking changes, such as: {changes.breaking[0]}")
    deliver_alerts(context, estate)
    shown = change_metadata(changes) if changes else {}
    yield materialized(stored, checks.of_graph(changes), **shown, secrets_masked=stored.value.redaction_count)


@dg.asset(
    deps=[redacted_graph],
    group_name="outputs",
    kinds={"json", "csv", "sqlite"},
    io_manager_key=STORE,
    op_tags=OUTPUT_TAGS,
)
def openlineage_events(context: dg.AssetExecutionContext, estate: EstateParam) -> Events:
    """OpenLineage events, edge lists, the gaps and the manifest."""
    with step(context):
        stored = estate.emit(context.run.run_id)
    _, emitted = stored.value
    context.log.info(f"Wrote {emitted.events:,} events to {estate.workspace.output_dir}.")
    delivered: dict[str, Any] = {}
    for name, delivery in emitted.deliveries.items():
        for notice in delivery_notices(name, delivery):
            context.log.warning(mask(notice))
        counts = ("sent", "waiting", "refused", "skipped", "withheld")
        delivered |= {f"{name}_{count}": getattr(delivery, count) for count in counts}
        delivered[f"{name}_refusals"] = list(map(mask, delivery.refusals)) or None
    folder = dg.MetadataValue.path(estate.workspace.output_dir)
    yield materialized(stored, events=emitted.events, folder=folder, files=", ".join(emitted.files), **delivered)


@dg.asset(
    deps=[redacted_graph], group_name="outputs", kinds={"html", "markdown"}, io_manager_key=STORE, op_tags=OUTPUT_TAGS
)
def lineage_report(context: dg.AssetExecutionContext, estate: EstateParam) -> Events:
    """The report, as a page that works offline and as Markdown."""
    with step(context):
        stored = estate.report()
    reported = stored.value
    yield materialized(
        stored,
        report=dg.MetadataValue.url(report_address(estate.workspace)),
        path=dg.MetadataValue.path(reported.path),
        summary=dg.MetadataValue.md(reported.summary),
    )


def _origin(context: Context) -> str:
    return context.run.tags.get(ORIGIN_TAG, Origin.MANUAL)


def _list_anew(context: Context, estate: Estate) -> None:
    """For a step that runs without those before it. It would otherwise repeat the last cycle's result or error."""
    context.log.info("No sweep of %s is under way, so this step starts one.", context.partition_key)
    estate.sweeper.take_inventory(context.partition_key, _origin(context))


SOURCE_ASSETS = (source_inventory, swept_objects, extracted_facts)
GRAPH_ASSETS = (resolved_graph, redacted_graph)
OUTPUT_ASSETS = (openlineage_events, lineage_report)
ESTATE_ASSETS = GRAPH_ASSETS + OUTPUT_ASSETS
