"""The CPU seconds of each command, the Python API and MCP on one estate, with those of their workers.

    python -m benchmarks.commands DIR TABLE.COLUMN

Each runs as a process of its own, in a workspace that has the estate as its only source.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.estates import cpu_seconds_of_children

STATEMENT = "INSERT INTO spend SELECT sum(amount) AS total FROM orders WHERE status = 'paid'"
LINEAGE = [sys.executable, "-m", "lineage_pipeline"]


def commands(estate: Path, column: str) -> dict[str, str]:
    """The arguments of each, by its label. Later ones use what earlier ones have written."""
    table, _, word = column.rpartition(".")
    folder = shlex.quote(str(estate))
    analyze = f"analyze {folder} --output-dir analyzed --parallel 1"
    plain = "stats", "gaps", "unused", "pii", "check", "status", "history", "queue", "usage", "budget", "doctor"
    return {
        "--version": "--version",
        "sql": "sql statement.sql",
        "analyze, cold": analyze,
        "analyze, no change": analyze,
        "sweep, cold": "sweep",
        "sweep, no change": "sweep",
        "search, the first": f"search {word}",
        "search, again": f"search {word}",
        **{name: f"{name} {table}" for name in ("show", "producers", "rebuild")},
        **{name: f"{name} {column}" for name in ("upstream", "downstream", "impact", "references")},
        **{name: name for name in plain},
        "rename": f"rename {column} renamed",
        "diff": "diff analyzed analyzed",
        "export": "export",
        "import": "import export.txt --output-dir imported",
        "validate": "validate analyzed/openlineage.ndjson",
    }


def programs(column: str) -> dict[str, str]:
    return {
        "analyze_sql": f"import lineage_pipeline; lineage_pipeline.analyze_sql({STATEMENT!r})",
        "open_graph, impact": f"import lineage_pipeline; lineage_pipeline.open_graph('lineage-out').impact({column!r})",
    }


def run(label: str, command: list[str], workspace: Path) -> None:
    """What it prints is kept as `LABEL.txt`."""
    before = cpu_seconds_of_children()
    with (workspace / f"{label}.txt").open("w") as printed:
        status = subprocess.run(command, cwd=workspace, stdout=printed, check=False).returncode
    print(f"{cpu_seconds_of_children() - before:6.2f} s  {label}", f"(exit {status})" if status else "", flush=True)


def ask_over_mcp(column: str, workspace: Path) -> None:
    client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "benchmark", "version": "1"}}
    messages = (
        {"id": 1, "method": "initialize", "params": client},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "impact", "arguments": {"name": column}}},
    )
    before, pipe = cpu_seconds_of_children(), subprocess.PIPE
    with subprocess.Popen([*LINEAGE, "mcp"], cwd=workspace, stdin=pipe, stdout=pipe, text=True) as server:
        assert server.stdin and server.stdout
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            if "id" in message and json.loads(answer := server.stdout.readline())["result"].get("isError"):
                sys.exit(answer)
    print(f"{cpu_seconds_of_children() - before:6.2f} s  mcp, impact")


def prepare(workspace: Path, estate: Path) -> None:
    os.environ["LINEAGE_CACHE_DIR"] = str(workspace / "cache")
    sources = {"estate": {"type": "folder", "path": str(estate)}}
    (workspace / "lineage.yaml").write_text(json.dumps({"output_dir": "lineage-out", "sources": sources}))
    (workspace / "statement.sql").write_text(STATEMENT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("estate", type=Path, metavar="DIR")
    parser.add_argument("column", metavar="TABLE.COLUMN")
    arguments = parser.parse_args()
    estate, column = arguments.estate.resolve(), arguments.column
    with tempfile.TemporaryDirectory() as folder:
        prepare(workspace := Path(folder), estate)
        for label, words in commands(estate, column).items():
            run(label, [*LINEAGE, *shlex.split(words)], workspace)
        for label, code in programs(column).items():
            run(label, [sys.executable, "-c", code], workspace)
        ask_over_mcp(column, workspace)


if __name__ == "__main__":
    main()
