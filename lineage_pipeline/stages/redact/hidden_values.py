"""Tells which of the values that linking showed to be data the store must not keep."""

from collections.abc import Iterable

from lineage_pipeline.core.redaction.value_search import ValueSearch


def not_shown(values: Iterable[str], published: Iterable[bytes]) -> set[str]:
    """One that the `published` rows show elsewhere, as a name or a label, is no secret, and other files need it."""
    search = ValueSearch(values)
    for rows in published if search else ():
        search.discard(search.found_in(rows))
        if not search:
            break
    return search.values
