"""Create the queue, the cache, the results and the records of sweeps."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Float, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "objects",
        Column("source", Text, primary_key=True),
        Column("path", Text, primary_key=True),
        Column("fingerprint", Text, nullable=False),
        Column("queued_at", Float, nullable=False),
        Column("result", LargeBinary),
        Column("lasting", Boolean, nullable=False),
        Column("holder", Text),
        Column("fence", Integer, nullable=False),
        Column("attempts", Integer, nullable=False),
        Column("not_before", Float, nullable=False),
        Column("charged_to", Text),
    )
    op.create_table(
        "holders",
        Column("id", Text, primary_key=True),
        Column("machine", Text, nullable=False),
        Column("pid", Integer, nullable=False),
        Column("beat_at", Float, nullable=False),
    )
    op.create_table(
        "cache_entries",
        Column("key", Text, primary_key=True),
        Column("used_at", Float, nullable=False),
        Column("size", BigInteger, nullable=False),
        Column("value", LargeBinary, nullable=False),
    )
    op.create_index("cache_entries_by_use", "cache_entries", ["used_at", "size"])
    op.create_table(
        "results",
        Column("asset", Text, primary_key=True),
        Column("source", Text, primary_key=True),
        Column("code_version", Text, nullable=False),
        Column("saved_at", Float, nullable=False),
        Column("effort", LargeBinary, nullable=False),
        Column("payload", LargeBinary, nullable=False),
    )
    op.create_table(
        "sweeps",
        Column("source", Text, primary_key=True),
        Column("state", Text, nullable=False),
        Column("objects", Integer, nullable=False),
        Column("seconds", Float, nullable=False),
    )
    op.create_table(
        "journal",
        Column("id", Integer, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("source", Text, nullable=False),
        Column("entry", Text, nullable=False),
    )
    op.create_index("journal_by_source", "journal", ["kind", "source", "id"])
    op.create_table(
        "ledger",
        Column("id", Integer, primary_key=True),
        Column("at", Float, nullable=False),
        Column("source", Text, nullable=False),
        Column("scan", Text, nullable=False),
        Column("call_type", Text, nullable=False),
        Column("operation", Text, nullable=False),
        Column("origin", Text, nullable=False),
        Column("model", Text, nullable=False),
        Column("reserved", BigInteger, nullable=False),
        Column("used", BigInteger),
    )
    op.create_index("ledger_by_time", "ledger", ["at"])
