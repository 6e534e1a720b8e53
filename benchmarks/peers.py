"""The 99 TPC-DS queries as CREATE TABLE AS, in CPU seconds on one core, beside sqlglot's parser and the peers.

    python -m benchmarks.peers PYTHON

PYTHON is an interpreter that has sqllineage, whose wheel holds the queries, polyglot-sql, acryl-datahub[sql-parser] and
duckdb-extension-tpcds 1.5, which has their schema, with duckdb and duckdb-extensions of the same release.
Each figure is the best of its runs, after imports.
"""

import gc
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.goals import verdict

Tables = dict[str, dict[str, str]]


def best(work: Callable[[], object], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        gc.collect()  # Else each would pay for the garbage of the one before.
        started = time.process_time()
        work()
        seconds.append(time.process_time() - started)
    return min(seconds)


def measure_peers() -> dict[str, object]:
    import logging
    import os
    import re
    from importlib.resources import files

    os.environ |= {"DATAHUB_TELEMETRY_ENABLED": "false", "DO_NOT_TRACK": "1"}
    logging.disable(logging.CRITICAL)
    import duckdb
    import polyglot_sql
    from datahub.sql_parsing.schema_resolver import SchemaResolver
    from datahub.sql_parsing.sqlglot_lineage import sqlglot_lineage
    from duckdb_extensions import import_extension
    from sqllineage.core.metadata.dummy import DummyMetaDataProvider
    from sqllineage.runner import LineageRunner

    import_extension("tpcds")
    duckdb.sql("LOAD tpcds; CALL dsdgen(sf = 0)")
    tables: Tables = {}
    for table, column, kind in duckdb.sql(
        "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal"
    ).fetchall():
        tables.setdefault(table, {})[column] = kind
    found = sorted(Path(str(files("sqllineage"))).glob("data/tpcds/query*.sql"))
    queries = [
        f"CREATE TABLE {path.stem} AS\n" + re.sub(r"(?i)insert\s+into\s+\w+", "", path.read_text()) for path in found
    ]

    def datahub() -> None:
        resolver = SchemaResolver(platform="hive")  # A new one, since answers are cached by it.
        for name, columns in tables.items():
            resolver.add_raw_schema_info(f"urn:li:dataset:(urn:li:dataPlatform:hive,default.{name},PROD)", columns)
        for query in queries:
            sqlglot_lineage(query, resolver, default_schema="default")

    def sqllineage() -> None:
        provider = DummyMetaDataProvider({f"<default>.{name}": list(columns) for name, columns in tables.items()})
        for query in queries:
            LineageRunner(query, "sparksql", provider).get_column_lineage()

    schema = [
        {"name": name, "columns": [{"name": column, "type": kind} for column, kind in columns.items()]}
        for name, columns in tables.items()
    ]
    event_options = {
        **dict.fromkeys(("datasetNamespace", "jobNamespace", "jobName"), "tpcds"),
        "producer": "https://example.com/peer",
        "eventTime": "2020-01-01T00:00:00Z",
        "dialect": "spark",
        "outputDataset": {"namespace": "tpcds", "name": "result"},
        "schema": {"tables": schema},
    }

    def polyglot() -> None:
        for query in queries:
            # It takes one statement at a time.
            for statement in filter(str.strip, query.split(";")):
                polyglot_sql.openlineage_job_event(statement, event_options)

    seconds = {"polyglot-sql": best(polyglot, 3), "DataHub": best(datahub, 2), "sqllineage": best(sqllineage, 1)}
    return {"tables": tables, "queries": queries, "seconds": seconds}


def main(python: str) -> None:
    import sqlglot

    import lineage_pipeline

    peers = json.loads(subprocess.run([python, "-m", "benchmarks.peers"], check=True, stdout=subprocess.PIPE).stdout)
    with tempfile.TemporaryDirectory() as folder:
        ddl = (
            f"CREATE TABLE {name} ({', '.join(map(' '.join, columns.items()))});"
            for name, columns in peers["tables"].items()
        )
        Path(folder, "schema.sql").write_text("\n".join(ddl))
        for number, query in enumerate(peers["queries"]):
            Path(folder, f"query{number}.sql").write_text(query)
        lineage = lineage_pipeline.analyze(folder, "spark")
        works = (
            lambda: lineage_pipeline.analyze(folder, "spark").events(),
            lambda: [sqlglot.parse(query, "spark") for query in peers["queries"]],
        )
        # In turns, since a shared machine's speed drifts.
        rounds = [[best(work, 1) for work in works] for _ in range(7)]
    ours, parsing = map(min, zip(*rounds, strict=True))
    print(
        f"{len(peers['queries'])} queries, {len(lineage.graph.column_edges):,} column edges, {len(lineage.gaps)} gaps"
    )
    seconds = {"ours": ours, "parsing": parsing, **peers["seconds"]}
    print(", ".join(f"{name} {value:.3g}" for name, value in seconds.items()))
    verdict("Times the bare parse", ours / parsing, most=3.3)
    verdict("Times as fast as polyglot-sql", seconds["polyglot-sql"] / ours, least=2.8)
    verdict("Times as fast as DataHub", seconds["DataHub"] / ours, least=5)


if __name__ == "__main__":
    main(sys.argv[1]) if sys.argv[1:] else print(json.dumps(measure_peers()))
