"""Create the queue, the cache and the assets' results."""

from alembic import op
from sqlalchemy import BigInteger, Column, Float, LargeBinary, Text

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
