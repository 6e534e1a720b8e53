"""Terraform. Each resource that defines a job is one, in the file of the root module that makes it.

A module's own files are read too, with its defaults. Where some file calls the module, that file's jobs replace theirs.
"""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from lineage_pipeline.formats.deployment.jobs import finish
from lineage_pipeline.formats.deployment.step_functions import Overrides
from lineage_pipeline.formats.deployment.terraform import aws, google, platforms, warehouses
from lineage_pipeline.formats.deployment.terraform.definitions import Definition, Reader
from lineage_pipeline.formats.deployment.terraform.modules import Module, Resource, local_folder, source_of
from lineage_pipeline.formats.deployment.terraform.stacks import Stacks
from lineage_pipeline.formats.deployment.terraform.syntax import Block, parse_file
from lineage_pipeline.formats.deployment.terraform.terragrunt import Configuration
from lineage_pipeline.sdk.budget import Budget
from lineage_pipeline.sdk.context import MOST_STEPS, Context
from lineage_pipeline.sdk.files.globs import files_in
from lineage_pipeline.sdk.model import GapCode
from lineage_pipeline.sdk.recording.recorder import EmbeddedCode, Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.tree import Tree

_READERS: dict[str, Reader] = aws.READERS | google.READERS | platforms.READERS | warehouses.READERS
_UNREAD_RESOURCE = (
    r"aws_(?:dms_replication_(?:task|config)|kinesis_firehose_delivery_stream|appflow_flow|datasync_task|"
    r"kinesisanalyticsv2_application|mskconnect_connector|sagemaker_pipeline|datapipeline_pipeline_definition)|"
    r"google_(?:dataflow_(?:flex_template_)?job|datastream_stream|workflows_workflow|dataproc_workflow_template|"
    r"storage_transfer_job)|azurerm_(?:data_factory_(?:pipeline|data_flow)|stream_analytics_job)|"
    r"fivetran_connector|airbyte_connection|confluent_(?:connector|flink_statement)|dbt_?cloud_job|"
    r"snowflake_(?:procedure|function)(?:_\w+)?"
)
# Each file that starts a job looks through these, so there is a limit to keep a large estate linear.
_MOST_SEARCHED = 400
_MODULE_NOT_FOUND = "this module may define jobs, and is not among the files"
_LAMBDA_MODULE = "terraform-aws-modules/lambda/aws"
_JOB_MODULE = re.compile(
    r"glue(?!.*(?:role|iam|database|connection))|databricks.*(?:job|pipeline|workflow)|step-?_?functions|dataflow|"
    r"scheduled[-_]quer|\betl\b|cron-?job|cloud-?run.*job",
    re.IGNORECASE,
)
_DEFINITION = re.compile(rf'^[ \t]*resource[ \t]+"?(?:{"|".join(_READERS)}|{_UNREAD_RESOURCE})\b(?!_)', re.MULTILINE)
_SOURCE = re.compile(r'\bsource[ \t]*=[ \t]*"([^"$\n]*)"')


class _Survey(NamedTuple):
    """Tells without parsing whether Terraform defines any job. Most of it only makes networks, roles and buckets."""

    tree: Tree
    by_folder: dict[str, list[str]]

    def defining_files(self, path: str, text: str) -> list[str]:
        """This file and those of the modules that it calls, as far as they have or lead to a definition."""
        folder, sources = posixpath.dirname(path), _SOURCE.findall(text) if "module" in text else []
        below = [file for source in sources for file in self.of_module(folder, source)]
        is_defining = below or _DEFINITION.search(text) or any(map(_is_job_module, sources))
        return list(dict.fromkeys([path, *below])) if is_defining else []

    def of_module(self, caller: str, source: str) -> list[str]:
        if (folder := local_folder(caller, source)) is None:
            return []
        if folder not in self.by_folder:
            self.by_folder[folder] = []  # A module may call itself.
            texts = ((path, self.tree.text(path) or "") for path in files_in(self.tree, folder, ".tf"))
            found = [file for path, text in texts for file in self.defining_files(path, text)]
            self.by_folder[folder] = list(dict.fromkeys(found))
        return self.by_folder[folder]


def read(text: str, context: Context) -> None:
    survey, folder = _Survey(context.tree, {}), posixpath.dirname(context.path)
    if not (defining := survey.defining_files(context.path, text)):
        context.skip("Terraform that defines no job")
        return
    file = _opened(text, context, [path for path in defining if posixpath.dirname(path) != folder])
    root = Stacks(context.recorder, context.budget).root(folder)
    for block in file.blocks:
        _read_block(root, block, block.place, survey)


def read_terragrunt(text: str, context: Context) -> None:
    """The jobs of the module that it deploys are this file's."""
    survey, recorder = _Survey(context.tree, {}), context.recorder
    unit = Configuration(context, Stacks(recorder, context.budget), context.path, posixpath.dirname(context.path))
    place = unit.source.place if unit.source.place.file == context.path else recorder.here(1)
    if unit.module and (defining := survey.of_module(unit.module.folder.path, "./")):
        _opened(text, context, defining)
        for block in unit.module.folder.blocks.values():
            _read_block(unit.module, block, place.generated(), survey)
    elif not unit.module and (_is_job_module(unit.source) or recorder.holes.occurs_in(unit.source)):
        recorder.report(place, GapCode.JOB_NOT_FOUND, _MODULE_NOT_FOUND)
    else:
        context.skip("Terragrunt that deploys no job")


def run_glue_job(recorder: Recorder, start: EmbeddedCode) -> None:
    """The script of a job that other code starts, as a part of that code. The words are its name and its arguments."""
    name, *arguments = start.words or ()
    paths, survey = recorder.tree.below("", ".tf"), _Survey(recorder.tree, {})
    if len(paths) > _MOST_SEARCHED:
        reason = f"there is too much Terraform to look for the Glue job {name}, so its arguments are not followed"
        recorder.report(name.place, GapCode.EVALUATION_LIMIT, reason)
        return
    defining = (path for path in paths if survey.defining_files(path, recorder.tree.text(path) or ""))
    folders = sorted({posixpath.dirname(path) for path in defining}, key=lambda path: (path in survey.by_folder, path))
    stacks = Stacks(recorder, Budget(MOST_STEPS))
    jobs = (job for folder in folders for job in stacks.root(folder).resources_below("aws_glue_job"))
    if job := next((job for job in jobs if job.text("name") == name), None):
        overrides = Overrides(dict(zip(arguments[::2], arguments[1::2], strict=False)))
        aws.run_glue_job(Definition(job, recorder, start.text.place), overrides)


def _opened(text: str, context: Context, taken_over: list[str]) -> Block:
    """The file being read, whose jobs replace those of the files that it has `taken_over`."""
    builder, file = context.recorder.builder, parse_file(context.path, text)
    finish(context, may_hold_sql=False)
    for path in taken_over:
        builder.absorb(f"{path}#*")
    if error := file.source.first_error():
        builder.note(GapCode.SYNTAX_ERROR, error.line, "this part of the file does not parse")
    return file


def _read_block(root: Module, block: Block, place: Span, survey: _Survey) -> None:
    recorder = root.run.recorder
    try:
        for resource in _definitions(root, block, survey):
            _read_definition(Definition(resource, recorder, place))
    except RecursionError:
        recorder.builder.note(GapCode.EVALUATION_LIMIT, place.line, "its values are nested too deeply")


def _is_job_module(source: str) -> bool:
    return local_folder("", source) is None and (source == _LAMBDA_MODULE or _JOB_MODULE.search(source) is not None)


def _definitions(module: Module, block: Block, survey: _Survey) -> Iterator[Resource]:
    if (block.type == "resource" and len(block.labels) == 2 and _DEFINITION.match(f"resource {block.labels[0]}")) or (
        block.type == "module" and _is_job_module(source_of(block))
    ):
        yield from module.instances(block)
    elif block.type == "module" and survey.of_module(module.folder.path, source_of(block)):
        for called in filter(None, (call.called for call in module.instances(block))):
            for inner in called.folder.blocks.values():
                yield from _definitions(called, inner, survey)


def _read_definition(definition: Definition) -> None:
    resource = definition.resource
    source = source_of(resource.block) if resource.block.type == "module" else ""
    if source == _LAMBDA_MODULE:
        aws.read_lambda(definition)
    elif resource.type in _READERS and not source:
        _READERS[resource.type](definition)
    else:
        with definition.job():
            if source:
                definition.gap(_MODULE_NOT_FOUND, GapCode.JOB_NOT_FOUND)
            else:
                definition.gap(f"what a {resource.type} reads and writes is not known")
