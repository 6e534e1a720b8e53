import pickle
import random
import re

from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline.core.text.span import Span

FILE = "SELECT a,\n\té𝄞 AS b\n\nFROM t\n"


def test_a_span_counts_lines_and_characters_from_one():
    text = SourceText.written(FILE)
    assert text.span(7, 8) == Span(1, 8, 1, 9, verbatim=True)
    assert text.span(FILE.index("b"), FILE.index("b") + 1) == Span(2, 8, 2, 9, verbatim=True)
    assert text.span(7, len(FILE) - 1) == Span(1, 8, 4, 7, verbatim=True)


def test_what_an_escape_stands_for_is_generated_there():
    text = SourceText.written("it''s here", 3, 10, "a.sql").sub(re.compile("''"), lambda _: "'")
    assert (text, text.span(2, 3)) == ("it's here", Span(3, 12, 3, 14, False, "a.sql"))
    assert text.span(0, 4) == Span(3, 10, 3, 15, False, "a.sql")
    assert text.span(5, 9) == Span.of_name("here", 3, 16, "a.sql")


def test_parts_that_meet_again_are_verbatim_again_and_others_are_not():
    text = SourceText.written("orders or ders")
    assert SourceText.joined([text.part(0, 2), text.part(2, 6)]).span().verbatim
    assert not SourceText.joined([text.part(7, 9), text.part(10)]).span().verbatim


def test_text_on_lines_has_no_positions():
    text = SourceText.on_lines("a\nb\nc", [7, 9])
    assert [text.span(at, at + 1) for at in (0, 2, 4)] == [Span(7), Span(9), Span(9)]


def test_it_keeps_its_places_between_processes():
    text = SourceText.written(FILE).part(10).stripped()
    assert pickle.loads(pickle.dumps(text)).span(0, 2) == Span(2, 2, 2, 4, verbatim=True)


def test_each_character_keeps_its_place_through_random_edits():
    """Beside the text runs a plain list of each character's line and position, which is None for a generated one."""
    dice = random.Random(0)
    lines = FILE.splitlines(keepends=True)
    whole = SourceText.written(FILE), [(n, at + 1) for n, line in enumerate(lines, 1) for at in range(len(line))]
    texts = [whole]
    for _ in range(2000):
        (text, places), (other, other_places) = dice.choice([whole, *texts[-5:]]), dice.choice(texts)
        start, end = sorted(dice.randint(0, len(text)) for _ in range(2))
        text, places = dice.choice(
            [
                (text.part(start, end), places[start:end]),
                (SourceText.joined([text, other]), places + other_places),
                (text.substituted([(start, end, other)]), places[:start] + other_places + places[end:]),
                (text.substituted([(start, end, "x\n")]), [*places[:start], None, None, *places[end:]]),
                (text.substituted([(start, end, "")]), places[:start] + places[end:]),
            ]
        )
        spans = [text.span(at, at + 1) for at in range(len(text))]
        assert [(span.line, span.position) if span.verbatim else None for span in spans] == places
        if len(text) < 100:
            texts.append((text, places))
