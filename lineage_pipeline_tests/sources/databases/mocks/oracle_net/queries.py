"""Execute, fetch and log off, answered from the catalog."""

import sqlite3

from lineage_pipeline_tests.sources.databases.mocks.oracle_net.packets import end_of_call, numbers, string, text

_FETCH, _LOG_OFF, _EXECUTE = 5, 9, 94
_ROW_HEADER, _ROW, _STATUS, _DESCRIPTION, _SENT_COLUMNS = b"\x06", b"\x07", b"\x09", b"\x10", b"\x15"
_VARCHAR, _LONG = 1, 8
# The arguments of a first execution, in two parts: up to the count of rows to send at once, and up to the SQL.
_UP_TO_ROWS, _UP_TO_SQL = "nnbnbnbbnn", "nbnbbbbbbnnbbbnbnnbnbbnbnbbns"
_ENDINGS = {
    None: (1403, "no data found"),
    "error": (1555, "snapshot too old"),
    "lock": (4021, "timeout occurred while waiting to lock object"),
}


def answer_calls(channel, database):
    cursors = {}
    while True:
        code, fields = channel.call()
        if code == _EXECUTE:
            count, query = fields.read(_UP_TO_ROWS)[-1], fields.read(_UP_TO_SQL)[-1]
            try:
                answer = cursors[cursor := len(cursors) + 1] = database.answer(query)
            except sqlite3.Error as error:
                channel.reply(end_of_call(942, str(error)))
                continue
            if answer.fault != "stall":
                _send_rows(channel, cursor, answer, count, _description(answer.columns))
        elif code == _FETCH:
            cursor, count = fields.read("nn")
            database.fetches += 1
            _send_rows(channel, cursor, cursors[cursor], count)
        else:
            assert code == _LOG_OFF
            channel.reply(_STATUS + numbers(0, 0))


def _description(columns):
    """Every column is a nullable VARCHAR2 or LONG."""
    described = b""
    for position, (name, kind) in enumerate(columns):
        number, size = (_LONG, 0) if kind == "LONG" else (_VARCHAR, 4000)
        described += bytes([number, 0, 0, 0]) + numbers(size, 0, 0, 0, 0, 873) + b"\x01" + numbers(size, 0)
        described += bytes([1, len(name)]) + text(name.upper()) + numbers(0, 0, position, 0)
    return _DESCRIPTION + numbers(0, 0, len(columns)) + b"\0" + described + bytes(6)


def _send_rows(channel, cursor, answer, count, description=b""):
    batch = answer.rows[:count]
    del answer.rows[:count]
    rows = (_row(answer.columns, row, last) for row, last in zip(batch, [None, *batch], strict=False))
    data = description + _ROW_HEADER + bytes(7) + b"".join(rows)
    if len(batch) == count:
        channel.reply(data + end_of_call(cursor=cursor))
    elif answer.fault == "cut":
        channel.reply(data)
        raise EOFError
    else:
        channel.reply(data + end_of_call(*_ENDINGS[answer.fault], cursor))


def _row(columns, row, last):
    """As the real server does, it leaves out a value that the row before it had."""
    sent = [at for at, (_, kind) in enumerate(columns) if not last or kind == "LONG" or row[at] != last[at]]
    mask = sum(1 << at for at in sent).to_bytes((len(row) + 7) // 8, "little")
    values = b"".join(string(row[at]) + (numbers(0, 0) if columns[at][1] == "LONG" else b"") for at in sent)
    return (_SENT_COLUMNS + numbers(len(sent)) + mask if last else b"") + _ROW + values
