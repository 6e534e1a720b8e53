"""SQL scripts and stored routines. `compiler/sql` does the work, as it does for SQL inside other formats."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from lineage_pipeline.formats.sql.nearby_settings import nearby_values
from lineage_pipeline.formats.sql.placeholders import project_placeholders
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.files.templates import Templates
from lineage_pipeline.sdk.model import A_TEST
from lineage_pipeline.sdk.pipeline_views import is_read_only_below
from lineage_pipeline.sdk.plans import FileFacts
from lineage_pipeline.sdk.sql.scripts import extract_sql, read_sql

if TYPE_CHECKING:
    from lineage_pipeline.sdk.recording.recorder import Recorder

_PGTAP_PLAN = re.compile(r"^select (?:\* from no_plan\(\)|plan\( *\d+ *\));", re.IGNORECASE | re.MULTILINE)


def read(text: str, context: Context) -> FileFacts:
    return FileFacts(unread=A_TEST) if _is_pgtap(text) else extract_sql(text, context.options)


def read_composed(text: str, context: Context) -> FileFacts:
    """A template that names others or whose project may fill its placeholders, or a pipeline's views.

    It is a format apart, since other SQL can be read without its neighbours.
    """
    if _is_pgtap(text):
        return FileFacts(unread=A_TEST)
    load, defaults = Templates(context.path, context.tree).load, project_placeholders(text, context.tree)
    stays_in_file = partial(is_read_only_below, text=text, tree=context.tree)
    facts, _ = read_sql(text, context.options, load, defaults, nearby_values(text, context.tree), stays_in_file)
    return replace(facts, read_as="sql")


def _is_pgtap(text: str) -> bool:
    return "finish(" in text[-200:] and _PGTAP_PLAN.search(text) is not None


def follow(recorder: Recorder) -> None:
    """A caller's named values are the file's variables."""
    from lineage_pipeline.sdk.datasets.queries import SqlRunner  # Plain SQL is read without the recorder.
    from lineage_pipeline.sdk.files.paths import own_path

    if recorder.received and (variables := recorder.received.named()):
        SqlRunner(recorder, recorder.received.place).run_file(own_path(recorder.here(1)), variables)
