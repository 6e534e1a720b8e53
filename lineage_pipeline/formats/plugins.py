"""Formats that other packages add through the entry point group `lineage_pipeline.formats`."""

from functools import cache
from typing import TYPE_CHECKING, Any

from lineage_pipeline.core.model.confidence import Basis, Confidence
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.manifest import Format

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "lineage_pipeline.formats"


class _Plugin(Format):
    def read(self, text: str, context: Context) -> FileFacts:
        from lineage_pipeline.sdk.findings import record

        recorder, basis = (
            context.recorder,
            Basis(Confidence.INFERRED, f"the plug-in {self.package} says so"),
        )
        record(_installed()[self.package].load().read(text), recorder, basis)
        return recorder.facts()


@cache
def plugin_formats() -> dict[str, Format]:
    """Looking for them takes a while, so it is only done for a file that no format of ours takes."""
    formats: dict[str, Format] = {}
    for name, point in _installed().items():
        try:
            plugin: Any = point.load()
            suffixes, precision = " ".join(plugin.SUFFIXES).lower(), float(plugin.PRECISION)
        except Exception as error:
            raise SettingsError(f"The format plug-in {name} ({point.value}) cannot be loaded: {error}") from None
        version = point.dist.version if point.dist else ""
        formats[name] = _Plugin(name, suffixes, has_dialect=True, uses_tree=True, precision=precision, version=version)
    return formats


@cache
def _installed() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points

    return {point.name: point for point in sorted(entry_points(group=GROUP), key=lambda point: point.name)}
