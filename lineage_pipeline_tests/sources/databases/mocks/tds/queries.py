"""SQL batches, answered from the catalog. The driver makes no remote procedure call for SQL with no parameters."""

import sqlite3

from lineage_pipeline_tests.sources.databases.mocks.tds import tokens
from lineage_pipeline_tests.sources.databases.mocks.tds.packets import ATTENTION, BATCH


def answer_requests(channel, database):
    waits_for_locks = True
    while True:
        kind, body = channel.receive()
        if kind == ATTENTION:
            channel.send(tokens.done(tokens.CANCELLED))
            continue
        assert kind == BATCH
        headers_length = int.from_bytes(body[:4], "little")
        query = body[headers_length:].decode("utf-16-le")
        if query.startswith("SET LOCK_TIMEOUT "):
            waits_for_locks = False
            channel.send(tokens.done())
        else:
            _run(query, channel, database, waits_for_locks)


def _run(query, channel, database, waits_for_locks):
    try:
        columns, rows, fault = database.answer(query)
    except sqlite3.Error as error:
        channel.send(tokens.error(208, 16, str(error)) + tokens.done(tokens.FAILED))
        return
    result = tokens.result(columns, rows)
    if fault == "cut":
        channel.send(result, is_whole=False)
        raise EOFError
    if fault == "error":
        channel.send(result + tokens.error(1205, 13, "Chosen as the deadlock victim.") + tokens.done(tokens.FAILED))
    elif fault == "lock" and not waits_for_locks:
        channel.send(
            result + tokens.error(1222, 16, "Lock request time out period exceeded.") + tokens.done(tokens.FAILED)
        )
    elif not fault:
        channel.send(result + tokens.done(tokens.COUNTED, len(rows)))
