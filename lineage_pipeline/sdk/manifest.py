"""How a format claims its files, and where its reader is."""

import pkgutil
import re
from collections.abc import Callable
from typing import NamedTuple

from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.late_units import Lowered, Surroundings


class Format(NamedTuple):
    """`package` has `read(text, context)`. Only one that `uses_tree` looks at the path or at other files.

    Lists are words in lower case. `suffixes` may hold whole names too; `paths` is searched in the lower-case path.
    `sniff` is shown the start of files whose suffix is among `sniffed`, and, if that holds `*`, of those whose name
    says nothing. `interpreters` are what a `#!` line runs. A format with a `project_file` takes its suffixes only
    below a folder that holds that file. One that `refines` others takes those of their files that it sniffs.
    With none of these, only a setting chooses the format.

    A format that `has_outline` gets a second try at a file whose reading failed: see `ReadOptions.outline`.
    `precision` is the share of its edges that were right in the samples of docs/accuracy.md.
    """

    package: str
    suffixes: str = ""
    paths: str = ""
    sniff: Callable[[str], object] | None = None
    sniffed: str = "*"
    interpreters: str = ""
    project_file: str = ""
    refines: str = ""
    has_dialect: bool = False
    uses_tree: bool = False
    has_outline: bool = False
    precision: float | None = None
    version: str = ""

    def read(self, text: str, context: Context) -> FileFacts:
        # Imported on first use, so that a scan loads only the parsers that it needs.
        module = self.package if ":" in self.package else f"lineage_pipeline.formats.{self.package}:read"
        facts: FileFacts = pkgutil.resolve_name(module)(text, context)
        return facts

    def lower(self, body: bytes, surroundings: Surroundings) -> Lowered:
        """A format whose units wait has `lowering.lower` too."""
        lowered: Lowered = pkgutil.resolve_name("lineage_pipeline.formats.dbt.lowering:lower")(body, surroundings)
        return lowered


def marked(pattern: str) -> Callable[[str], object]:
    """A sniff for text in which the pattern is found. `^` is the start of any line."""
    return lambda text: re.search(pattern, text, re.MULTILINE)
