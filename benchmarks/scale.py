"""Whole `lineage` processes on a made-up estate in which each model joins two earlier ones.

python -m benchmarks.scale          the ratios, at 1,000 and 10,000 files
python -m benchmarks.scale FILES    one cold scan of that many
"""

import hashlib
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import lineage_pipeline
from benchmarks.goals import verdict

MODEL = """CREATE TABLE mart.t{0} AS
WITH recent AS (SELECT * FROM mart.t{1} WHERE day > DATE '2026-01-01')
SELECT a.id, a.day, COALESCE(b.name, a.name) AS name, SUM(a.amount + b.amount) AS amount
FROM recent a
JOIN mart.t{2} b ON b.id = a.id
GROUP BY a.id, a.day, b.name, a.name;
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def generate(root: Path, count: int) -> Path:
    dice, roots = random.Random(count), count // 20
    for number in range(count):
        path = root / f"{count}/area{number // 200}/t{number}.sql"
        path.parent.mkdir(parents=True, exist_ok=True)
        table = f"CREATE TABLE mart.t{number} (id int, day date, name text, amount numeric);"
        path.write_text(table if number < roots else MODEL.format(number, *dice.sample(range(number), 2)))
    time.sleep(3)  # A file that was written just now is hashed again.
    return root / str(count)


def run(*arguments: object) -> Cost:
    """The memory is that of the largest process, workers included."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "lineage_pipeline", *map(str, arguments)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"lineage {arguments[0]} failed")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024)


def scan(estate: Path, cache: str, workers: int = 2) -> Cost:
    """Each cache has its own output folder, so that a first scan finds nothing to reuse in either."""
    home = estate.parent
    return run(
        "analyze",
        estate,
        "--dialect=postgres",
        f"--parallel={workers}",
        "--cache-dir",
        home / cache,
        "--output-dir",
        home / f"{cache}-out",
    )


def outputs(folder: Path) -> dict[str, str]:
    """The digest of each, but for the manifest, which tells of the run."""
    files = (path for path in folder.iterdir() if not path.name.startswith((".", "manifest")))
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def refresh_and_query(estate: Path, edited: Path) -> float:
    """The median of seven edits in a project that is open, and has answered once."""
    os.environ["LINEAGE_CACHE_DIR"] = str(estate.parent / "cache")
    times = []
    with lineage_pipeline.open_project(estate, dialect="postgres") as project:
        project.queries().impact("mart.t5000.amount")
        for number in range(7):
            edited.write_text(edited.read_text().replace("\nFROM recent", f", b.id AS id{number}\nFROM recent"))
            started = time.perf_counter()
            project.refresh([edited])
            assert project.queries().upstream(f"mart.t5000.id{number}", depth=1)["results"]
            times.append(time.perf_counter() - started)
    return statistics.median(times)


def ratios(root: Path) -> None:
    os.environ["SOURCE_DATE_EPOCH"] = "1700000000"  # So that outputs can be compared.
    small, large = generate(root, 1_000), generate(root, 10_000)
    few, alone, cold = scan(small, "few"), scan(large, "alone", workers=1), scan(large, "cache")
    print(f"Cold: 1,000 files {few.seconds:.1f} s; 10,000 {cold.seconds:.1f} s, with one worker {alone.seconds:.1f} s")
    verdict("Two workers against one", alone.seconds / cold.seconds, least=1.75)
    verdict("Ten times the files", cold.seconds / few.seconds, most=12)
    verdict("Largest process, MB", cold.megabytes, most=300)
    verdict("Nothing changed, seconds", scan(large, "cache").seconds, most=max(cold.seconds / 10, 2))
    edited = large / "area25/t5000.sql"
    edits = []
    for old, new in ("SUM(", "MAX("), ("a.day, COALESCE", "a.day, b.day AS since, COALESCE"), ("b.name,", "b.id,"):
        edited.write_text(edited.read_text().replace(old, new))
        edits.append(scan(large, "cache").seconds)
    print("A changed function, a new column and another source:", *(f"{seconds:.2f} s" for seconds in edits))
    verdict("One edit, the median, % of cold", 100 * statistics.median(edits) / cold.seconds, most=15)
    scan(large, "again")
    patched, fresh = outputs(root / "cache-out"), outputs(root / "again-out")
    verdict("Outputs that differ from a cold scan's", len(patched.items() ^ fresh.items()) / 2, most=0)
    verdict("Refresh and a query, % of cold", 100 * refresh_and_query(large, edited) / cold.seconds, most=2)
    verdict("--help, seconds", min(run("--help").seconds for _ in range(3)), most=0.5)
    verdict(
        "A query, seconds",
        min(run("show", "mart.t7", "--graph", root / "cache-out").seconds for _ in range(3)),
        most=0.5,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:]:
            cost = scan(generate(Path(folder), int(sys.argv[1])), "cache")
            verdict(f"{cost.seconds:.0f} seconds. Largest process, MB", cost.megabytes, most=1500)
        else:
            ratios(Path(folder))
