"""Runs Dagster's web server and daemon for a workspace, and serves its report beside them."""

import os
import runpy
import signal
import socket
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from lineage_pipeline.core.config.workspace import Workspace
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.defs.instance import open_instance
from lineage_pipeline.defs.reloading import Reloader, reload_location
from lineage_pipeline.defs.report_server import LOOPBACK, ReportServer, report_address

_CODE_LOCATION = "lineage_pipeline.definitions"


def serve_ui(workspace: Workspace, port: int, report_port: int | None, announce: Callable[[str, str], None]) -> None:
    """Tells `announce` the addresses of the UI and the report, and returns when it is interrupted."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise _cannot_listen(port, "--port", error) from None
    open_instance(workspace).dispose()  # Storage that cannot be reached is reported here, in one line.
    address = f"http://{LOOPBACK}:{port}"
    reloader = Reloader(partial(reload_location, address, _CODE_LOCATION))
    with _report_server(workspace, port, report_port) as reports, reports.serving(), reloader.watching():
        announce(address, report_address(workspace))
        _run_dagster_dev(port)


def _report_server(workspace: Workspace, ui_port: int, port: int | None) -> ReportServer:
    """By default the port after the UI's, so that the links of earlier runs still lead to it."""
    if port is None:
        with suppress(OSError, OverflowError):
            return ReportServer(workspace, ui_port + 1)
    if port == ui_port:
        raise SettingsError("--report-port must differ from --port.")
    try:
        return ReportServer(workspace, port or 0)
    except OSError as error:
        raise _cannot_listen(port or 0, "--report-port", error) from None


def _cannot_listen(port: int, flag: str, error: OSError) -> SettingsError:
    return SettingsError(f"Cannot listen on port {port} ({os.strerror(error.errno or 0)}): give another {flag}.")


def _run_dagster_dev(port: int) -> None:
    """In this process, so that signals reach it directly."""
    # Dagster imports from its working folder and reads a .env there, so that must not be a scanned one.
    os.chdir(os.environ["DAGSTER_HOME"])
    # A script's background job ignores SIGINT, and Dagster would then ignore SIGTERM too.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    warnings.filterwarnings("ignore", "Function `dev_command` is superseded")
    sys.argv = ["dagster", "dev", "--module-name", _CODE_LOCATION, "--host", LOOPBACK, "--port", str(port)]
    sys.argv += ["--log-level", "warning"]
    runpy.run_module("dagster", run_name="__main__")
