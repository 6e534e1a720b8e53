"""The store's tables. A change here needs a migration, and its revision in REVISION."""

from sqlalchemy import BigInteger, Column, Float, Index, LargeBinary, MetaData, Table, Text

REVISION = "0001"

metadata = MetaData()

# The queue. An object waits while its result is null.
objects = Table(
    "objects",
    metadata,
    Column("source", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("fingerprint", Text, nullable=False),
    Column("queued_at", Float, nullable=False),
    Column("result", LargeBinary),
)

cache_entries = Table(
    "cache_entries",
    metadata,
    Column("key", Text, primary_key=True),
    Column("used_at", Float, nullable=False),
    Column("size", BigInteger, nullable=False),
    Column("value", LargeBinary, nullable=False),
    Index("cache_entries_by_use", "used_at", "size"),
)

# The last result of each asset. The source is empty for those of the whole estate.
results = Table(
    "results",
    metadata,
    Column("asset", Text, primary_key=True),
    Column("source", Text, primary_key=True),
    Column("code_version", Text, nullable=False),
    Column("saved_at", Float, nullable=False),
    Column("effort", LargeBinary, nullable=False),
    Column("payload", LargeBinary, nullable=False),
)
