"""Where events are delivered."""

from pathlib import Path

from msgspec import Struct


class Sink(Struct, frozen=True, kw_only=True):
    """`settings_env` names the variable that holds each secret one of Kafka's `settings`."""

    type: str
    profile: str
    url: str | None
    endpoint: str | None
    token_env: str | None
    path: Path | None
    topic: str | None
    settings: dict[str, str]
    settings_env: dict[str, str]
