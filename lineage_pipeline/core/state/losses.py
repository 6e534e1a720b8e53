"""Reports data that was lost because the store was damaged and its spare copy could not restore it."""

from datetime import UTC, datetime, timedelta

from lineage_pipeline.core.state import tables
from lineage_pipeline.core.state.documents import Documents

# The space of documents that gives, for each table that has lost rows, the time of the loss.
LOSSES = "losses 1"
_REPORTED_FOR = timedelta(days=30)
_CONTENTS = {
    tables.documents.name: "custom scanners' items and the outbox (catalogs get every event again, but no removal that "
    "was waiting)",
    tables.ledger.name: "the token ledger (budgets count only what is left of it)",
    tables.journal.name: "the history of sweeps and the scope audit",
    tables.sweeps.name: "the state of unfinished sweeps",
    tables.results.name: "the last facts of sources and objects that cannot be read now",
}


def last_loss_of_documents(documents: Documents) -> str:
    """Its time, or an empty string."""
    return documents.all(LOSSES).get(tables.documents.name, "")


def loss_notices(documents: Documents) -> list[str]:
    times = {table: datetime.fromisoformat(time) for table, time in documents.all(LOSSES).items()}
    return [
        f"the store was found damaged on {time:%Y-%m-%d}, and some or all of this is lost: {_CONTENTS[table]}"
        for table, time in times.items()
        if datetime.now(UTC) - time < _REPORTED_FOR
    ]
