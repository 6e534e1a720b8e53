from msgspec import Struct

from lineage_pipeline.core.model.edges import Role
from lineage_pipeline.core.redaction.strings import StringRewriter


class Box(Struct, frozen=True):
    content: object


def test_each_distinct_string_is_rewritten_once_wherever_it_lies():
    asked = []

    def upper(text):
        asked.append(text)
        return text.upper()

    value = Box((Box("a"), Box(None), {"b": ["a", 1.5, ("c", True)]}, frozenset("c"), Role.JOIN))
    expected = Box((Box("A"), Box(None), {"B": ["A", 1.5, ("C", True)]}, frozenset("C"), Role.JOIN))
    assert StringRewriter(upper).apply(value) == expected
    assert sorted(asked) == ["a", "b", "c"]
