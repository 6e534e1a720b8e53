"""Follows what a container runs."""

from collections.abc import Mapping, Sequence

from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.text import Text


def run_container(
    recorder: Recorder,
    place: Span,
    image: Text,
    command: Sequence[Text] = (),
    arguments: Sequence[Text] = (),
    environment: Mapping[str, Text] | None = None,
) -> None:
    """As in Kubernetes, `command` replaces the image's ENTRYPOINT and `arguments` replace its CMD."""
    if words := [*command, *arguments]:
        recorder.run_command(place, words, environment)
    else:
        recorder.report(place, GapCode.JOB_NOT_FOUND, f"what the image {image} runs is not among the files")
