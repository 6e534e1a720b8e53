"""Settings of the language model that is asked about files which no parser can read."""

from pathlib import Path

from msgspec import Struct


class ModelEndpoint(Struct, frozen=True):
    """Where the language model is served. `url` is the root of an OpenAI-compatible API."""

    url: str
    name: str
    token_env: str | None
    context_tokens: int
    ssl_ca_file: Path | None
