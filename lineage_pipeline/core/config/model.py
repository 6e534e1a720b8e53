"""The model that reads what no parser claims."""

from msgspec import Struct


class ModelEndpoint(Struct, frozen=True):
    """`url` is the root of an OpenAI-compatible API."""

    url: str
    name: str
    token_env: str | None
    context_tokens: int
