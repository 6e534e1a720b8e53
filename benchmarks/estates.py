"""Cold scans of real estates in CPU seconds, beside those of the released commit.

    python -m benchmarks.estates DIR [DIR ...]

Run it from the checkout. The first run exports that commit from Git, and installs it into .venv/released.
"""

import argparse
import io
import resource
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from benchmarks.goals import verdict

RELEASED = "717c7f3"
CHECKOUT = Path(__file__).parent.parent


def released_python() -> Path:
    environment = CHECKOUT / ".venv/released"
    python = environment / "bin/python"
    if not (environment / "bin/lineage").exists():
        subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        archive = subprocess.run(["git", "archive", RELEASED], cwd=CHECKOUT, check=True, stdout=subprocess.PIPE)
        with tempfile.TemporaryDirectory() as exported, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(exported, filter="data")
            install = [python, "-I", "-m", "pip", "install", "--quiet", "--constraint", "constraints.txt", "."]
            subprocess.run(install, cwd=exported, check=True)
    return python


def cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def scan(python: list[str | Path], estate: Path) -> float:
    """The CPU seconds of the process and its one worker."""
    with tempfile.TemporaryDirectory() as folder:
        options = "--parallel=1", f"--cache-dir={folder}/cache", f"--output-dir={folder}/out"
        command = [*python, "-m", "lineage_pipeline", "analyze", estate.resolve(), *options]
        before = cpu_seconds_of_children()
        subprocess.run(command, cwd=CHECKOUT, check=True, stdout=subprocess.DEVNULL)
        return cpu_seconds_of_children() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("estates", type=Path, nargs="+", metavar="DIR")
    estates, released = parser.parse_args().estates, released_python()
    total_before = total_now = 0.0
    for estate in estates:
        before = scan([released, "-I"], estate)  # Isolated, or it would import the checkout's code.
        now = scan([sys.executable], estate)
        verdict(f"{estate.name}, {now:.1f} s against {before:.1f} s", now / before, most=1)
        total_before, total_now = total_before + before, total_now + now
    verdict(f"In all, {total_now:.0f} s against {total_before:.0f} s", total_now / total_before, most=0.5)


if __name__ == "__main__":
    main()
