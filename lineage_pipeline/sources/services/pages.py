"""Turns a ticket or a wiki page into a record with plain text."""

import re
from html import escape
from html.parser import HTMLParser

from lineage_pipeline.core.model.records import Page

_LONGEST_TEXT = 100_000
_INLINE = {"a", "b", "i", "u", "em", "strong", "span", "code", "tt", "sub", "sup"}


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._is_code = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._is_code = tag in ("script", "style")
        self.pieces.append("" if tag in _INLINE else "\n")

    def handle_endtag(self, tag: str) -> None:
        self.handle_starttag("" if tag in ("script", "style") else tag, ())

    def handle_data(self, data: str) -> None:
        self.pieces.append("" if self._is_code else data)


def page(namespace: str, name: str, title: str, html: str | None, url: str) -> list[Page]:
    """Confluence keeps a code block as CDATA, which HTML has not."""
    parser = _Text()
    parser.feed(re.sub(r"<!\[CDATA\[(.*?)\]\]>", lambda found: escape(found[1]), html or "", flags=re.DOTALL))
    parser.close()
    text = re.sub(r"\s*\n\s*", "\n", "".join(parser.pieces)).strip()
    return [Page(namespace, name, title, text[:_LONGEST_TEXT], url)]
