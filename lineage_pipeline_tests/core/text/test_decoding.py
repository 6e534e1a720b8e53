import random
import zlib

import pytest

from lineage_pipeline.core.model.encoding import Encoding
from lineage_pipeline.core.text.decoding import decode, decoded, is_binary

TEXT = "-- Größe in €\nSELECT café\nFROM menü;\n"
WIDE = ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]
FORMS = [("", "cp1252"), *((mark, encoding) for mark in ("", "\ufeff") for encoding in ["utf-8", *WIDE])]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(("mark", "encoding"), FORMS)
def test_every_encoding_and_line_end_reads_alike(mark, encoding, line_end):
    data = (mark + TEXT.replace("\n", line_end)).encode(encoding)
    assert (decode(data), is_binary(data)) == (TEXT, False)


def test_utf16_with_no_mark_may_be_mostly_not_latin():
    text = "-- 顧客ごとの一日の売上を集計する一時的な表\nSELECT 売上 FROM 注文;\n"
    assert decode(text.encode("utf-16-le")) == text


def test_padding_and_inner_marks_are_dropped():
    assert decode(b"a;\n\xef\xbb\xbfb;\n\x1a\0\0") == "a;\nb;\n"


def test_a_stray_control_character_is_still_text():
    assert not is_binary(TEXT.encode() * 3 + b"\0" + TEXT.encode())


@pytest.mark.parametrize(
    "data",
    [
        b"\0" * 100,
        b"\x7fELF\x02\x01\x01" + b"\0" * 9 + b"\x03\0>\0",
        random.Random(1).randbytes(4000),
        zlib.compress(random.Random(2).randbytes(400)),
        bytes(range(256)),
        b"\x01\0\x02\0\x03\0\x04\0" * 20,
    ],
    ids=range(6),
)
def test_binary_content(data):
    assert is_binary(data)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('<?xml version="1.0" encoding="windows-1253"?>\n<a>ποσό</a>', "cp1253"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?>\n<a>5 €</a>', "cp1252"),
        ("#!/usr/bin/python\n# -*- coding: koi8-r -*-\ntable = 'заказы'", "koi8-r"),
        ('<?xml version="1.0" encoding="windows-1251"?>\n<a>заказы</a>', "utf-8"),
    ],
)
def test_a_declaration_holds_unless_the_bytes_are_unicode(text, encoding):
    assert decoded(text.encode(encoding)) == (text, Encoding(encoding))


@pytest.mark.parametrize("text", ["-- ╔═╦═╗ ✓✓ →→ 🙂", "§§ ¤¤ ±±", "ÀÉÎÕÜ àéîõü", "a@b,c@d,é"])
def test_utf8_is_utf8_however_odd_it_looks(text):
    assert decoded(text.encode()) == (text, Encoding())


@pytest.mark.parametrize("word", ["größe", "café", "año", "société", "São", "à"])
@pytest.mark.parametrize("line", ["-- {}", "  {},", "SELECT [{}] FROM t;"])
def test_one_accented_word_is_windows_1252(word, line):
    text = f"SELECT 1;\n{line.format(word)}\n"
    assert decoded(text.encode("cp1252")) == (text, Encoding("cp1252", is_guessed=True))
