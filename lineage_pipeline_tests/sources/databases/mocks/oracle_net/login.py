"""The listener, the negotiation, and O5LOGON with the verifier of release 12."""

import os
from hashlib import pbkdf2_hmac, sha512
from struct import pack

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from lineage_pipeline_tests.sources.databases.mocks.oracle_net import packets
from lineage_pipeline_tests.sources.databases.mocks.oracle_net.packets import end_of_call, numbers, text
from lineage_pipeline_tests.sources.databases.mocks.server import DATABASE, USER

_PROTOCOL, _DATA_TYPES, _PARAMETERS = b"\x01", b"\x02", b"\x08"
_ASK_FOR_CHALLENGE, _AUTHENTICATE = 118, 115
_NET_VERSION, _FIELD_VERSION, _VERIFIER = 318, 12, 0x4815
_NATIVE_ENCRYPTION_REQUIRED = 0x10
_UTF_8, _UTF_16 = 873, 2000
_VERIFIER_ROUNDS, _KEY_ROUNDS = 4096, 3
_WRONG = (1017, "invalid username/password; logon denied")
_REFUSALS = {
    "expired": (28001, "the password has expired"),
    "barred": (1045, f"user {USER.upper()} lacks CREATE SESSION privilege; logon denied"),
}


def accept(channel, database):
    kind, body = channel.receive()
    assert kind == packets.CONNECT
    # A long descriptor follows in a packet of its own.
    descriptor = body[int.from_bytes(body[18:20]) - 8 :] or channel.receive()[1]
    if f"(SERVICE_NAME={DATABASE})".encode() not in descriptor:
        cause = b"(DESCRIPTION=(ERR=12514))"
        channel.send(packets.REFUSE, pack(">2xH", len(cause)) + cause)
        return False
    flags = _NATIVE_ENCRYPTION_REQUIRED if database.needs_native_encryption else 0
    channel.send(packets.ACCEPT, pack(">H12xB9xI9x", _NET_VERSION, flags, packets.PACKET_SIZE))
    channel.length_width = 4
    return not flags


def negotiate(channel):
    """States the character sets and the layout of later messages, and agrees to the client's data types."""
    assert channel.request().take(1) == _PROTOCOL
    national = pack(">9xH", _UTF_16)
    compiled, at_run_time = pack("7xB37x", _FIELD_VERSION), bytes(7)
    channel.reply(
        _PROTOCOL
        + b"\x06\0mock\0"
        + pack("<H3x", _UTF_8)
        + pack(">H", len(national))
        + national
        + b"".join(bytes([len(capabilities)]) + capabilities for capabilities in (compiled, at_run_time))
    )
    assert channel.request().take(1) == _DATA_TYPES
    channel.reply(_DATA_TYPES + bytes(2))


def log_in(channel, database):
    """Each side sends half of a key under the password's hash. The client sends the password under the whole key."""
    password, salt, key_salt, our_half = database.password.encode(), os.urandom(16), os.urandom(16), os.urandom(32)
    stretched = pbkdf2_hmac("sha512", password, salt + b"AUTH_PBKDF2_SPEEDY_KEY", _VERIFIER_ROUNDS)
    under_hash = _cipher(sha512(stretched + salt).digest()[:32])
    _credentials(channel, _ASK_FOR_CHALLENGE)
    _tell(
        channel,
        SESSKEY=under_hash.encryptor().update(our_half),
        VFR_DATA=salt,
        PBKDF2_CSK_SALT=key_salt,
        PBKDF2_VGEN_COUNT=_VERIFIER_ROUNDS,
        PBKDF2_SDER_COUNT=_KEY_ROUNDS,
    )
    user, given = _credentials(channel, _AUTHENTICATE)
    halves = under_hash.decryptor().update(bytes.fromhex(given["AUTH_SESSKEY"])) + our_half
    under_key = _cipher(pbkdf2_hmac("sha512", halves.hex().upper().encode(), key_salt, _KEY_ROUNDS, 32))
    padded = under_key.decryptor().update(bytes.fromhex(given["AUTH_PASSWORD"]))
    is_right = (user.lower(), padded[16 : -padded[-1]]) == (USER, password)
    if refusal := _REFUSALS.get(database.state) if is_right else _WRONG:
        channel.reply(end_of_call(*refusal))
        return False
    proof = under_key.encryptor().update(os.urandom(16) + b"SERVER_TO_CLIENT" + b"\x10" * 16)
    _tell(channel, SVR_RESPONSE=proof, SESSION_ID=1, SERIAL_NUM=1, MAX_OPEN_CURSORS=300, VERSION_NO=19 << 24)
    return True


def _cipher(key):
    return Cipher(algorithms.AES(key), modes.CBC(bytes(16)))


def _credentials(channel, expected):
    code, fields = channel.call()
    assert code == expected
    *_, count, _, _, user = fields.read("bnnbnbbs")
    return user, dict(fields.read("ttn")[:2] for _ in range(count))


def _tell(channel, **values):
    pairs = (
        text(f"AUTH_{key}")
        + text(value.hex().upper() if isinstance(value, bytes) else str(value))
        + numbers(_VERIFIER if key == "VFR_DATA" else 0)
        for key, value in values.items()
    )
    channel.reply(_PARAMETERS + numbers(len(values)) + b"".join(pairs) + end_of_call())
