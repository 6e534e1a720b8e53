"""Cited column lineage, read from source."""

from typing import TYPE_CHECKING

from lineage_pipeline.model.errors import LineageError
from lineage_pipeline.version import VERSION as __version__

if TYPE_CHECKING:
    from lineage_pipeline.api import Lineage, SqlLineage, analyze, analyze_sql

__all__ = ["Lineage", "LineageError", "SqlLineage", "__version__", "analyze", "analyze_sql"]


def __getattr__(name: str) -> object:
    """Loads the scanner on first use, since workers and `lineage --help` import this package too."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from lineage_pipeline import api

    return getattr(api, name)
