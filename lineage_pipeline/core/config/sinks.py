"""Settings of the sinks: the HTTP endpoints, files and Kafka topics that events go to, and the webhook."""

from pathlib import Path

from msgspec import Struct


class Sink(Struct, frozen=True, kw_only=True):
    """One destination for events. `settings_env` maps secret Kafka settings to their environment variables."""

    type: str
    profile: str
    url: str | None
    endpoint: str | None
    token_env: str | None
    username: str | None
    password_env: str | None
    token_url: str | None
    token_scope: str | None
    token_audience: str | None
    ssl_ca_file: Path | None
    path: Path | None
    topic: str | None
    settings: dict[str, str]
    settings_env: dict[str, str]


class Webhook(Struct, frozen=True, kw_only=True):
    """Where alerts are posted: `url`, or the address in the variable `url_env`."""

    url: str | None
    url_env: str | None
    token_env: str | None
    ssl_ca_file: Path | None
