"""Which of the optional outputs a run writes."""

from msgspec import Struct

from lineage_pipeline.core.config.views import DEFAULT_VIEWS


class OutputOptions(Struct, frozen=True):
    """The optional outputs.

    `static_run` turns JobEvents into RunEvents, `relational` adds CSV tables, and `vendor` inlines Cytoscape.
    """

    static_run: bool = False
    relational: bool = False
    vendor: bool = True
    views: tuple[str, ...] = DEFAULT_VIEWS
