"""A server of TDS 7.4 that insists on encryption, after [MS-TDS]."""

from lineage_pipeline_tests.sources.databases.mocks.tds.login import log_in
from lineage_pipeline_tests.sources.databases.mocks.tds.packets import Channel
from lineage_pipeline_tests.sources.databases.mocks.tds.queries import answer_requests


def converse(peer, database):
    channel = Channel(peer)
    if log_in(channel, database):
        answer_requests(channel, database)


def add_functions(database):
    """Those of T-SQL that SQLite lacks. The account has its permissions on all but the `denied` schemas."""
    database.catalog.create_function("QUOTENAME", 1, lambda name: f"[{name}]")
    database.catalog.create_function("HAS_PERMS_BY_NAME", 3, lambda name, *_: name[1:-1] not in database.denied)
