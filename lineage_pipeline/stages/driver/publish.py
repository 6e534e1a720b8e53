"""The last two stages as one publication. Apart from `scan`, so that a scan that writes nothing loads no writer."""

from pathlib import Path

from msgspec import Struct

from lineage_pipeline.core.model.gaps import Gap, GapCode
from lineage_pipeline.core.model.run import Run
from lineage_pipeline.core.runtime.progress import Progress
from lineage_pipeline.graph.store.generation import Generation
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.publication import Publication
from lineage_pipeline.outputs.summary import Summary, summarise
from lineage_pipeline.stages.emit.writing import emitting
from lineage_pipeline.stages.report.writing import Reported, write_report


class Conclusion(Struct, frozen=True):
    """All that the closing summary tells of a scan. `examples` has the first gap of each kind."""

    summary: Summary
    examples: dict[GapCode, Gap]
    partial: bool
    reported: Reported
    run: Run
    notices: tuple[str, ...]

    @staticmethod
    def of(generation: Generation, reported: Reported, run: Run, notices: tuple[str, ...]) -> "Conclusion":
        examples = {gap.code: gap for gap in reversed(generation.gaps)}
        return Conclusion(summarise(generation), examples, generation.partial, reported, run, notices)


def publish(
    generation: Generation,
    run: Run,
    output_dir: Path,
    options: OutputOptions,
    progress: Progress,
    *,
    notices: tuple[str, ...] = (),
    spare_core: bool = False,
) -> Conclusion:
    """Writes every output. The manifest is moved into place last."""
    with (
        Publication(output_dir) as publication,
        emitting(generation, run, options, publication, spare_core=spare_core) as finish,
    ):
        progress.start("Writing the report", 0)
        reported = write_report(generation, options, publication)
        progress.start("Writing events", 0)
        finish()
    return Conclusion.of(generation, reported, run, notices)
