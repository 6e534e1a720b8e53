"""Job runs that were observed at run time, as read from another tool's OpenLineage events."""

from datetime import datetime

from msgspec import Struct

from lineage_pipeline.core.model.nodes import NodeId

# The key under which a file declares them.
OBSERVED = "observed run"


class Seen(Struct, frozen=True):
    """A dataset that a run read or wrote. `checks` maps each data quality assertion to whether it passed."""

    id: NodeId
    is_output: bool
    columns: tuple[str, ...]
    checks: dict[str, bool]


class Observation(Struct, frozen=True):
    run: str
    job: str
    state: str
    time: datetime
    line: int
    datasets: tuple[Seen, ...]
