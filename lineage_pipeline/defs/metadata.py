"""Builds the metadata that Dagster shows for a materialisation."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import dagster as dg

from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap, general_fix
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.outputs.report.markdown import escaped
from lineage_pipeline.workspace.changes import Changes
from lineage_pipeline.workspace.stage_results import Stored

_MOST_ITEMS = 50


def materialized(
    stored: Stored[Any], checks: Sequence[dg.AssetCheckResult] = (), /, **metadata: Any
) -> dg.MaterializeResult[None]:
    """The digest is the data version, by which Dagster knows what is stale. Entries that are None are left out."""
    shown = {
        key: mask(value) if isinstance(value, str) else value for key, value in metadata.items() if value is not None
    }
    return dg.MaterializeResult(data_version=dg.DataVersion(stored.digest), metadata=shown, check_results=checks)


def rework_metadata(stored: Stored[Any], items: str) -> dict[str, int]:
    return {items: stored.timing.rework.total, f"{items}_reworked": stored.timing.rework.reworked}


def gap_metadata(gaps: Sequence[Gap]) -> dict[str, Any]:
    """Counts alone: the gaps' own text has not been through the redaction stage yet."""
    kinds = Counter((gap.code, general_fix(gap.code)) for gap in gaps).most_common()
    rows = [f"| `{code}` | {count:,} | {fix} |" for (code, fix), count in kinds]
    table = "\n".join(["| Gap | Count | Fix |", "|---|--:|---|", *rows])
    return {
        "status": "PARTIAL" if any(gap.code in PARTIAL_CODES for gap in gaps) else "COMPLETE",
        "gaps": len(gaps),
        "gaps_by_kind": dg.MetadataValue.md(table) if gaps else None,
    }


def change_metadata(changes: Changes) -> dict[str, Any]:
    """Counts, which Dagster plots over time, and the names as Markdown."""
    lists = {
        "breaking": changes.breaking,
        "owners_affected": changes.owners,
        "files_changed": [f"{source}: {path} ({what})" for (source, path), what in changes.files.items()],
        "tables_removed": changes.tables_removed,
        "tables_added": changes.tables_added,
        "columns_removed": changes.columns_removed,
        "columns_added": changes.columns_added,
    }
    lines = []
    for key, items in lists.items():
        if items:
            lines += ["", f"**{key.replace('_', ' ').capitalize()}**", ""]
            lines += (f"- {escaped(mask(item))}" for item in items[:_MOST_ITEMS])
        if len(items) > _MOST_ITEMS:
            lines.append(f"- and {len(items) - _MOST_ITEMS:,} more")
    text = "\n".join([changes.doubt or "", *lines]).strip() if lines else None
    shown = {"changes": text and dg.MetadataValue.md(text), "changed_by": changes.causes}
    return {key: value for key, value in shown.items() if value} | {key: len(items) for key, items in lists.items()}
