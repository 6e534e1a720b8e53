"""What a format is written with. Built-in formats and plug-ins use the same parts; docs/extending.md is the guide.

This package gives what every reader needs. Its sub-packages `documents`, `expressions`, `dataflow`, `semantic` and
`testing` are the larger parts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lineage_pipeline.core.config.connections import Connection
    from lineage_pipeline.core.model.edges import Role
    from lineage_pipeline.core.model.errors import Unparsable
    from lineage_pipeline.core.model.gaps import GapCode
    from lineage_pipeline.core.text.span import Span
    from lineage_pipeline.sdk.connections import parse_connection
    from lineage_pipeline.sdk.context import Context
    from lineage_pipeline.sdk.findings import NotRead, Reads, Sql, Writes
    from lineage_pipeline.sdk.frames.formulas import Formula, computed, unknown_value
    from lineage_pipeline.sdk.late_context import LateContext
    from lineage_pipeline.sdk.manifest import ContentTest, Format, ProjectFile
    from lineage_pipeline.sdk.parameters import Parameters
    from lineage_pipeline.sdk.recording.recorder import EmbeddedCode
    from lineage_pipeline.sdk.text import Text

# Each name is imported on first use. Manifests are loaded by every scan, and must not bring the SQL parser with them.
_HOMES = {
    "Connection": "lineage_pipeline.core.config.connections",
    "ContentTest": "lineage_pipeline.sdk.manifest",
    "Context": "lineage_pipeline.sdk.context",
    "EmbeddedCode": "lineage_pipeline.sdk.recording.recorder",
    "Format": "lineage_pipeline.sdk.manifest",
    "Formula": "lineage_pipeline.sdk.frames.formulas",
    "GapCode": "lineage_pipeline.core.model.gaps",
    "LateContext": "lineage_pipeline.sdk.late_context",
    "NotRead": "lineage_pipeline.sdk.findings",
    "Parameters": "lineage_pipeline.sdk.parameters",
    "ProjectFile": "lineage_pipeline.sdk.manifest",
    "Reads": "lineage_pipeline.sdk.findings",
    "Role": "lineage_pipeline.core.model.edges",
    "Span": "lineage_pipeline.core.text.span",
    "Sql": "lineage_pipeline.sdk.findings",
    "Text": "lineage_pipeline.sdk.text",
    "Unparsable": "lineage_pipeline.core.model.errors",
    "Writes": "lineage_pipeline.sdk.findings",
    "computed": "lineage_pipeline.sdk.frames.formulas",
    "parse_connection": "lineage_pipeline.sdk.connections",
    "unknown_value": "lineage_pipeline.sdk.frames.formulas",
}

__all__ = [
    "Connection",
    "ContentTest",
    "Context",
    "EmbeddedCode",
    "Format",
    "Formula",
    "GapCode",
    "LateContext",
    "NotRead",
    "Parameters",
    "ProjectFile",
    "Reads",
    "Role",
    "Span",
    "Sql",
    "Text",
    "Unparsable",
    "Writes",
    "computed",
    "parse_connection",
    "unknown_value",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
