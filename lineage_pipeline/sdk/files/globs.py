"""Lists the source's files that fit a pattern with `*`, `**`, `?` and `{a,b}`."""

import posixpath
import re

from lineage_pipeline.sdk.tree import Tree

_WILDCARD = re.compile(r"(?:\*\*/)+|\*+|\?|\{[^{}]*\}|\[[\w-]+\]|.", re.DOTALL)
_CHARACTER_CLASS = re.compile(r"\[(?:0-9|a-z|A-Z|\w)++\]")
_MOST_STARS = 6


def matching_files(tree: Tree, pattern: str) -> list[str]:
    """The pattern starts at the source's root. Only `**` goes into folders."""
    pattern = posixpath.normpath(pattern)
    if pattern.count("*") > _MOST_STARS:
        return []
    folder = posixpath.dirname(re.split(r"[*?{\[]", pattern)[0])
    suffix = found[0] if (found := re.search(r"\.\w+$", pattern)) else ""
    expression = re.compile(_WILDCARD.sub(_translated, pattern))
    return sorted(path for path in tree.below(folder, suffix) if expression.fullmatch(path))


def files_in(tree: Tree, folder: str, suffix: str) -> list[str]:
    """Those of the folder itself."""
    return sorted(path for path in tree.below(folder, suffix) if posixpath.dirname(path) == folder)


def _translated(found: re.Match[str]) -> str:
    token = found[0]
    if token.startswith("*"):
        return "(?:.*/)?" if token.endswith("/") else "[^/]*" if token == "*" else ".*"
    if len(token) == 1:
        return "[^/]" if token == "?" else re.escape(token)
    if token.startswith("["):
        return token if _CHARACTER_CLASS.fullmatch(token) else "[^/]"
    return f"(?:{'|'.join(map(re.escape, token[1:-1].split(',')))})"
