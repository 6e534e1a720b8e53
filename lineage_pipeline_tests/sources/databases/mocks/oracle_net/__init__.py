"""A server of Oracle Net as of release 19. Oracle publishes no spec, so the facts are from python-oracledb's source."""

from lineage_pipeline_tests.sources.databases.mocks.oracle_net.login import accept, log_in, negotiate
from lineage_pipeline_tests.sources.databases.mocks.oracle_net.packets import Channel
from lineage_pipeline_tests.sources.databases.mocks.oracle_net.queries import answer_calls


def converse(peer, database):
    with database.tls.wrap_socket(peer, server_side=True) if database.tls else peer as stream:
        channel = Channel(stream)
        if accept(channel, database):
            negotiate(channel)
            if log_in(channel, database):
                answer_calls(channel, database)
