"""Scans shapes that invite quadratic work at two sizes, in CPU seconds: `python -m benchmarks.growth`."""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.estates import scan
from benchmarks.goals import verdict

Files = dict[str, str]


def updates_of_a_temporary_table(value: str, count: int) -> Files:
    lines = [
        "CREATE PROCEDURE fill AS SELECT id, a INTO #t FROM start;",
        *(f"UPDATE t SET a = {value} FROM #t t JOIN s{number % 50} s ON s.id = t.id;" for number in range(count)),
        "INSERT INTO result (id, a) SELECT id, a FROM #t;",
    ]
    return {"fill.sql": "\n".join(lines)}


def cycle_of_stars(count: int) -> Files:
    files = {f"t{number}.sql": f"CREATE TABLE t{number} AS SELECT * FROM t{number - 1};" for number in range(1, count)}
    return files | {"t0.sql": f"CREATE TABLE t0 AS SELECT 1 AS a, * FROM t{count - 1};"}


SHAPES: list[tuple[str, Callable[[int], Files], int]] = [
    ("Updates of one #temp table", partial(updates_of_a_temporary_table, "s.v"), 2_000),
    ("Updates that read the column which they set", partial(updates_of_a_temporary_table, "t.a + s.v"), 500),
    ("A cycle of star tables", cycle_of_stars, 400),
]


def seconds_for(files: Files) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return scan([sys.executable], Path(folder))


if __name__ == "__main__":
    start_up = min(seconds_for(cycle_of_stars(1)) for _ in range(3))  # It would hide the growth of the rest.
    for title, shape, count in SHAPES:
        few, many = (seconds_for(shape(size)) - start_up for size in (count, 10 * count))
        verdict(f"{title}, {few:.1f} s for {count:,} and {many:.1f} s for ten times as many", many / few, most=12)
