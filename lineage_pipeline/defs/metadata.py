"""Builds the metadata that Dagster shows for a materialisation."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import dagster as dg

from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.workspace.stage_results import Stored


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
    kinds = Counter((gap.code, gap.fix) for gap in gaps).most_common()
    rows = [f"| `{code}` | {count:,} | {fix} |" for (code, fix), count in kinds]
    table = "\n".join(["| Gap | Count | Fix |", "|---|--:|---|", *rows])
    return {
        "status": "PARTIAL" if any(gap.code in PARTIAL_CODES for gap in gaps) else "COMPLETE",
        "gaps": len(gaps),
        "gaps_by_kind": dg.MetadataValue.md(table) if gaps else None,
    }
