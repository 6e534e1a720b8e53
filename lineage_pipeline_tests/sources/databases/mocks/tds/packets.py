"""Messages in packets, and TLS, whose handshake travels inside packets and whose records then carry them."""

import ssl
from struct import Struct

from lineage_pipeline_tests.sources.databases.mocks.server import exactly, pieces

BATCH, RPC, REPLY, ATTENTION, LOGIN, PRELOGIN = 1, 3, 4, 6, 16, 18
PACKET_SIZE = 4096
# Type, whether it is a message's last, length, session, number.
_HEADER = Struct(">B?HHBx")


class Channel:
    def __init__(self, peer):
        self.peer, self._tls = peer, None
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()

    def receive(self):
        """A whole message's type and body."""
        body = b""
        while True:
            header = exactly(self._read, _HEADER.size)
            body += exactly(self._read, int.from_bytes(header[2:4]) - _HEADER.size)
            if header[1] & 1:
                return header[0], body

    def send(self, body, kind=REPLY, is_whole=True):
        parts = pieces(body, PACKET_SIZE - _HEADER.size)
        data = b"".join(
            _HEADER.pack(kind, is_whole and number == len(parts), _HEADER.size + len(part), 51, number % 256) + part
            for number, part in enumerate(parts, 1)
        )
        if self._tls:
            self._tls.write(data)
            data = self._outgoing.read()
        self.peer.sendall(data)

    def encrypt(self, context):
        tls = context.wrap_bio(self._incoming, self._outgoing, server_side=True)
        while not tls.version():
            self._incoming.write(self.receive()[1])
            try:
                tls.do_handshake()
            except ssl.SSLWantReadError:
                pass
            finally:
                self.send(self._outgoing.read(), PRELOGIN)
        self._tls = tls

    def _read(self, count):
        while self._tls:
            try:
                return self._tls.read(count)
            except ssl.SSLWantReadError:
                if not (data := self.peer.recv(65536)):
                    raise EOFError from None
                self._incoming.write(data)
        return self.peer.recv(count)
