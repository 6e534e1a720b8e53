"""The Dagster resources: the workspace's store and workers, and the I/O manager."""

from collections.abc import Iterator
from contextlib import contextmanager

import dagster as dg
from pydantic import Field

from lineage_pipeline.core.runtime.progress import SilentProgress
from lineage_pipeline.defs.location import load_workspace
from lineage_pipeline.defs.progress import StepProgress
from lineage_pipeline.defs.steps import cancel_sweep_if_stopped
from lineage_pipeline.workspace.estate import Estate, open_estate

STORE = "workspace_store"


class WorkspaceStoreIOManager(dg.ConfigurableIOManager):
    """Each step saves its result in the workspace's store, and the next loads it from there.

    So no value passes through Dagster, and workers need no shared disk.
    """

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        pass

    def load_input(self, context: dg.InputContext) -> None:
        return None


class EstateResource(dg.ConfigurableResource[Estate]):
    """The workspace's store and workers, for the length of a run."""

    refresh: bool = Field(default=False, description="Rework everything, whatever the cache holds.")

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator[Estate]:
        with open_estate(load_workspace(), StepProgress(SilentProgress()), refresh=self.refresh) as estate:
            try:
                yield estate
            finally:  # Here, since Terminate may come between two steps.
                if context.run and context.instance:
                    cancel_sweep_if_stopped(context.run, context.instance, estate)
