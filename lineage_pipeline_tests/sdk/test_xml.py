import pytest

from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.sdk.documents import Element, load_xml


def parse(text):
    return load_xml(text, "a.xml")


def test_names_lose_their_namespaces():
    root = parse('<d:job xmlns:d="urn:d" xmlns="urn:e" d:name="R&amp;D"><in><col/><col/></in><out><col/></out></d:job>')
    assert (root.name, root.attributes, root.get("missing")) == ("job", {"name": "R&D"}, "")
    assert [len(root.find_all(path)) for path in ("in/col", "*/col", "col")] == [2, 3, 0]
    assert [element.name for element in root.descendants("out", "col")] == ["col", "col", "out", "col"]
    assert root.find("out/col").parent is root.children("out")[0]


def test_a_declared_encoding_does_not_decode_the_text_again():
    root = parse('\n<?xml version="1.0" encoding="UTF-16"?>\n<a>é</a>')
    assert (root.text, root.line) == ("é", 3)


@pytest.mark.parametrize("above", [0, 70_000])
def test_elements_and_text_know_their_lines(above):
    body = '<q\n if="a > b">one<!-- <x>\n -->two<![CDATA[ <y> ]]>\n<when\n/>three</q>'
    query = parse("<a>" + "\n" * above + body + "</a>").find("q")
    before, inner, after = query.content
    assert (query.line, query.text.place.line, inner.line) == (above + 1, above + 2, above + 4)
    assert isinstance(inner, Element)
    assert (before, after, after.place.line) == ("onetwo <y> \n", "three", above + 5)


def test_a_document_type_is_not_loaded(tmp_path):
    (tmp_path / "types.dtd").write_text('<!ENTITY word "loaded">')
    assert parse(f'<!DOCTYPE a SYSTEM "{tmp_path / "types.dtd"}">\n<a>&word;</a>').text == "&word;"


def test_declared_entities_are_refused(tmp_path):
    (tmp_path / "other.txt").write_text("other")
    with pytest.raises(Unparsable, match="the XML declares entities"):
        parse(f'<!DOCTYPE a [\n<!ENTITY e SYSTEM "{tmp_path / "other.txt"}">]><a>&e;</a>')


@pytest.mark.parametrize(
    ("text", "line"), [("", 1), ("<a>\n<hunter2></a>", 2), ("<a>\n\n<b p=hunter2/></a>", 3), ("<a>" * 5000, 1)]
)
def test_an_error_has_a_line_and_quotes_nothing(text, line):
    with pytest.raises(Unparsable, match="not well formed") as raised:
        parse(text)
    assert raised.value.line == line
    assert "hunter2" not in str(raised.value)


def test_the_text_at_a_path_keeps_its_place():
    root = parse("<step><to><table>\n  orders\n</table></to></step>")
    table = root.text_at("to/table")
    assert (table, table.place.line, table.place.verbatim, root.text_at("to/schema")) == ("orders", 2, True, "")
