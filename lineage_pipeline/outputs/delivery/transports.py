"""openlineage-python's transports. They are built here, so that no `openlineage.yml` can redirect events."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.errors import Refused, SourceError
from lineage_pipeline.core.web.auth import secret
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.openlineage.spec import Json

_KAFKA_WAIT_S = 30

Send = Callable[[str, Json], None]


@contextmanager
def opened(sink: Sink) -> Iterator[Send]:
    """Sending returns once the event is taken. It raises `Refused` for that event's fault, else `SourceError`."""
    transport: Any = {"http": _http, "file": _file, "kafka": _kafka}[sink.type](sink)

    def send(key: str, event: Json) -> None:
        try:
            if sink.type == "kafka":
                _produce(transport, key, event)
            else:
                transport.emit(event)
        except (OSError, RuntimeError) as error:
            if status := getattr(getattr(error, "response", None), "status_code", None):
                raise Refused(f"it answered {status}", status) from None
            raise SourceError(f"it cannot be reached or written ({type(error).__name__})") from None

    try:
        yield send
    finally:
        transport.close(0)


def _http(sink: Sink) -> object:
    from openlineage.client.transport.http import HttpConfig, HttpTransport

    auth = {"type": "api_key", "api_key": secret(sink.token_env)} if sink.token_env else {}
    where = {"url": f"{sink.url}".rstrip("/") + "/", "endpoint": sink.endpoint or PROFILES[sink.profile].endpoint}
    retry = {"total": 2, "status_forcelist": [429, 502, 503, 504], "raise_on_status": False}
    return HttpTransport(HttpConfig.from_dict({**where, "timeout": 30, "auth": auth, "retry": retry}))


def _file(sink: Sink) -> object:
    from openlineage.client.transport.file import FileConfig, FileTransport

    return FileTransport(FileConfig(str(sink.path), append=True))


def _kafka(sink: Sink) -> object:
    from openlineage.client.transport.kafka import KafkaConfig, KafkaTransport

    settings = {**sink.settings, **{key: secret(variable) for key, variable in sink.settings_env.items()}}
    try:
        return KafkaTransport(
            KafkaConfig(config={"enable.metrics.push": "false", **settings}, topic=sink.topic or "", flush=False)
        )
    except ImportError:
        raise SourceError("its driver is missing: install lineage-pipeline[kafka]") from None


def _produce(transport: Any, key: str, event: Json) -> None:
    """The transport only logs a delivery that failed."""
    failures: list[logging.LogRecord] = []

    def note(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.ERROR:
            failures.append(record)
        return False

    logger = logging.getLogger(type(transport).__module__)
    logger.addFilter(note)
    try:
        transport.message_key = key
        transport.emit(event)
        if not transport.wait_for_completion(_KAFKA_WAIT_S) or failures:
            raise RuntimeError
    finally:
        logger.removeFilter(note)
