"""The commands `lineage doctor` and `lineage vendor`, which check and repair the installation."""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import NamedTuple

from lineage_pipeline.cli.terminal import say
from lineage_pipeline.version import VERSION

_REINSTALL = "Run `pip install .` in a clone of the project."
_PACKAGES = {
    "sqlglot": ("No SQL can be read.", _REINSTALL),
    "sqlglotc": ("Parsing takes two to three times as long.", "Run `pip install 'sqlglot[c]'`."),
    "dagster": ("`lineage sweep` and `lineage ui` cannot run.", _REINSTALL),
    "dagster-webserver": ("`lineage ui` cannot run.", _REINSTALL),
    "dagster-postgres": ("LINEAGE_DATABASE_URL cannot be used.", _REINSTALL),
}


class _Part(NamedTuple):
    name: str
    present: bool
    detail: str
    without_it: str
    remedy: str


def doctor() -> None:
    """Say what is installed, and what degrades without the rest."""
    from lineage_pipeline.core.config.environment import GIGABYTE, MEGABYTE, Limits, usable_cores

    limits = Limits.from_environment()
    say(f"lineage {VERSION} on Python {sys.version.split()[0]}, with {usable_cores()} cores")
    for part in _parts():
        say(f"{'ok' if part.present else 'missing':<9}{part.name:<19}{part.detail}".rstrip())
        if not part.present:
            say(f"{'':<9}{part.without_it} {part.remedy}", colour="yellow")
    say(
        f"Caps: {limits.file_bytes / MEGABYTE:g} MB and {limits.file_seconds:g} s a file, "
        f"{limits.scan_seconds:g} s a scan, {limits.cache_bytes / GIGABYTE:g} GB of cache"
    )


def vendor() -> None:
    """Repair the report's copy of Cytoscape."""
    from lineage_pipeline.outputs.vendor import repair

    say(repair().detail)


def _parts() -> Iterator[_Part]:
    from importlib.metadata import distributions

    from lineage_pipeline.core.config.environment import default_cache_dir
    from lineage_pipeline.outputs.vendor import status

    for package, (without_it, remedy) in _PACKAGES.items():
        version = next((found.version for found in distributions(name=package)), "")
        yield _Part(package, bool(version), version, without_it, remedy)
    git = shutil.which("git")
    yield _Part("git", bool(git), git or "", "Evidence does not link to a commit.", "Install Git.")
    cytoscape = status()
    without_it = "report.html has no interactive graph."
    yield _Part("Cytoscape", cytoscape.present, cytoscape.detail, without_it, "Run `lineage vendor`.")
    cache = default_cache_dir().absolute()
    nearest = next(filter(os.path.exists, (cache, *cache.parents)))
    writable = nearest.is_dir() and os.access(nearest, os.W_OK)
    remedy = "Name a writable folder with --cache-dir or LINEAGE_CACHE_DIR."
    yield _Part("cache folder", writable, str(cache), "`lineage analyze` cannot run.", remedy)
