"""XML as a tree without namespaces, in which every element, attribute and piece of text knows its place.

Only XML's own entities are expanded, and nothing is loaded from the disk or the network.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from lxml import etree

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.text.span import Span
from lineage_pipeline.sdk.documents.values import as_document
from lineage_pipeline.sdk.text import Text, joined

_DECLARATION = re.compile(r"\s*(?:<\?xml\s[^>]*>)?")
_QUOTED = r"""(?:[^"'<>]++|"[^"]*+"|'[^']*+')*+"""
# These are only run on text that the parser accepted, where every other `<` opens a tag.
_MARKUP = re.compile(rf"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|<!{_QUOTED}|<{_QUOTED}>", re.DOTALL)
_ATTRIBUTE = re.compile(r"""\s(?:(?P<prefix>[^\s=:]++):)?(?P<name>[^\s=]++)\s*=\s*(?P<value>"[^"]*+"|'[^']*+')""")
_ENTITY = r"&(?:(?P<named>lt|gt|amp|quot|apos)|#(?P<decimal>\d+)|#x(?P<hex>\w+));"
_IN_ATTRIBUTE = re.compile(rf"{_ENTITY}|[\t\n]")
_IN_TEXT = re.compile(rf"{_ENTITY}|<!\[CDATA\[(?P<data>.*?)\]\]>|<!--.*?-->|<\?.*?\?>", re.DOTALL)
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}

# The offsets at which a tag starts and ends.
_Tag = tuple[int, int]


@dataclass(slots=True, eq=False)
class Element:
    """`name` and the keys of `attributes` have no prefix. Places are only worked out for what a reader asks for."""

    name: str
    attributes: dict[str, str]
    document: Text = field(repr=False)
    start_tag: _Tag
    end_tag: _Tag
    parent: Element | None = field(default=None, repr=False)
    elements: list[Element] = field(default_factory=list, repr=False)

    @property
    def place(self) -> Span:
        """From the start tag to the end tag."""
        return self.document.span(self.start_tag[0], self.end_tag[1]).generated()

    @property
    def line(self) -> int:
        return self.place.line

    @property
    def content(self) -> list[Element | Text]:
        """The text and the elements inside it, in order. CDATA is text, and comments are left out."""
        parts: list[Element | Text] = []
        position = self.start_tag[1]
        for child in self.elements:
            parts += [*self._text_between(position, child.start_tag[0]), child]
            position = child.end_tag[1]
        return [*parts, *self._text_between(position, self.end_tag[0])]

    @property
    def text(self) -> Text:
        """Its own text, without that of the elements inside it."""
        pieces = [part for part in self.content if isinstance(part, Text)]
        return pieces[0] if len(pieces) == 1 else joined(pieces) if pieces else Text("", self.place)

    def get(self, attribute: str, default: str = "") -> str:
        """An attribute as a plain string, for codes and ids."""
        return self.attributes.get(attribute, default)

    def attribute(self, name: str) -> Text:
        """An attribute with its place, for names and code. Empty where there is none."""
        value = self.get(name)
        if isinstance(value, Text):
            return value
        found = _ATTRIBUTE.finditer(self.document, *self.start_tag) if value else ()
        stated = [match.span("value") for match in found if match["name"] == name and match["prefix"] != "xmlns"]
        if not stated:
            return Text(value, self.place)
        written = self.document.part(stated[-1][0] + 1, stated[-1][1] - 1)
        if written == value:
            return written
        return written.sub(_IN_ATTRIBUTE, lambda match: _character(match) or " ").changed(value)

    def children(self, *names: str) -> list[Element]:
        """Those with one of these names, or all."""
        return [child for child in self.elements if not names or child.name in names]

    def find_all(self, path: str) -> list[Element]:
        """The elements at a path of names below this one, such as `inputs/input`. `*` is any name."""
        found = [self]
        for name in path.split("/"):
            found = [child for parent in found for child in parent.elements if name in (child.name, "*")]
        return found

    def find(self, path: str) -> Element | None:
        return next(iter(self.find_all(path)), None)

    def text_at(self, path: str) -> Text:
        """The text of the first element at the path, without outer blanks. Empty where there is none."""
        found = self.find(path)
        return found.text.stripped() if found else Text("", self.place)

    def descendants(self, *names: str) -> Iterator[Element]:
        """At any depth, in the order of the text: those with one of these names, or all."""
        pending = self.elements[::-1]
        while pending:
            element = pending.pop()
            if not names or element.name in names:
                yield element
            pending.extend(reversed(element.elements))

    def _text_between(self, start: int, end: int) -> list[Text]:
        if start >= end:
            return []
        written = self.document.part(start, end)
        text = written.substituted(_unescaping(written))
        return [text] if text else []


def load_xml(text: str, file: str) -> Element:
    """The root of a document that is already decoded, whatever encoding it declares. Raises `Unparsable`."""
    undeclared = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, remove_pis=True)
    try:
        root = etree.fromstring(undeclared.encode("utf-8", "replace"), parser)
    except etree.XMLSyntaxError as error:
        raise Unparsable(error.lineno or 1, f"the XML is not well formed ({_kind_of(error)})") from None
    document = as_document(text, file)
    return _converted(root, None, document, _tags(document))


def _converted(node: etree._Element, parent: Element | None, document: Text, tags: Iterator[_Tag]) -> Element:
    # The parser refuses nesting beyond 256 levels, which bounds this recursion.
    attributes = {_local(name): str(value) for name, value in node.attrib.items()}
    element = Element(_local(node.tag), attributes, document, start_tag := next(tags), start_tag, parent)
    element.elements = [_converted(child, element, document, tags) for child in node if isinstance(child.tag, str)]
    element.end_tag = next(tags)
    return element


def _tags(document: Text) -> Iterator[_Tag]:
    """Each start and end tag, and `<a/>` as both. The parser itself reports only lines, and only up to 65,535."""
    for found in _MARKUP.finditer(document):
        tag = found[0]
        if tag.startswith("<!ENTITY"):
            raise Unparsable(document.span(found.start()).line, "the XML declares entities, which are never expanded")
        if tag[1] not in "!?":
            yield found.span()
            if tag.endswith("/>"):
                yield found.span()


def _unescaping(written: str) -> Iterator[tuple[int, int, str]]:
    for found in _IN_TEXT.finditer(written):
        if found["data"] is None:
            yield *found.span(), _character(found)
        else:
            yield found.start(), found.start("data"), ""
            yield found.end("data"), found.end(), ""


def _character(found: re.Match[str]) -> str:
    """What an entity stands for. Empty for any other match."""
    if found["decimal"] or found["hex"]:
        return chr(int(found["decimal"]) if found["decimal"] else int(found["hex"], 16))
    return _ENTITIES.get(found["named"], "")


def _local(name: str | bytes) -> str:
    return str(name).rpartition("}")[2]


def _kind_of(error: etree.XMLSyntaxError) -> str:
    """The parser's message may quote a password, so only its code is used."""
    names = (name for name, code in vars(etree.ErrorTypes).items() if code == error.code)  # type: ignore[attr-defined]
    return next(names, "unknown").rpartition("ERR_")[2].replace("_", " ").lower()
