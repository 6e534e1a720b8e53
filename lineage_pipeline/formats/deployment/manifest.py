"""Declares the files that deploy code."""

import re

from lineage_pipeline.sdk.manifest import ContentTest, Format

_PACKAGE = "lineage_pipeline.formats.deployment"
_YAML = (".yaml", ".yml")
_DATABRICKS = re.compile(
    r"""\b(?:notebook|spark_python|spark_jar|python_wheel|pipeline|dbt|sql|run_job)_task"?[ \t]*:\s*(?:\{|\n|&|$)|"""
    r"""\blibraries"?[ \t]*:[\s\[{"-]+(?:notebook|glob|file)"?[ \t]*:[\s{"]+(?:path|include)\b|"""
    r"^[ \t]*resources:[ \t]*\n(?:[ \t]*(?:#.*)?\n)*+[ \t]+(?:jobs|pipelines):[ \t]*\n"
    r"(?:[ \t]*(?:#.*)?\n)*+[ \t]+[\w-]+:",
    re.MULTILINE,
)
# These hand a job's settings to Databricks themselves, or only describe its API.
_WRAPS_DATABRICKS = re.compile(
    r'^[ \t]*(?:- )?operator:|"(?:\$schema|openapi|swagger|terraform_version)"|^openapi:', re.M
)
# One resource as Git holds it, or an ARM template, whose parameters may fill all that is looked at.
_DATA_FACTORY = (
    r'\A\s*\{\s*(?:"\w+"\s*:\s*"[^"]*",\s*)*(?:"properties"\s*:\s*\{(?s:.*?)'
    r'(?:"activities"\s*:\s*\[|"pipelineReference"|"MappingDataFlow"|"content"\s*:\s*\{\s*"query")|'
    r'"\$schema"[^,]*deploymentTemplate(?s:.*?)'
    r'"(?:Microsoft\.(?:DataFactory/factories|Synapse/workspaces)|Data Factory name"|Workspace name"))'
)


def _defines_databricks_job(head: str) -> bool:
    is_possible = "_task" in head or "libraries" in head or "resources:" in head
    return is_possible and _DATABRICKS.search(head) is not None and not _WRAPS_DATABRICKS.search(head)


FORMATS = (
    Format(
        name="terraform",
        read=f"{_PACKAGE}.terraform:read",
        read_embedded=f"{_PACKAGE}.terraform:run_glue_job",
        suffixes=(".tf",),
        packages=(_PACKAGE,),
    ),
    Format(
        name="terragrunt",
        read=f"{_PACKAGE}.terraform:read_terragrunt",
        file_names=("terragrunt.hcl",),
        packages=(_PACKAGE,),
    ),
    Format(
        name="databricks",
        read=f"{_PACKAGE}.databricks:read",
        file_names=("databricks.yml", "databricks.yaml"),
        content=ContentTest(_defines_databricks_job, suffixes=(*_YAML, ".json")),
        packages=(_PACKAGE,),
    ),
    Format(
        name="step_functions",
        read=f"{_PACKAGE}.step_functions:read",
        content=ContentTest(r'\A\s*\{[^{]*"(?:StartAt|States)"\s*:(?s:.*)"Type"|^StartAt:', suffixes=(*_YAML, ".json")),
        packages=(_PACKAGE,),
    ),
    Format(
        name="oozie",
        read=f"{_PACKAGE}.oozie:read",
        content=ContentTest(r"<(?:workflow|coordinator)-app\b", suffixes=(".xml",)),
        packages=(_PACKAGE,),
    ),
    Format(
        name="data_factory",
        read=f"{_PACKAGE}.data_factory:read",
        read_called=f"{_PACKAGE}.data_factory:follow",
        content=ContentTest(_DATA_FACTORY, suffixes=(".json",)),
        packages=(_PACKAGE,),
    ),
    Format(
        name="cloudformation",
        read=f"{_PACKAGE}.cloudformation:read",
        content=ContentTest(
            r"""^\s{0,4}"?AWSTemplateFormatVersion"?:|^[ \t]+"?Type"?: *["']?AWS::(?:Glue|Serverless)::""",
            suffixes=(*_YAML, ".json", ".template"),
        ),
        packages=(_PACKAGE,),
    ),
    Format(
        name="kubernetes",
        read=f"{_PACKAGE}.kubernetes:read",
        content=ContentTest(
            r"""^kind:[ \t]*["']?(?:CronJob|Job|Deployment|StatefulSet|(?:Scheduled)?SparkApplication)\b""",
            suffixes=_YAML,
        ),
        packages=(_PACKAGE,),
    ),
    Format(
        name="compose",
        read=f"{_PACKAGE}.compose:read",
        path_pattern=r"(?:^|/)(?:docker-)?compose(?:[._-][^/]*)?\.ya?ml$",
        packages=(_PACKAGE,),
    ),
    Format(
        name="dockerfile",
        read=f"{_PACKAGE}.dockerfile:read",
        suffixes=(".dockerfile",),
        path_pattern=r"(?:^|/)(?:docker|container)file(?:[._-](?!.*(?:ignore|\.md|\.py|\.sh)$)[^/]*)?$",
        packages=(_PACKAGE,),
    ),
    Format(
        name="make",
        read=f"{_PACKAGE}.make:read",
        suffixes=(".mk",),
        file_names=("makefile", "gnumakefile"),
        packages=(_PACKAGE,),
    ),
)
