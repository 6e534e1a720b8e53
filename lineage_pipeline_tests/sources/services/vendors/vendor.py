"""A mock account, and the ways in which vendors page their lists."""

import re
from typing import NamedTuple

from lineage_pipeline_tests.mock_server import Reply

PLANTED = "Zq7wXk2pLm"
ADDRESS = f"postgres://etl:{PLANTED}@db1/shop"


class Vendor(NamedTuple):
    """`routes` map a path's pattern to a reply, or to a function of the request and the pattern's groups."""

    routes: dict
    facts: set
    gaps: frozenset = frozenset()
    settings: str = ""

    def answer(self, request):
        for pattern, reply in self.routes.items():
            if found := re.fullmatch(pattern, request.path):
                return reply(request, *found.groups()) if callable(reply) else reply
        return Reply({}, 404)


def by_token(items, key, sent, given, wrap=lambda page: page):
    def page(request, *_):
        at = int(request.query.get(sent, 0))
        return wrap({key: items[at : at + 1]} | ({given: str(at + 1)} if at + 1 < len(items) else {}))

    return page


def by_offset(items, key, sent="offset", wrap=lambda page: page):
    return lambda request, *_: wrap({key: items[int(request.query[sent]) :][:1]})
