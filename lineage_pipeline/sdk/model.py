"""The graph's vocabulary: kinds of edges and datasets, roles, confidence, gaps and settings."""

from lineage_pipeline.core.config.connections import Connection
from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.confidence import LITERAL, Basis, Confidence
from lineage_pipeline.core.model.edges import EdgeKind, Role
from lineage_pipeline.core.model.errors import SettingsError, Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.nodes import NO_ANNOTATIONS, WITHOUT_DATA, Annotations, Column, DatasetKind, NodeId
from lineage_pipeline.core.model.observations import OBSERVED, Observation, Seen
from lineage_pipeline.core.model.reachability import reachable
from lineage_pipeline.core.model.references import ReferenceRole
from lineage_pipeline.core.model.settings import ReadOptions, dbt_cloud_label
from lineage_pipeline.core.model.sightings import Sightings
from lineage_pipeline.core.model.unread import A_TEST, Unread

__all__ = [
    "A_TEST",
    "LITERAL",
    "NO_ANNOTATIONS",
    "OBSERVED",
    "WITHOUT_DATA",
    "Annotations",
    "Basis",
    "Column",
    "Confidence",
    "Connection",
    "DatasetKind",
    "EdgeKind",
    "GapCode",
    "NodeId",
    "Observation",
    "ReadOptions",
    "ReferenceRole",
    "Role",
    "Seen",
    "SettingsError",
    "Sightings",
    "Unparsable",
    "Unread",
    "dbt_cloud_label",
    "reachable",
    "records",
]
