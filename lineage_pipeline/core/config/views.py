"""Parses the setting that chooses the tabs of the HTML report."""

DEFAULT_VIEWS = ("l1", "l2")


def parse_views(given: object) -> tuple[str, ...]:
    """From a list, or from names between commas."""
    parts = given if isinstance(given, list | tuple) else str(given or "").split(",")
    names = {str(part).strip().lower() for part in parts} - {""}
    if unknown := names.difference(DEFAULT_VIEWS):
        raise ValueError(f"takes l1, l2, both or neither, and not {', '.join(sorted(unknown))}")
    return tuple(sorted(names))
