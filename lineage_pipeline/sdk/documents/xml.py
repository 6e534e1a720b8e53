"""XML as a tree without namespaces, in which every element and piece of text knows its line.

No entity is expanded and nothing is loaded, from the disk or the network.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.sdk.program.text import Place, Text, joined, running_from

_DECLARATION = re.compile(r"\s*(?:<\?xml\s[^>]*>)?")
_QUOTED = r"""(?:[^"'<>]++|"[^"]*+"|'[^']*+')*+"""
# Only run on text that the parser accepted, where every other `<` opens a tag.
_MARKUP = re.compile(rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!{_QUOTED}|<{_QUOTED}>", re.DOTALL)


@dataclass(slots=True, eq=False)
class Element:
    """`name` and the keys of `attributes` have no prefix. `place` is that of the start tag's `<`.

    `content` is the text and the elements inside it, in order. CDATA is text, and comments are left out.
    """

    name: str
    attributes: dict[str, str]
    place: Place
    parent: Element | None = field(default=None, repr=False)
    content: list[Element | Text] = field(default_factory=list, repr=False)

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def text(self) -> Text:
        """Its own text, without that of the elements inside it."""
        return joined([part for part in self.content if isinstance(part, Text)] or [Text("", self.place)])

    def get(self, attribute: str, default: str = "") -> str:
        """An attribute as a plain string, for codes and ids."""
        return self.attributes.get(attribute, default)

    def attribute(self, name: str) -> Text:
        """An attribute with its place, for names and code. Empty where there is none."""
        value = self.get(name)
        return value if isinstance(value, Text) else Text(value, self.place)

    def children(self, *names: str) -> list[Element]:
        """Those with one of these names, or all."""
        return [part for part in self.content if isinstance(part, Element) and (not names or part.name in names)]

    def find_all(self, path: str) -> list[Element]:
        """The elements at a path of names below this one, such as `inputs/input`. `*` is any name."""
        found = [self]
        for name in path.split("/"):
            found = [child for parent in found for child in parent.children() if name in (child.name, "*")]
        return found

    def find(self, path: str) -> Element | None:
        return next(iter(self.find_all(path)), None)

    def descendants(self, *names: str) -> Iterator[Element]:
        """At any depth, in the order of the text: those with one of these names, or all."""
        pending = self.children()[::-1]
        while pending:
            element = pending.pop()
            if not names or element.name in names:
                yield element
            pending.extend(reversed(element.children()))


def load_xml(text: str, file: str) -> Element:
    """The root of a document that is already decoded, whatever encoding it declares. Raises `Unparsable`."""
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_pis=True)
    try:
        root = etree.fromstring(text.encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        raise Unparsable(error.lineno or 1, f"the XML is not well formed ({_kind_of(error)})") from None
    return _converted(root, None, _tag_lines(text), file)


def _converted(node: etree._Element, parent: Element | None, tags: Iterator[tuple[int, int]], file: str) -> Element:
    # The parser refuses nesting beyond 256 levels, which bounds this recursion.
    first, line = next(tags)
    attributes = {_local(name): str(value) for name, value in node.attrib.items()}
    element = Element(_local(node.tag), attributes, Place(file, first), parent)
    pieces = [node.text or ""]
    for child in node:
        if isinstance(child.tag, str):
            _add_text(element, pieces, line)
            element.content.append(_converted(child, element, tags, file))
            line, pieces = next(tags)[1], []
        elif isinstance(child, etree._Comment):
            pieces.append("\n" * (child.text or "").count("\n"))
        else:
            pieces.append(child.text or "")
        pieces.append(child.tail or "")
    _add_text(element, pieces, line)
    return element


def _add_text(element: Element, pieces: list[str], line: int) -> None:
    if text := "".join(pieces):
        element.content.append(running_from(text, Place(element.place.file, line)))


def _tag_lines(text: str) -> Iterator[tuple[int, int]]:
    """The first and last line of each start and end tag. The parser's own numbers are only exact up to 65,535."""
    line, position = 1, 0
    for found in _MARKUP.finditer(text):
        first = line + text.count("\n", position, found.start())
        line, position = first + found[0].count("\n"), found.end()
        if found[0].startswith("<!ENTITY"):
            raise Unparsable(first, "the XML declares entities, which are never expanded")
        if found[0][1] not in "!?":
            yield from [(first, line)] * (2 if found[0].endswith("/>") else 1)


def _local(name: str | bytes) -> str:
    return str(name).rpartition("}")[2]


def _kind_of(error: etree.XMLSyntaxError) -> str:
    """The parser's message may quote a password, so only its code is used."""
    names = (name for name, code in vars(etree.ErrorTypes).items() if code == error.code)  # type: ignore[attr-defined]
    return next(names, "unknown").rpartition("ERR_")[2].replace("_", " ").lower()
