"""Which of the optional outputs a run writes."""

from msgspec import Struct

VIEWS = ("l1", "l2")


class OutputOptions(Struct, frozen=True):
    """`static_run` turns JobEvents into RunEvents, `relational` adds CSV tables, and `vendor` inlines Cytoscape.

    `views` are the report's tabs.
    """

    static_run: bool = False
    relational: bool = False
    vendor: bool = True
    views: tuple[str, ...] = VIEWS
