"""What both mocks share: a port on loopback, one account, a catalog in SQLite, and the faults that a test sets."""

import socket
import sqlite3
import threading
from contextlib import closing, contextmanager, suppress
from socketserver import ThreadingTCPServer
from typing import NamedTuple

USER, DATABASE = "scan", "shop"
PASSWORD = " p;w}{d='\"@/%ü€ hG4kPz9vQw"


class Answer(NamedTuple):
    """`columns` are names with their declared types. `fault` is how it ends after its rows, if not well."""

    columns: list
    rows: list
    fault: str | None


class Database:
    """The account's `state` is `open`, `expired` or `barred`. `faults` map a view to `cut`, `error` or `stall`.

    An answer that names the `locked` object has the fault `lock`.
    """

    def __init__(self, catalog):
        self.password, self.state, self.faults, self.tls = PASSWORD, "open", {}, None
        self.denied, self.sessions, self.fetches = set(), [], 0
        self.locked, self.needs_native_encryption = None, False
        self.catalog, self._lock = sqlite3.connect(":memory:", check_same_thread=False), threading.Lock()
        self.catalog.executescript(catalog)

    def answer(self, query):
        """A fault strikes half-way through the rows."""
        with self._lock:
            rows = self.catalog.execute(query).fetchall()
            # Only a view tells the declared types of a query's columns.
            self.catalog.executescript(f"DROP VIEW IF EXISTS temp.answer; CREATE TEMP VIEW answer AS {query}")
            columns = self.catalog.execute("SELECT name, type FROM pragma_table_info('answer')").fetchall()
        fault = next((fault for view, fault in self.faults.items() if view in query), None)
        if self.locked and any(self.locked in row for row in rows):
            fault = "lock"
        return Answer(columns, rows[: len(rows) // 2] if fault else rows, fault)

    def is_left(self):
        """Whether every client has hung up."""
        return all(ended.wait(2) for _, ended in self.sessions)


@contextmanager
def listening(database, converse):
    """`converse(peer, database)` serves one client. An error of its own fails the test."""
    errors = []

    def serve(peer, *_):
        # TLS takes a socket over, so hanging up needs a copy of it.
        database.sessions.append((handle := peer.dup(), ended := threading.Event()))
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        try:
            with suppress(EOFError, OSError):
                converse(peer, database)
        except Exception as error:
            errors.append(error)
        finally:
            _hang_up(handle)
            ended.set()

    with closing(database.catalog), ThreadingTCPServer(("127.0.0.1", 0), serve) as server:
        database.port = server.server_address[1]
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        try:
            yield database
        finally:
            server.shutdown()
            for handle, _ in database.sessions:
                _hang_up(handle)
    if errors:
        raise errors[0]


def _hang_up(handle):
    with suppress(OSError), handle:
        handle.shutdown(socket.SHUT_RDWR)


def exactly(receive, count):
    data = b""
    while len(data) < count:
        if not (more := receive(count - len(data))):
            raise EOFError
        data += more
    return data


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def stay_silent(peer, *_):
    """Until the client hangs up."""
    while peer.recv(4096):
        pass
