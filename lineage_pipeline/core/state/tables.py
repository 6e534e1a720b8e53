"""The store's tables. A change here needs a migration, and its revision in REVISION."""

from sqlalchemy import BigInteger, Boolean, Column, Float, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0003"

metadata = MetaData()

# The queue. An object waits while its result is null. Each lease raises its fence, which voids the earlier ones.
objects = Table(
    "objects",
    metadata,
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

# The processes that may hold leases.
holders = Table(
    "holders",
    metadata,
    Column("id", Text, primary_key=True),
    Column("machine", Text, nullable=False),
    Column("pid", Integer, nullable=False),
    Column("beat_at", Float, nullable=False),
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

# One row for each source: its latest sweep, and what has been asked of it. The spend is apart, to be added to.
sweeps = Table(
    "sweeps",
    metadata,
    Column("source", Text, primary_key=True),
    Column("state", Text, nullable=False),
    Column("objects", Integer, nullable=False),
    Column("seconds", Float, nullable=False),
)

# The outcomes of cycles, changes of scope, and the history of lineage.
journal = Table(
    "journal",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("entry", Text, nullable=False),
    Index("journal_by_source", "kind", "source", "id"),
)

# One row for each paid call. `used` is null until it is settled.
ledger = Table(
    "ledger",
    metadata,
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
    Index("ledger_by_time", "at"),
)

documents = Table(
    "documents",
    metadata,
    Column("space", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("value", Text, nullable=False),
)
