"""Prints the summary at the end of a scan."""

from collections.abc import Mapping, Sequence

from lineage_pipeline.cli.exit_codes import ExitCode
from lineage_pipeline.cli.terminal import say
from lineage_pipeline.cli.text.layout import counted
from lineage_pipeline.core.model.gaps import PARTIAL_CODES, Gap, GapCode
from lineage_pipeline.core.model.run import Run
from lineage_pipeline.core.model.sweeps import Outcome, SweepStatus
from lineage_pipeline.core.redaction import mask
from lineage_pipeline.outputs.options import OutputOptions
from lineage_pipeline.outputs.summary import DialectCount, GapCount, Summary
from lineage_pipeline.stages.driver.publish import Conclusion

_GAP_KINDS_SHOWN = 5
_EXAMPLE_LENGTH = 160


def conclude(scan: Conclusion, options: OutputOptions, outcomes: Sequence[Outcome] = (), *, strict: bool) -> ExitCode:
    summary, reported = scan.summary, scan.reported
    _findings(summary)
    _dialects(summary.dialects)
    _rework(scan.run)
    _gaps(summary.gaps, scan.examples)
    say()
    for notice in scan.notices:
        say(f"Note: {mask(notice)}", colour="yellow")
    for outcome in outcomes:
        if outcome.status is not SweepStatus.COMPLETE:
            say(f"{outcome.status.upper()}: {outcome.source}: {_why(outcome)}", colour="red")
    if options.vendor and not reported.cytoscape_inlined:
        say(
            "Note: Cytoscape is missing, so the report has no interactive graph. Run `lineage vendor`.", colour="yellow"
        )
    say(f"Report: {reported.path}", colour="green")
    if not scan.partial:
        return ExitCode.DONE
    causes = ", ".join(f"{kind.count:,} {kind.code}" for kind in summary.gaps if kind.code in PARTIAL_CODES)
    say(f"PARTIAL: some lineage is missing ({causes}).", colour="red")
    return ExitCode.PARTIAL if strict else ExitCode.DONE


def _why(outcome: Outcome) -> str:
    waiting = f"{counted(outcome.queue_remaining, 'object')} still queued"
    if outcome.status is SweepStatus.HALTED:
        units = " and ".join(outcome.budget_exhausted_units)
        return f"its budget of {units} is spent, with {waiting}. Raise it with `lineage budget set`, and sweep again."
    return outcome.detail or f"{waiting}; the next sweep goes on from there."


def _findings(summary: Summary) -> None:
    counts = summary.counters
    _row("Files", f"{counts.files_read:,} read, {counts.files_skipped:,} skipped, {counts.files_with_gap:,} not read")
    found = (
        counted(counts.datasets, "dataset"),
        counted(counts.jobs, "job"),
        counted(counts.edges, "table edge"),
        counted(counts.column_edges, "column edge"),
    )
    _row("Found", ", ".join(found))
    _row("Edges", ", ".join(f"{count:,} {tier}" for tier, count in summary.confidence.items()))
    if summary.redaction_count:
        _row("Masked", counted(summary.redaction_count, "secret"))


def _dialects(dialects: Sequence[DialectCount]) -> None:
    for index, dialect in enumerate(dialects):
        how = "worked out" if dialect.detected else "as set"
        _row(
            "" if index else "Dialects",
            f"{dialect.dialect} ({how}) for {counted(dialect.files, 'file')} in {dialect.source}",
        )


def _rework(run: Run) -> None:
    _row(
        "Reworked",
        f"hashed {run.hashed.reworked:,} of {counted(run.hashed.total, 'file')}, "
        f"parsed {run.extracted.reworked:,} of {run.extracted.total:,}, "
        f"linked {run.linked.reworked:,} of {counted(run.linked.total, 'unit')}",
    )


def _gaps(kinds: Sequence[GapCount], examples: Mapping[GapCode, Gap]) -> None:
    _row("Gaps", f"{sum(kind.count for kind in kinds):,}, listed in errors.jsonl" if kinds else "none")
    for rank, kind in enumerate(kinds):
        if rank < _GAP_KINDS_SHOWN or kind.code in PARTIAL_CODES:
            example = examples[kind.code]
            place = f"{example.file}:{example.line}" if example.line else example.file or example.source
            say(f"{kind.count:>8,}  {kind.code}, such as {place}: {example.reason[:_EXAMPLE_LENGTH]}")
            _row("", f"Fix: {example.fix}")
    if kinds:
        _row("", "`lineage gaps` ranks them by cause, with the settings to paste.")


def _row(heading: str, text: str) -> None:
    say(f"{heading:<10}{text}")
