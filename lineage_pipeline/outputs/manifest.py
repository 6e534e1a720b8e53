"""manifest.json: what a run did. manifest.schema.json, beside this module, describes it."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.run import Run
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs.openlineage.events import timestamp
from lineage_pipeline.outputs.reuse_index import Fingerprint
from lineage_pipeline.outputs.source_links import repository_url
from lineage_pipeline.outputs.summary import Summary
from lineage_pipeline.version import VERSION

FORMAT_VERSION = 1

_CAPS = {GapCode.FILE_TOO_LARGE: "LINEAGE_HARD_FILE_LIMIT_MB", GapCode.TIME_LIMIT: "LINEAGE_MAX_DURATION_S"}


def write_manifest(
    generation: Generation, summary: Summary, run: Run, events: int, outputs: Mapping[str, Fingerprint], path: Path
) -> None:
    manifest = {
        "format_version": FORMAT_VERSION,
        "version": VERSION,
        "status": summary.status,
        "run_id": run.id,
        "started_at": timestamp(run.started_at),
        "event_time": timestamp(run.event_time),
        "costs": {"seconds": {stage: round(seconds, 3) for stage, seconds in run.seconds.items()}},
        "rework": {"hashed": run.hashed, "extracted": run.extracted, "linked": run.linked},
        "counters": msgspec.structs.asdict(summary.counters) | {"events": events},
        "confidence": summary.confidence,
        "redaction_count": generation.redaction_count,
        "caps_hit": [
            {"cap": _CAPS[gap.code], "code": gap.code, "count": gap.count} for gap in summary.gaps if gap.code in _CAPS
        ],
        "errors": summary.gaps,
        "dialects": summary.dialects,
        "sources": [
            {"name": source.name, "repo_url": repository_url(source), "commit": source.commit, "stale": source.stale}
            for source in generation.sources
        ],
        "outputs": {name: outputs[name] for name in sorted(outputs)},
        "files": generation.files,
    }
    path.write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
