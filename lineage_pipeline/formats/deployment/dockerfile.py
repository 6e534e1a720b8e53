"""A Dockerfile is a job if its image runs a script, or if its build loads data."""

from lineage_pipeline.formats.deployment.jobs import DATA_COMMAND, possible_job
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.files.containers import run_container
from lineage_pipeline.sdk.files.images import read_image
from lineage_pipeline.sdk.text import Text


def read(text: str, context: Context) -> None:
    recorder = context.recorder
    image = read_image(recorder, context.path)
    with possible_job(recorder, "build", 1, is_server=True):
        for step in filter(DATA_COMMAND.search, image.build_steps):
            shell = [Text("sh", step.place), Text("-c", step.place), step]
            run_container(recorder, step.place, step.part(0, 0), shell, built=image, is_service=True)
    if words := image.command or image.entrypoint:
        with possible_job(recorder, "", 1):
            run_container(recorder, words[0].place, words[0].part(0, 0), built=image, is_service=True)
    # Whoever starts the image may give the script more, so this does not show that it is ever run as it is.
    recorder.builder.runs = {run: None for run in recorder.builder.runs if run.is_bound}
    if not any(job.steps for job in recorder.jobs.values()):
        context.skip("an image that runs no script")
