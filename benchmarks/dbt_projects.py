"""How much of a dbt project is read, and how fast: `python benchmarks/dbt_projects.py DIR [--dbt PROGRAM]`.

With `--dbt`, it times `dbt parse` on a generated project with as many models. No scanned project's code is run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.graph.store import read_database

HIDE_PARENTS = {GapCode.REFERENCE_NOT_FOUND, GapCode.TEMPLATE_UNREADABLE, GapCode.WORKER_FAILED}
COLUMNS = [f"column_{number}" for number in range(20)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dbt", help="dbt-core's program, with dbt-duckdb installed")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        scan = [Path(sys.executable).with_name("lineage"), "analyze", arguments.folder]
        seconds = timed([*scan, "--output-dir", f"{scratch}/out", "--cache-dir", f"{scratch}/cache"])
        graph = read_database(Path(scratch, "out", "graph.sqlite")).graph
        models = {job.id for job in graph.jobs if job.kind == "model"}
        gaps = [gap for gap in graph.gaps if gap.job in models]
        orphans = {gap.job for gap in gaps if gap.code in HIDE_PARENTS or "part of the name" in gap.reason}
        print(f"{len(models):,} enabled models in {seconds:.1f} s")
        print(f"{1 - len(orphans) / len(models):.1%} have all their parents")
        print(f"{1 - len({gap.job for gap in gaps}) / len(models):.1%} have their column lineage with no gap")
        if arguments.dbt:
            count = sum("models/" in file.path and file.path.endswith(".sql") for file in graph.files)
            generate(project := Path(scratch, "project"), count)
            print(f"dbt parse takes {timed([arguments.dbt, 'parse'], project):.1f} s on {count:,} generated models")


def timed(command: list[object], folder: Path | None = None) -> float:
    started = time.monotonic()
    environment = os.environ | {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false"}
    subprocess.run(list(map(str, command)), cwd=folder, env=environment, check=True, capture_output=True)
    return time.monotonic() - started


def generate(folder: Path, count: int) -> None:
    """Each model has a config, a parent, 20 described columns that call a macro, and two tests."""
    (folder / "models").mkdir(parents=True)
    (folder / "dbt_project.yml").write_text("name: generated\nprofile: generated")
    (folder / "profiles.yml").write_text("generated: {target: dev, outputs: {dev: {type: duckdb}}}")
    items = ",\n".join(f"cast({name} as {{{{ dbt.type_string() }}}}) as {name}" for name in COLUMNS)
    described = ", ".join(f"{{name: {name}, description: A column}}" for name in COLUMNS[1:])
    for number in range(count):
        parent = f"{{{{ ref('m{number // 2}') }}}}" if number else "raw"
        config = "{{ config(enabled=var('on', true)) }}"
        (folder / "models" / f"m{number}.sql").write_text(f"{config}\nselect {items} from {parent}")
        columns = f"{{name: {COLUMNS[0]}, data_tests: [unique, not_null]}}, {described}"
        (folder / "models" / f"m{number}.yml").write_text(f"models: [{{name: m{number}, columns: [{columns}]}}]")


if __name__ == "__main__":
    main()
