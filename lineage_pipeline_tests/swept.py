"""Sweeps a workspace in this process, for the `estate` fixture."""

from lineage_pipeline.core.config.environment import Limits
from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.core.runtime.resources import StageResources
from lineage_pipeline.core.state.holders import Holder
from lineage_pipeline.core.state.stored_cache import StoredCache
from lineage_pipeline.core.state.stored_queue import StoredQueue
from lineage_pipeline.core.workers.inline import InlinePool
from lineage_pipeline.workspace.estate import Estate
from lineage_pipeline.workspace.opening import open_database
from lineage_pipeline.workspace.registry import workspace_in
from lineage_pipeline_tests.stored_bytes import found_below


class Swept:
    """Runs the stages of the lineage.yaml in a folder in this process, which is quicker than through Dagster."""

    def __init__(self, folder):
        self.folder = folder

    def sweep(self, settings=None):
        """Gives the last source's outcome."""
        if settings is not None:
            (self.folder / "lineage.yaml").write_text(settings)
        workspace = workspace_in(self.folder)
        with open_database(workspace) as database, Holder(database) as holder:
            limits = Limits.from_environment()
            resources = StageResources(
                StoredQueue(database, holder.id), StoredCache(database), InlinePool(600), SilentProgress(), limits
            )
            estate = Estate(workspace, database, resources)
            for name in workspace.sources:
                estate.sweeper.take_inventory(name, "manual")
                estate.sweeper.drain(name)
                estate.sweeper.gather(name)
                _, outcome = estate.sweeper.extract(name, confirm_deletion=False)
            estate.resolve()
            self.graph = estate.redact().value.graph
            self.deliveries = estate.emit("run").value[1].deliveries
            self.notices = estate.last_scan().notices
        return outcome

    @property
    def facts(self):
        """Every edge, and every dataset that has none."""
        graph = self.graph
        linked = {node for edge in graph.edges for node in (edge.job, edge.node)}
        return {
            *(f"{edge.job.name} {edge.kind} {edge.node.name}" for edge in graph.edges),
            *(
                f"{e.src.name}.{e.src_column} -> {e.dst.name}.{e.dst_column}"
                for e in graph.column_edges
                if e.kind == "direct" and e.src and e.dst
            ),
            *(f"{dataset.kind} {dataset.id.name}" for dataset in graph.datasets if dataset.id not in linked),
        }

    @property
    def gaps(self):
        return {(gap.code.value, gap.file) for gap in self.graph.gaps}

    def node(self, name):
        (found,) = (node for node in (*self.graph.datasets, *self.graph.jobs) if node.id.name == name)
        return found

    def holds(self, text):
        return sorted(name for _, name in found_below(self.folder, [text]))
