"""Validates the items that a custom scanner adds."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec

from lineage_pipeline.compiler.sql.dialects import canonical_dialect
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import JOB_EDGES, EdgeKind
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.redaction.json_values import masked
from lineage_pipeline.core.state.keys import digest
from lineage_pipeline.sources.connector import without_its_data


class CheckedItem(NamedTuple):
    key: str
    record: records.Record


def checked(given: Any, scheme: str, levels: list[str]) -> CheckedItem:
    """Raises `ValueError`, with a message that quotes no secret."""
    try:
        record = msgspec.convert(masked(given) if isinstance(given, Mapping) else None, records.Record)
        if isinstance(record, records.Sql) and record.dialect:
            record = msgspec.structs.replace(record, dialect=canonical_dialect(record.dialect))
    except (msgspec.ValidationError, SettingsError, RecursionError, TypeError) as error:
        raise ValueError(str(error)) from None
    if isinstance(record, records.NodeRecord | records.Page):
        if record.namespace.partition("://")[0] != scheme:
            raise ValueError(f"its namespace must start with {scheme}://")
        parts = record.name.split("/")
        if len(parts) != len(levels) or not all(parts):
            raise ValueError(f"its name must be {'/'.join(levels)}")
    if isinstance(record, records.EdgeRecord) and isinstance(record.target, str) != (record.kind in JOB_EDGES):
        raise ValueError(f"the target of {record.kind} must be a {'job' if record.kind in JOB_EDGES else 'node'}")
    if isinstance(record, records.Link) and record.kind not in (EdgeKind.ASSOCIATION, EdgeKind.NAVIGATION):
        raise ValueError("a link is an association or a navigation")
    return CheckedItem(_key(record), without_its_data(record))


def _key(record: records.Record) -> str:
    """From the fields that say which thing it is, and not from those that describe it."""
    match record:
        case records.NodeRecord() | records.Page():
            return "node " + digest(record.namespace, record.name)
        case records.JobRecord():
            return "job " + digest(record.job)
        case records.FlowRecord():
            return "flow " + digest(msgspec.json.encode((record.job, record.source, record.target)))
    return "other " + digest(msgspec.json.encode(record))
