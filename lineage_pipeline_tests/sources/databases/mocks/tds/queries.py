"""SQL batches, answered from the catalog. The driver makes no remote procedure call for SQL with no parameters."""

import sqlite3

from lineage_pipeline_tests.sources.databases.mocks.tds import tokens
from lineage_pipeline_tests.sources.databases.mocks.tds.packets import ATTENTION, BATCH


def answer_requests(channel, database):
    while True:
        kind, body = channel.receive()
        if kind == ATTENTION:
            channel.send(tokens.done(tokens.CANCELLED))
            continue
        assert kind == BATCH
        headers_length = int.from_bytes(body[:4], "little")
        _run(body[headers_length:].decode("utf-16-le"), channel, database)


def _run(query, channel, database):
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
    elif fault != "stall":
        channel.send(result + tokens.done(tokens.COUNTED, len(rows)))
