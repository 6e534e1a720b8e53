"""The last two stages as one publication. Apart from `scan`, so that a scan that writes nothing loads no writer."""

from pathlib import Path

from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.stages.emit import emit_events
from lineage_pipeline.stages.progress import Progress
from lineage_pipeline.stages.report import Reported, write_report
from lineage_pipeline.stages.scan import Scan


def publish_scan(scan: Scan, output_dir: Path, options: OutputOptions, progress: Progress) -> Reported:
    with Publication(output_dir) as publication:
        progress.start("Writing events", 0)
        emit_events(scan.redacted, scan.run, options, publication)
        progress.start("Writing the report", 0)
        return write_report(scan.redacted, options, publication)
