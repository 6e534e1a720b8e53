"""Runs `dbt build` in each folder that it is given. It runs in dbt's own environment, and imports dbt only once."""

import os
import shutil
import sys
from pathlib import Path

from dbt.adapters.duckdb import DuckDBConnectionManager
from dbt.cli.main import dbtRunner

PARSED = "target/partial_parse.msgpack"


def build(folder):
    os.chdir(folder)
    result = dbtRunner().invoke(["build", "--quiet", "--log-level-file=none"])
    DuckDBConnectionManager.close_all_connections()  # Else the next build would find this one's tables.
    assert not result.success or Path("dw.duckdb").exists()
    Path("outcome").write_text("built" if result.success else "failed")


if __name__ == "__main__":
    first, *edited = map(Path, sys.argv[1:])
    build(first)
    for folder in edited:  # Each starts from the first one's parse, as dbt does after an edit.
        (folder / "target").mkdir()
        shutil.copy(first / PARSED, folder / PARSED)
        build(folder)
