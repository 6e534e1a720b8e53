"""Signs in to Snowflake with a user's private key."""

import base64
import hashlib
import time
from collections.abc import Generator
from pathlib import Path

import httpx
import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat, load_pem_private_key

from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.text.decoding import decode

_LIFETIME_S = 600


class KeyPair(httpx.Auth):
    """Signs a new token for each request, so none expires during a sweep."""

    def __init__(self, server: str, user: str, key_file: Path, passphrase: str | None) -> None:
        self._key = _private_key(key_file, passphrase)
        public = self._key.public_key().public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)
        fingerprint = base64.b64encode(hashlib.sha256(public).digest()).decode()
        # The account goes without its region and cloud, or without the id that a global URL adds.
        account = server.partition("-" if ".global" in server else ".")[0]
        subject = f"{account}.{user}".upper()
        self._claims = {"iss": f"{subject}.SHA256:{fingerprint}", "sub": subject}

    def auth_flow(self, request: httpx.Request) -> Generator[httpx.Request, httpx.Response, None]:
        now = int(time.time())
        token = jwt.encode({**self._claims, "iat": now, "exp": now + _LIFETIME_S}, self._key, "RS256")
        request.headers["Authorization"] = f"Bearer {token}"
        request.headers["X-Snowflake-Authorization-Token-Type"] = "KEYPAIR_JWT"
        yield request


def _private_key(path: Path, passphrase: str | None) -> RSAPrivateKey:
    try:
        key = load_pem_private_key(decode(path.read_bytes()).encode(), passphrase.encode() if passphrase else None)
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    except (ValueError, TypeError, UnsupportedAlgorithm):
        key = None
    if not isinstance(key, RSAPrivateKey):
        raise SettingsError(f"{path} is no RSA key in PEM form, or `password_env` is not its passphrase")
    return key
