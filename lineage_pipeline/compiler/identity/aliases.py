"""Applies the user's alias map, which says that two names are one dataset."""

from collections.abc import Sequence

from lineage_pipeline.compiler.identity.tables import TableKey
from lineage_pipeline.core.model.settings import Alias


def apply_aliases(key: TableKey, aliases: Sequence[Alias]) -> TableKey:
    """Rewrite a name by the first alias that matches it, in any letter case."""
    if not aliases:
        return key
    node = key.id
    for alias in aliases:
        namespace = _rewrite(node.namespace, alias.from_namespace, alias.to_namespace)
        name = _rewrite(node.name, alias.from_name, alias.to_name)
        if namespace is None or name is None:
            continue
        if key.is_file:
            return TableKey(namespace, "", "", name, is_file=True)
        if name == node.name:
            return TableKey(namespace, key.database, key.schema, key.name)
        database, schema, table = ("", "", *name.rsplit(".", 2))[-3:]
        return TableKey(namespace, database, schema, table)
    return key


def _rewrite(text: str, pattern: str | None, replacement: str | None) -> str | None:
    """None if `text` does not match. No pattern matches all, and no replacement keeps the text."""
    before, star, after = (pattern or "*").lower().partition("*")
    lowered = text.lower()
    if star:
        if len(text) < len(before) + len(after) or not (lowered.startswith(before) and lowered.endswith(after)):
            return None
    elif lowered != before:
        return None
    if replacement is None:
        return text
    return replacement.replace("*", text[len(before) : len(text) - len(after)]) if star else replacement
