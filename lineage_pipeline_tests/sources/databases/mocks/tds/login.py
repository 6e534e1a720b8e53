"""PRELOGIN and LOGIN7."""

from struct import pack, unpack_from

from lineage_pipeline_tests.sources.databases.mocks.server import DATABASE, USER
from lineage_pipeline_tests.sources.databases.mocks.tds import tokens
from lineage_pipeline_tests.sources.databases.mocks.tds.packets import LOGIN, PACKET_SIZE, PRELOGIN

_RELEASE = pack(">BBH", 16, 0, 1000)
_TDS_7_4 = bytes.fromhex("74000004")
# By their numbers: the version, that encryption is required, the instance, the thread, no MARS.
_OPTIONS = (_RELEASE + bytes(2), b"\x03", b"\x00", b"", b"\x00")
# Where LOGIN7 has each field's offset and length.
_USER, _PASSWORD, _DATABASE = 40, 44, 68


def log_in(channel, database):
    assert channel.receive()[0] == PRELOGIN
    channel.send(_options())
    channel.encrypt(database.tls)
    kind, request = channel.receive()
    assert kind == LOGIN
    refusal = _refusal(request, database)
    channel.send(refusal + tokens.done(tokens.FAILED) if refusal else _welcome())
    return not refusal


def _options():
    index, offset = b"", 5 * len(_OPTIONS) + 1
    for number, value in enumerate(_OPTIONS):
        index += pack(">BHH", number, offset, len(value))
        offset += len(value)
    return index + b"\xff" + b"".join(_OPTIONS)


def _refusal(request, database):
    def field(at):
        offset, length = unpack_from("<HH", request, at)
        return request[offset : offset + 2 * length]

    user, wanted = (field(at).decode("utf-16-le") for at in (_USER, _DATABASE))
    password = bytes((byte << 4 | byte >> 4) & 0xFF for byte in (sent ^ 0xA5 for sent in field(_PASSWORD)))
    failed = f"Login failed for user '{user}'."
    if (user, password) != (USER, tokens.wide(database.password)):
        return tokens.error(18456, 14, failed)
    if database.state == "expired":
        return tokens.error(18487, 14, f"{failed} Reason: The password of the account has expired.")
    if database.state == "barred" or wanted != DATABASE:
        cause = f'Cannot open database "{wanted}" requested by the login. The login failed.'
        return tokens.error(4060, 11, cause) + tokens.error(18456, 14, failed)
    return b""


def _welcome():
    """The database, its collation, the acknowledgement and the packets' size."""
    return (
        tokens.sized(0xE3, b"\x01" + tokens.counted(DATABASE) + tokens.counted("master"))
        + tokens.sized(0xE3, b"\x07\x05" + tokens.COLLATION + b"\x00")
        + tokens.sized(0xAD, b"\x01" + _TDS_7_4 + tokens.counted("Microsoft SQL Server") + _RELEASE)
        + tokens.sized(0xE3, b"\x04" + tokens.counted(str(PACKET_SIZE)) * 2)
        + tokens.done()
    )
