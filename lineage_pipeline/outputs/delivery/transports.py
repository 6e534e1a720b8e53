"""Opens a sink. The OpenLineage transports for files and Kafka are built here, so no `openlineage.yml` applies."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.core.web.auth import bearer_from, secret
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.openlineage.spec import Json

_KAFKA_WAIT_S = 30

Send = Callable[[str, Json], None]


@contextmanager
def opened(sink: Sink) -> Iterator[Send]:
    """Sending returns once the event is taken. It raises `Refused` for that event's fault, else `SourceError`."""
    if sink.type == "http":
        with Client(str(sink.url), bearer_from(sink.token_env), timeout_s=30, ca_file=sink.ssl_ca_file) as client:
            yield partial(_post, client, sink.endpoint or PROFILES[sink.profile].endpoint)
        return
    transport: Any = {"file": _file, "kafka": _kafka}[sink.type](sink)

    def send(key: str, event: Json) -> None:
        try:
            if sink.type == "kafka":
                _produce(transport, key, event)
            else:
                transport.emit(event)
        except (OSError, RuntimeError) as error:
            raise SourceError(f"it cannot be reached or written ({type(error).__name__})") from None

    try:
        yield send
    finally:
        transport.close(0)


def _post(client: Client, endpoint: str, key: str, event: Json) -> None:
    client.send("POST", endpoint, body=event)


def _file(sink: Sink) -> object:
    from openlineage.client.transport.file import FileConfig, FileTransport

    return FileTransport(FileConfig(str(sink.path), append=True))


def _kafka(sink: Sink) -> object:
    from openlineage.client.transport.kafka import KafkaConfig, KafkaTransport

    settings = {**sink.settings, **{key: secret(variable) for key, variable in sink.settings_env.items()}}
    if sink.ssl_ca_file:
        settings["ssl.ca.location"] = str(sink.ssl_ca_file)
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
