"""Works out the strings that an expression can be, where its parts are constants. The other parts become holes."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import islice, product
from operator import add

from lineage_pipeline.model.confidence import Basis, Confidence
from lineage_pipeline.sql.draft import Text
from lineage_pipeline.sql.reading import Reading
from lineage_pipeline.sql.tokens import Cursor, Kind, Tokens, find_any, spelled, split

MOST_ALTERNATIVES = 8
_LONGEST_TEXT = 200_000
_FOLDED = Basis(Confidence.INFERRED, "dynamic SQL, put together from constants")
_FORMATTED = Basis(Confidence.SPECULATIVE, "dynamic SQL, put together by formatting", interpolated=True)
_FORMAT_SLOT = re.compile(r"%(?:(\d+)\$)?-?\d*([sILdt%])")


def fold(tokens: Tokens, reading: Reading) -> tuple[Text, ...]:
    terms = [_term(term, reading) for term in split(tokens, "||", "+")] if tokens else []
    if len(terms) < 2:
        return terms[0] if terms else ()
    texts = (reduce(add, each) for each in _combinations(terms))
    return tuple(_doubted(text, _FOLDED) for text in texts if len(text.text) <= _LONGEST_TEXT)


def remember(name: str, value: Tokens, reading: Reading) -> None:
    """Keep the strings that a variable may now hold, in case it is run."""
    texts = reading.draft.texts
    is_text = any(token.kind is Kind.STRING or (token.is_name and reading.column_of(token) in texts) for token in value)
    if is_text and (folded := fold(value, reading)):
        texts[name] = folded
    else:
        texts.pop(name, None)


def _combinations(alternatives: Sequence[tuple[Text, ...]]) -> list[tuple[Text, ...]]:
    return list(islice(product(*alternatives), MOST_ALTERNATIVES))


def _doubted(text: Text, basis: Basis) -> Text:
    return Text(text.text, text.lines, text.basis.weakest(basis))


def _term(tokens: Tokens, reading: Reading) -> tuple[Text, ...]:
    tokens = tokens[: find_any(tokens, ("::",))]
    tokens = tokens[1:] if len(tokens) == 2 and tokens[0].key == ":" else tokens
    if not tokens:
        return ()
    first, cursor = tokens[0], Cursor(tokens)
    if all(token.kind in (Kind.STRING, Kind.NUMBER) for token in tokens):
        return (reduce(add, map(reading.text_of, tokens)),)
    if len(tokens) == 1 and first.is_name and (known := reading.draft.texts.get(reading.column_of(first))):
        return tuple(_doubted(text, _FOLDED) for text in known)
    function = "" if first.key == "(" else cursor.take().key
    arguments = cursor.group()
    if arguments and cursor.done:
        if function in ("", "CAST"):
            return fold(arguments[: find_any(arguments, ("AS",))], reading)
        if function in _FUNCTIONS:
            folded = [fold(argument, reading) for argument in split(arguments)]
            results = (_FUNCTIONS[function](each, reading) for each in _combinations(folded))
            if texts := tuple(text for text in results if text and len(text.text) <= _LONGEST_TEXT):
                return texts
    label = spelled(tokens) if all(token.is_name or token.key == "." for token in tokens) else function.lower()
    return (Text(reading.file.holes.add(label.lstrip("@")), reading.text_of(first).lines[:1], _FORMATTED),)


def _retold(text: Text, new: str, basis: Basis = _FOLDED) -> Text:
    """Other words in the place of a text. Lines that they add belong to its last."""
    breaks = new.count("\n")
    return Text(new, (*text.lines, *text.lines[-1:] * breaks)[: breaks + 1], text.basis.weakest(basis))


def _as_name(text: Text, reading: Reading) -> Text:
    plain = re.fullmatch(r"[a-z_]\w*", text.text) and text.text.islower()
    opening, closing = "[]" if reading.family == "tsql" else '""'
    return _retold(text, text.text if plain else f"{opening}{text.text}{closing}")


def _as_string(text: Text) -> Text:
    return _retold(text, "'" + text.text.replace("'", "''") + "'")


def _format(arguments: Sequence[Text], reading: Reading) -> Text | None:
    template, values = arguments[0], arguments[1:]
    position = 0

    def fill(slot: re.Match[str]) -> str:
        nonlocal position
        if slot[2] == "%":
            return "%"
        position = int(slot[1] or position + 1)
        if position > len(values):
            return reading.file.holes.add("")
        value = values[position - 1]
        shaped = _as_name(value, reading) if slot[2] == "I" else _as_string(value) if slot[2] == "L" else value
        return " ".join(re.sub(r"--[^\n]*\n", "\n", shaped.text).splitlines())

    return _retold(template, _FORMAT_SLOT.sub(fill, template.text), _FORMATTED)


def _replace(arguments: Sequence[Text], _: Reading) -> Text | None:
    if len(arguments) != 3 or not arguments[1].text:
        return None
    text, old, new = arguments
    if text.text.count(old.text) * len(new.text) > _LONGEST_TEXT:
        return None
    return _retold(text, text.text.replace(old.text, new.text), _FORMATTED)


def _character(arguments: Sequence[Text], _: Reading) -> Text | None:
    code = arguments[0].text
    return _retold(arguments[0], chr(int(code))) if code.isdecimal() and 8 < int(code) < 127 else None


_FUNCTIONS: dict[str, Callable[[Sequence[Text], Reading], Text | None]] = {
    "FORMAT": _format,
    "REPLACE": _replace,
    "CONCAT": lambda arguments, _: _doubted(reduce(add, arguments), _FOLDED),
    "CONVERT": lambda arguments, _: arguments[1] if len(arguments) > 1 else None,
    "LOWER": lambda arguments, _: _retold(arguments[0], arguments[0].text.lower()),
    "UPPER": lambda arguments, _: _retold(arguments[0], arguments[0].text.upper()),
    **dict.fromkeys(("CHAR", "CHR", "NCHAR"), _character),
    **dict.fromkeys(("TRIM", "LTRIM", "RTRIM"), lambda arguments, _: arguments[0]),
    **dict.fromkeys(("QUOTENAME", "QUOTE_IDENT"), lambda arguments, reading: _as_name(arguments[0], reading)),
    **dict.fromkeys(("QUOTE_LITERAL", "QUOTE_NULLABLE", "QUOTE"), lambda arguments, _: _as_string(arguments[0])),
}
