"""Random values, written out by other libraries and read back: each word is found where the file spells it."""

import ast
import json
import random
import re
from xml.sax.saxutils import escape, quoteattr

import pytest
import yaml

from lineage_pipeline.core.text.byte_offsets import ByteOffsets
from lineage_pipeline.formats.code.python.source import python_source
from lineage_pipeline.sdk.documents import load_json, load_xml, load_yaml
from lineage_pipeline.sdk.text import Text

BETWEEN = [
    " ",
    "  ",
    "\n",
    "\n\n",
    "\n  ",
    "\t",
    '"',
    "'",
    "\\",
    " é ",
    " 𝄞 ",
    "<",
    "&",
    ": ",
    " #",
    "{",
    "}",
    "\u2028",
]
WORD = re.compile(r"Q\d+Z")


def random_values(seed):
    """Each word occurs once, so the file has only one place that is right."""
    generator, words = random.Random(seed), (f"Q{number}Z" for number in range(10_000))

    def value():
        return "".join(generator.choice([*BETWEEN, ""]) + next(words) for _ in range(generator.randint(1, 9)))

    return [value() + generator.choice(["", "\n", " "]) for _ in range(60)]


def from_xml(text):
    return [element.attribute("v") or element.text for element in load_xml(text, "f").children()]


def from_python(text):
    source = python_source(Text.written(text, file="f"))
    return [source.literal(node.value, node) for node in ast.walk(source.body[0]) if isinstance(node, ast.Constant)]


def as_yaml(style):
    return lambda values: yaml.dump(values, default_style=style, width=20, allow_unicode=True)


def side_by_side(value):
    start, end = WORD.search(value).span()
    return f"({value[:start]!r}  # é\n {value[start:end]!r} \\\n {value[end:]!a})"


FORMS = {
    "JSON": (json.dumps, lambda text: load_json(text, "f")),
    "JSON unescaped": (lambda values: json.dumps(values, ensure_ascii=False, indent=1), lambda t: load_yaml(t, "f")),
    "JSON in JSON": (lambda values: json.dumps(json.dumps(values)), lambda text: load_json(load_json(text, "f"), "f")),
    **{f"YAML {style}": (as_yaml(style), lambda text: load_yaml(text, "f")) for style in (None, "'", '"', "|", ">")},
    "XML text": (lambda values: f"<r>{''.join(f'<a>{escape(value)}</a>' for value in values)}</r>", from_xml),
    "XML CDATA": (lambda values: f"<r>{''.join(f'<a><![CDATA[{value}]]></a>' for value in values)}</r>", from_xml),
    "XML attribute": (lambda values: f"<r>{''.join(f'<a v={quoteattr(value)}/>' for value in values)}</r>", from_xml),
    "Python": (repr, from_python),
    "Python side by side": (lambda values: f"[{', '.join(map(side_by_side, values))}]", from_python),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_word_is_where_the_file_spells_it(form):
    write, read = FORMS[form]
    values = random_values(form)
    text = write(values)
    expected = {
        word[0]: (number, word.start() + 1, word.end() + 1, True, "f")
        for number, line in enumerate(text.split("\n"), 1)
        for word in WORD.finditer(line)
    }
    loaded = read(text)
    spans = {word[0]: value.span(*word.span()) for value in loaded for word in WORD.finditer(value)}
    assert [WORD.findall(value) for value in loaded] == [WORD.findall(value) for value in values]
    assert {
        word: (at.line, at.position, at.end_position, at.verbatim, at.file) for word, at in spans.items()
    } == expected


def test_bytes_become_characters():
    text = "a é\n𝄞 b€c"
    offsets = ByteOffsets(text)
    for start in range(len(text)):
        ends = range(start, len(text) + 1)
        assert [offsets.character(len(text[start:end].encode()), start) for end in ends] == list(ends)


@pytest.mark.parametrize(
    ("value", "position"),
    [("FROM  Orders", 7), ("from  orders", 7), ("Orders", 7), ("FROM\nOrders", 7), ("my orders", 0)],
)
def test_a_changed_text_keeps_only_the_places_that_still_spell_it(value, position):
    span = Text.written("FROM  Orders", file="f").changed(value).span(len(value) - len("orders"))
    assert (span.position if span.verbatim else 0) == position
