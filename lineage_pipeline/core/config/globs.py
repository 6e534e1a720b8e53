"""Path globs with named captures, such as `sql/{table}/*.sql`, and settings that use the captured values."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

BUILT_IN_CAPTURES = frozenset({"stem", "folder"})

_TOKEN = re.compile(r"(?P<folders>(?<![^/])(?:\*\*/)+)|\*+|\?|\{(?P<capture>[A-Za-z_]\w*)\}|.", re.DOTALL)
# `{{ x }}` and `${x}` belong to template languages, and stay as they are.
_PLACEHOLDER = re.compile(r"(?<![{$])\{([A-Za-z_]\w*)\}(?!\})")


class Glob:
    """`sql/{table}/*.sql` matches `sql/orders/query.sql`, and captures `orders`. Letter case is ignored."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        expression = "".join(self._translate(token) for token in _TOKEN.finditer(_anchored(text)))
        self._pattern = re.compile(expression, re.IGNORECASE | re.DOTALL)

    def captures(self, path: str) -> dict[str, str] | None:
        match = self._pattern.fullmatch(path)
        if match is None:
            return None
        file = PurePosixPath(path)
        return {"stem": file.stem, "folder": file.parent.name} | match.groupdict()

    def _translate(self, token: re.Match[str]) -> str:
        if token["folders"]:
            return "(?:[^/]+/)*"
        if name := token["capture"]:
            if name in self.names:
                return f"(?P={name})"
            self.names.add(name)
            return f"(?P<{name}>[^/]+)"
        if token[0] in "{}":
            raise ValueError("braces hold one name, as in {table}; for alternatives, give a list of globs")
        if token[0].startswith("**"):
            return ".*"
        return {"*": "[^/]*", "?": "[^/]"}.get(token[0]) or re.escape(token[0])


def placeholders(value: str) -> set[str]:
    return set(_PLACEHOLDER.findall(value))


def fill(value: str, captures: Mapping[str, str]) -> str:
    return _PLACEHOLDER.sub(lambda match: captures.get(match[1], match[0]), value)


def _anchored(glob: str) -> str:
    """As in .gitignore, a bare name matches in any folder, and a closing slash takes all below a folder."""
    glob = glob.replace("\\", "/")
    if "/" not in glob.rstrip("/"):
        glob = f"**/{glob}"
    glob = glob.removeprefix("./").removeprefix("/")
    return f"{glob}**" if glob.endswith("/") or not glob else glob
