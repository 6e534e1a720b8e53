"""Starts Dagster's web server and daemon for a workspace."""

import os
import signal
import socket
import sys
from collections.abc import Callable
from typing import NoReturn

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.defs.instance import open_instance

_LOOPBACK = "127.0.0.1"
_NO_ADVICE_TO_USE_DG = "ignore:Function `dev_command` is superseded"


def serve_ui(workspace: Workspace, port: int, announce: Callable[[str], None]) -> NoReturn:
    """This process becomes `dagster dev`, so that signals reach it directly."""
    try:
        socket.create_server((_LOOPBACK, port)).close()
    except OSError as error:
        raise SettingsError(
            f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}): give another --port."
        ) from None
    open_instance(workspace).dispose()  # Storage that cannot be reached is reported here, in one line.
    # Dagster imports from its working folder and reads a .env there, so that must not be a scanned one.
    os.chdir(os.environ["DAGSTER_HOME"])
    # A script's background job ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    announce(f"http://{_LOOPBACK}:{port}")
    arguments = ["--module-name", "lineage_pipeline.definitions", "--host", _LOOPBACK, "--port", str(port)]
    os.execv(
        sys.executable,
        [sys.executable, "-W", _NO_ADVICE_TO_USE_DG, "-m", "dagster", "dev", *arguments, "--log-level", "warning"],
    )
