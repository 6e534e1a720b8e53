"""Reads a language model's checked answer about a file, which the sweep stored in place of the file's text."""

import msgspec

from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.findings import Reads, Writes, record
from lineage_pipeline.sdk.model import Basis, Confidence, GapCode, Sightings
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.recording.quoted import Quoted
from lineage_pipeline.sdk.source_text import SourceText, Span

_BY_A_MODEL = Basis(Confidence.SPECULATIVE, "a model's answer, whose name stands on the cited line")


def read(text: str, context: Context) -> FileFacts:
    reading, recorder = msgspec.json.decode(text, type=Sightings), context.recorder
    lines = [SourceText.generated(sighting.snippet, Span(sighting.line)) for sighting in reading.sightings]
    recorder.builder.quote("", Quoted.of_code(lines))
    reads_first = sorted(reading.sightings, key=lambda sighting: sighting.writes)
    record(
        (
            (Writes if sighting.writes else Reads)(sighting.name, sighting.line, sighting.is_file)
            for sighting in reads_first
        ),
        recorder,
        _BY_A_MODEL,
    )
    dropped = f"; {reading.rejected} of its names were not in the lines that it cited" if reading.rejected else ""
    recorder.builder.note(GapCode.LANGUAGE_UNSUPPORTED, 0, f"only a model read this file, and not by column{dropped}")
    for line in reading.unanswered:
        recorder.builder.note(GapCode.MODEL_FAILED, line, "the model's answer for the part from here on was not usable")
    return recorder.facts()
