"""Google Cloud's jobs: Cloud Run, Cloud Functions and Dataproc."""

from lineage_pipeline.formats.deployment.jobs import listed_values, naming_data_if_unseen, words
from lineage_pipeline.formats.deployment.terraform.definitions import Definition, Reader
from lineage_pipeline.sdk.files.containers import run_container
from lineage_pipeline.sdk.files.jobs import run_class, run_job
from lineage_pipeline.sdk.parameters import Parameters


def _read_cloud_run_job(job: Definition) -> None:
    with job.job(f"cloudrun:{job.resource.text('name')}"):
        for container in job.resource.inner("template", "template", "containers"):
            command, arguments = (words(container.document(name), job.place) for name in ("command", "args"))
            environment = listed_values(container.document("env") or (), job.place)
            with naming_data_if_unseen(job.recorder, job.place, Parameters([*command, *arguments], environment)):
                run_container(job.recorder, job.place, container.text("image"), command, arguments, environment)


def _read_function(function: Definition) -> None:
    """Of either generation. One in another language than Python is a gap in its own files."""
    resource = function.resource
    build = next(iter(resource.inner("build_config")), resource)
    environment = function.values("service_config", "environment_variables") or function.values("environment_variables")
    archive = build.text("source", "storage_source", "object") or build.text("source_archive_object")
    if build.text("runtime").startswith("python"):
        with function.job():
            entry_point = build.text("entry_point") or resource.text("name")
            function.run_handler("main.py", entry_point, [archive, resource.text("name")], environment)


def _read_dataproc_job(job: Definition) -> None:
    kinds = ("pyspark_config", "pyspark_batch", "spark_config", "spark_batch")
    with job.job():
        if (spark := next((body for kind in kinds for body in job.resource.inner(kind)), None)) is None:
            job.gap("what this kind of Dataproc job reads and writes is not known")
            return
        parameters = Parameters(words(spark.document("args"), job.place))
        if main := spark.text("main_class"):
            run_class(job.recorder, job.place, main, parameters)
        else:
            script = spark.text("main_python_file_uri") or spark.text("main_jar_file_uri")
            run_job(job.recorder, job.place, job.uploaded(script), parameters)


READERS: dict[str, Reader] = {
    "google_cloud_run_v2_job": _read_cloud_run_job,
    "google_cloudfunctions_function": _read_function,
    "google_cloudfunctions2_function": _read_function,
    "google_dataproc_job": _read_dataproc_job,
    "google_dataproc_batch": _read_dataproc_job,
}
