"""Packets, and the fields of the messages that data packets carry."""

from struct import pack

from lineage_pipeline_tests.sources.databases.mocks.server import exactly, pieces

CONNECT, ACCEPT, REFUSE, DATA, MARKER = 1, 2, 4, 6, 12
PACKET_SIZE = 8192
_FUNCTION, _PIGGYBACK, _CLOSE_CURSORS = 3, 17, 105
_END_OF_FILE, _CHUNKED = 0x40, 254


class Channel:
    def __init__(self, peer):
        self.peer = peer
        # A packet's length takes two bytes until the connection is accepted.
        self.length_width = 2

    def receive(self):
        header = exactly(self.peer.recv, 8)
        return header[4], exactly(self.peer.recv, int.from_bytes(header[: self.length_width]) - 8)

    def send(self, kind, body):
        length = (len(body) + 8).to_bytes(self.length_width).ljust(4, b"\0")
        self.peer.sendall(length + pack("B3x", kind) + body)

    def reply(self, messages):
        for piece in pieces(messages, PACKET_SIZE - 10):
            self.send(DATA, bytes(2) + piece)

    def request(self):
        """Each of this client's fits a packet. Its attempts to interrupt go unanswered, as by a server that hangs."""
        kind, body = self.receive()
        while kind == MARKER:
            kind, body = self.receive()
        if int.from_bytes(body[:2]) & _END_OF_FILE:
            raise EOFError
        return Fields(body[2:])

    def call(self):
        """A function's code and its arguments."""
        fields = self.request()
        kind, code, _ = fields.take(3)
        if (kind, code) == (_PIGGYBACK, _CLOSE_CURSORS):
            _, count = fields.read("bn")
            fields.read("n" * count)
            kind, code, _ = fields.take(3)
        assert kind == _FUNCTION
        return code, fields


class Fields:
    def __init__(self, data):
        self.rest = data

    def take(self, count):
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout):
        """By letters: a byte, a number, a string, or a text, which is a string after its length as a number."""
        readers = {"b": self._byte, "n": self._number, "s": self._string, "t": self._text}
        return [readers[letter]() for letter in layout]

    def _byte(self):
        return self.take(1)[0]

    def _number(self):
        return int.from_bytes(self.take(self._byte()))

    def _string(self):
        if (length := self._byte()) != _CHUNKED:
            return self.take(length).decode()
        return b"".join(iter(lambda: self.take(self._number()), b"")).decode()

    def _text(self):
        return self._string() if self._number() else ""


def numbers(*values):
    """Each after the count of its bytes. So a zero is one zero byte, as is an empty string or text."""
    digits = (value.to_bytes((value.bit_length() + 7) // 8) for value in values)
    return b"".join(bytes([len(part)]) + part for part in digits)


def string(value):
    data = str(value or "").encode()
    if len(data) <= 252:
        return bytes([len(data)]) + data
    return bytes([_CHUNKED]) + b"".join(numbers(len(chunk)) + chunk for chunk in [*pieces(data, 4000), b""])


def text(value):
    return numbers(len(value.encode())) + string(value)


def end_of_call(code=0, message="", cursor=0, rows=0):
    """An error message ends every call, with the code 0 if it went well. The zeros are of no use to a query."""
    status = b"\x04" + numbers(0, 0, rows, code, 0, 0, cursor, 0) + bytes(20) + numbers(code, rows)
    return status + (string(f"ORA-{code:05}: {message}\n") if code else b"")
