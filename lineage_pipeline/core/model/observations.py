"""What another producer's event says of a run."""

from datetime import datetime

from msgspec import Struct

from lineage_pipeline.core.model.nodes import NodeId

# The key under which a file declares them.
OBSERVED = "observed run"


class Seen(Struct, frozen=True):
    """A dataset in a run. `checks` say of each assertion whether it held."""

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
