"""Opens a sink. The OpenLineage transports for files and Kafka are built here, so no `openlineage.yml` applies."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import httpx

from lineage_pipeline.core.config.sinks import Sink
from lineage_pipeline.core.model.errors import DriverMissing, SourceError
from lineage_pipeline.core.web.auth import Renewed, bearer_from, client_credentials, secret
from lineage_pipeline.core.web.client import Client
from lineage_pipeline.outputs.delivery.profiles import PROFILES
from lineage_pipeline.outputs.delivery.profiles.profile import EventRejected
from lineage_pipeline.outputs.openlineage.spec import Json

_KAFKA_WAIT_S = 30

Send = Callable[[str, Json], bool]


@contextmanager
def opened(sink: Sink) -> Iterator[Send]:
    """Sending gives True once the event is taken, and False if the profile skips it. Else it raises a `SourceError`."""
    if sink.type == "http":
        profile = PROFILES[sink.profile]
        with Client(str(sink.url), _auth(sink), timeout_s=30, ca_file=sink.ssl_ca_file) as client:
            yield lambda _, event: profile.post(client, sink.endpoint or profile.endpoint, event)
        return
    transport: Any = {"file": _file, "kafka": _kafka}[sink.type](sink)

    def send(key: str, event: Json) -> bool:
        try:
            if sink.type == "kafka":
                _produce(transport, key, event)
            else:
                transport.emit(event)
        except (OSError, RuntimeError) as error:
            raise SourceError(f"it cannot be reached or written ({type(error).__name__})") from None
        return True

    try:
        yield send
    finally:
        transport.close(0)


def _auth(sink: Sink) -> httpx.Auth | None:
    if not (sink.username and sink.password_env):
        return bearer_from(sink.token_env)
    user, password = sink.username, secret(sink.password_env)
    if url := sink.token_url:
        return Renewed(lambda: client_credentials(url, user, password, sink.token_scope, sink.token_audience))
    return httpx.BasicAuth(user, password)


def _file(sink: Sink) -> object:
    from openlineage.client.transport.file import FileConfig, FileTransport

    return FileTransport(FileConfig(str(sink.path), append=True))


def _kafka(sink: Sink) -> object:
    from openlineage.client.transport.kafka import KafkaConfig, KafkaTransport

    if find_spec("confluent_kafka") is None:  # The transport would log a traceback.
        raise DriverMissing("kafka")
    settings = {**sink.settings, **{key: secret(variable) for key, variable in sink.settings_env.items()}}
    if sink.ssl_ca_file:
        settings["ssl.ca.location"] = str(sink.ssl_ca_file)
    return KafkaTransport(
        KafkaConfig(config={"enable.metrics.push": "false", **settings}, topic=sink.topic or "", flush=False)
    )


def _produce(transport: Any, key: str, event: Json) -> None:
    """The transport only logs a delivery that failed."""
    from confluent_kafka import KafkaError, KafkaException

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
        is_answered = transport.wait_for_completion(_KAFKA_WAIT_S)
        if any("too large" in failure.getMessage() for failure in failures):
            raise EventRejected("it is larger than the topic allows")
        if failures or not is_answered:
            raise RuntimeError
    except KafkaException as error:
        if error.args[0].code() == KafkaError.MSG_SIZE_TOO_LARGE:
            raise EventRejected("it is larger than `message.max.bytes` allows") from None
        raise RuntimeError from None
    finally:
        logger.removeFilter(note)
