"""Reads `SHOW GRANTS`. Unlike the tables of privileges, it has what comes through a role, and partial revokes."""

import re
from collections.abc import Iterable

# As in "GRANT SELECT, EVENT ON `shop`.* TO ...". Rights on one table or routine do not match.
_ON_DATABASES = re.compile(r"(?P<verb>GRANT|REVOKE) (?P<rights>[A-Z_, ]+) ON (?:\*|`(?P<database>(?:[^`]|``)+)`)\.\* ")
_ALL = "ALL PRIVILEGES"
_WILDCARDS = {"%": ".*", "_": "."}


class Grants:
    def __init__(self, statements: Iterable[str]) -> None:
        self._granted: list[tuple[re.Pattern[str], set[str]]] = []
        self._revoked: dict[str, set[str]] = {}
        for found in filter(None, map(_ON_DATABASES.match, statements)):
            rights = {right.strip() for right in found["rights"].split(",")}
            database = (found["database"] or "%").replace("``", "`")
            if found["verb"] == "GRANT":
                self._granted.append((_like(database), rights))
            else:
                self._revoked[database] = rights

    def has_any(self, rights: set[str], database: str) -> bool:
        """On the whole database."""
        revoked = self._revoked.get(database, set())
        wanted = set() if _ALL in revoked else rights - revoked
        return bool(wanted) and any(
            names.fullmatch(database) and (_ALL in granted or wanted & granted) for names, granted in self._granted
        )


def _like(pattern: str) -> re.Pattern[str]:
    pieces = re.findall(r"\\.|.", pattern)
    return re.compile("".join(_WILDCARDS.get(piece) or re.escape(piece[-1]) for piece in pieces))
