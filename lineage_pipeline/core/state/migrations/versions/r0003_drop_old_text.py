"""Drop all that release 0.1.0 derived from scanned text and a scan derives again, since it may hold data.

What a scan cannot bring back stays, and `workspace/upgrades/old_data.py` takes the data out of it.
"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_CHECKSUM_BYTES = 4


def upgrade() -> None:
    op.execute("DELETE FROM objects")
    op.execute("DELETE FROM results WHERE asset NOT IN ('extracted_facts', 'redacted_graph')")
    entries, connection = sa.table("cache_entries", sa.column("key"), sa.column("value")), op.get_bind()
    # The model fallback's answers were paid for, and hold only names.
    start = sa.func.substr(entries.c.value, _CHECKSUM_BYTES + 1, 32, type_=sa.LargeBinary)
    others = [
        {"old_key": key}
        for key, text in connection.execute(sa.select(entries.c.key, start))
        if not b"".join((text or b"").split()).startswith(b'{"findings"')
    ]
    if others:
        connection.execute(entries.delete().where(entries.c.key == sa.bindparam("old_key")), others)
