"""Which of the optional outputs a run writes."""

from msgspec import Struct


class OutputOptions(Struct, frozen=True):
    """`static_run` turns JobEvents into RunEvents, `relational` adds CSV tables, and `vendor` inlines Cytoscape."""

    static_run: bool = False
    relational: bool = False
    vendor: bool = True
