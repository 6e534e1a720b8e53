"""Follows a path below a mount to its object, as for Databricks' `/mnt/raw` and Composer's `/home/airflow/gcs`."""

import posixpath
import re

import msgspec

from lineage_pipeline.compiler.identity.holes import has_hole
from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.compiler.resolver.environment import MOUNTS, Declared, Environment, Mounted
from lineage_pipeline.compiler.resolver.findings import Findings
from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.gaps import GapCode

MOUNTED = Basis(Confidence.INFERRED, "the path is below a mount of this bucket")

_COMPOSER_FOLDER = "/home/airflow/gcs"
# By its variable's name, by Composer's own variable, or by the name that Composer gives it.
_COMPOSER_BUCKET = re.compile(r"gs://(?:.*composer.*|\{GCS_BUCKET\}|[a-z]+-[a-z]+\d+-.+-[0-9a-f]{8}-bucket)", re.I)


def mount(folder: str, target: TableKey, findings: Findings) -> None:
    """The mount's own path says more than a target that is partly unknown, so that is not followed."""
    if not has_hole(folder + target.namespace + target.name):
        _export(Mounted(posixpath.normpath(folder.removeprefix("dbfs:")), target), findings)


def behind_mounts(key: TableKey, line: int, environment: Environment, findings: Findings) -> TableKey:
    """A file's own mounts hide those of its source, and these hide those of other sources."""
    if key.name.startswith("data/") and _COMPOSER_BUCKET.fullmatch(key.namespace):
        _export(Mounted(_COMPOSER_FOLDER, TableKey(key.namespace, "", "", "/", is_file=True)), findings)
    if key.namespace not in ("dbfs", "file") or not key.name.startswith(("/mnt/", f"{_COMPOSER_FOLDER}/data/")):
        return key
    script, ranked = findings.script, dict[tuple[bool, bool, int], set[Mounted]]()
    for source, path, mounted in environment.mounts():
        is_own = source == script.source
        # Any machine has a /mnt of its own, so only its own source can make a local path one of DBFS.
        if f"{key.name}/".startswith(f"{mounted.folder}/") and (is_own or key.namespace == "dbfs"):
            ranked.setdefault((is_own, is_own and path == script.path, len(mounted.folder)), set()).add(mounted)
    if not ranked:
        return key
    first, *others = sorted(ranked[max(ranked)])
    if others:
        places = " or ".join(
            f"{rival.target.namespace}/{rival.target.name}".rstrip("/") for rival in (first, others[0])
        )
        findings.gap(GapCode.NAME_AMBIGUOUS, line, f"{first.folder} could be a mount of {places}", key.id)
        return key
    below = f"{first.target.name.rstrip('/')}{key.name.removeprefix(first.folder)}"
    return TableKey(first.target.namespace, "", "", below.strip("/") or "/", is_file=True)


def _export(mounted: Mounted, findings: Findings) -> None:
    findings.exports.append(Declared(MOUNTS, msgspec.Raw(msgspec.json.encode(mounted))))
