"""The attributes that a provider works out from a resource's arguments, such as a bucket's `id` or `url`."""

import re
from typing import Protocol

from lineage_pipeline.formats.deployment.terraform.expressions import Scope, render
from lineage_pipeline.formats.deployment.terraform.values import Invalid, Value, as_mapping
from lineage_pipeline.sdk.datasets.queries import file_text
from lineage_pipeline.sdk.text import Text, joined

# `<name>` is that argument, and `{name}` a hole. A job's id or ARN ends in its name, by which it is then found.
_FORMS = {
    "aws_s3_bucket": {"id": "<bucket>", "arn": "arn:aws:s3:::<bucket>"},
    "aws_s3_object": {"id": "<key>"},
    "aws_s3_bucket_object": {"id": "<key>"},
    "aws_glue_catalog_database": {"id": "<name>"},
    "aws_lambda_function": {"id": "<function_name>", "arn": "arn:aws:lambda:::function:<function_name>"},
    "aws_ecs_task_definition": {"id": "<family>", "arn": "arn:aws:ecs:::task-definition/<family>"},
    "aws_batch_job_definition": {"arn": "arn:aws:batch:::job-definition/<name>"},
    "aws_sfn_state_machine": {"id": "<name>", "arn": "arn:aws:states:::stateMachine:<name>"},
    "aws_ecr_repository": {"repository_url": "{registry}/<name>"},
    "aws_sqs_queue": {"id": "https://sqs.{region}.amazonaws.com/{account}/<name>"},
    "aws_sns_topic": {"arn": "arn:aws:sns:{region}:{account}:<name>"},
    "google_storage_bucket": {"url": "gs://<name>"},
    "google_storage_bucket_object": {"output_name": "<name>"},
    "google_bigquery_dataset": {"id": "projects/<project>/datasets/<dataset_id>"},
    "google_bigquery_table": {"id": "projects/<project>/datasets/<dataset_id>/tables/<table_id>"},
    "google_pubsub_topic": {"id": "projects/<project>/topics/<name>"},
    "google_project": {"id": "projects/<project_id>"},
    "databricks_notebook": {"id": "<path>", "workspace_path": "/Workspace<path>"},
    "databricks_workspace_file": {"id": "<path>", "workspace_path": "/Workspace<path>"},
    "databricks_dbfs_file": {"id": "<path>", "dbfs_path": "dbfs:<path>"},
    "databricks_schema": {"id": "<catalog_name>.<name>"},
    "databricks_volume": {"volume_path": "/Volumes/<catalog_name>/<schema_name>/<name>"},
    "databricks_query": {"id": "<display_name>"},
    "snowflake_database": {"fully_qualified_name": "<name>"},
    "snowflake_schema": {"fully_qualified_name": "<database>.<name>"},
}
_SAME_AS = {"url": "id", "arn_without_revision": "arn", "qualified_arn": "arn"}
_NAMED_BY_ID = re.compile(
    r"aws_glue_|aws_athena_|aws_dynamodb_table|google_storage_bucket$|databricks_(?:job|pipe|cat)"
)
_PART = re.compile(r"<(\w+)>|\{(\w+)\}|[^<{]+")
# Modules of the public registry, and the outputs that repeat an input.
_REGISTRY_FORMS = {
    "terraform-aws-modules/s3-bucket/": {"s3_bucket_id": "<bucket>", "s3_bucket_arn": "arn:aws:s3:::<bucket>"},
    "terraform-aws-modules/lambda/": {
        "lambda_function_name": "<function_name>",
        "lambda_function_arn": "arn:aws:lambda:::function:<function_name>",
    },
    "terraform-google-modules/cloud-storage/": {"name": "<name>", "url": "gs://<name>"},
    "terraform-google-modules/project-factory/": {"project_id": "<project_id>"},
}


class Stated(Protocol):
    scope: Scope

    def get(self, *names: str) -> Value: ...

    def text(self, *names: str) -> Text: ...


def computed_attribute(type_: str, name: str, resource: Stated) -> Value:
    """None for what only the cloud knows."""
    run = resource.scope.run
    if (type_, name) == ("template_file", "rendered") and isinstance(template := resource.get("template"), Text):
        try:
            return render(template, as_mapping(resource.get("vars")), run)
        except Invalid:
            return None
    if (type_, name) == ("local_file", "content"):
        return file_text(run.recorder, run.path(resource.text("filename")))
    forms = _FORMS.get(type_, {})
    form = forms.get(name) or forms.get(_SAME_AS.get(name, ""))
    if not form and name == "id" and _NAMED_BY_ID.match(type_):
        form = "<name>"
    if not form and name == "fully_qualified_name":
        form = "<database>.<schema>.<name>"
    return _filled(form, resource) if form else None


def registry_output(source: str, name: str, call: Stated) -> Value:
    if source.startswith("terraform-google-modules/bigquery/") and name == "bigquery_dataset":
        return {"dataset_id": call.get("dataset_id"), "project": call.get("project_id")}
    form = next((forms.get(name) for start, forms in _REGISTRY_FORMS.items() if source.startswith(start)), None)
    return _filled(form, call) if form else None


def _filled(form: str, resource: Stated) -> Text | None:
    recorder, pieces = resource.scope.run.recorder, []
    place = resource.text(re.findall(r"<(\w+)>", form)[-1]).place
    for part in _PART.finditer(form):
        argument, label = part.groups()
        if argument and (value := resource.text(argument)):
            pieces.append(value)
        elif argument and argument != "project":
            return None
        else:
            pieces.append(recorder.hole(argument or label, place) if argument or label else Text(part[0], place))
    return joined(pieces)
