"""Tells apart the copies of a cube or a model by the folders that they lie in."""

from collections.abc import Callable
from typing import TypeVar

from lineage_pipeline.sdk.files.paths import nearest

Copy = TypeVar("Copy")


def nearest_copies(copies: list[Copy], folder_of: Callable[[Copy], str | None], report_path: str) -> list[Copy]:
    """Those in the folder that is nearest to the report, or all of them if no one folder is."""
    folder = nearest(filter(None, map(folder_of, copies)), report_path)
    return [copy for copy in copies if folder and folder_of(copy) == folder] or copies
