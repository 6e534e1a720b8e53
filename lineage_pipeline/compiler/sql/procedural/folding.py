"""Works out the strings that an expression can be, where its parts are constants. The other parts become holes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, product
from operator import add

from lineage_pipeline.compiler.sql.draft import Text
from lineage_pipeline.compiler.sql.reading import Reading
from lineage_pipeline.compiler.sql.tokens import Cursor, Kind, Tokens, find_any, spelled, split
from lineage_pipeline.core.model.confidence import Basis, Confidence

_MOST_ALTERNATIVES = 8
_LONGEST_TEXT = 200_000
_FOLDED = Basis(Confidence.INFERRED, "dynamic SQL, put together from constants")
_FORMATTED = Basis(Confidence.SPECULATIVE, "dynamic SQL, put together by formatting", interpolated=True)
_BEFORE_A_TABLE = re.compile(r"\b(?:from|join|into|update|table|exists)\s+\Z", re.IGNORECASE)
_FORMAT_SLOT = re.compile(r"%(?:(\d+)\$)?-?\d*([sILditT%])")


def fold(tokens: Tokens, reading: Reading) -> tuple[Text, ...]:
    terms = [_term(term, reading) for term in split(tokens, "||", "+")] if tokens else []
    if len(terms) < 2:
        return terms[0] if terms else ()
    texts = (reduce(add, combination) for combination in _combinations(terms))
    return tuple(_doubted(text, _FOLDED) for text in texts if len(text.text) <= _LONGEST_TEXT)


def remember(name: str, value: Tokens, reading: Reading) -> None:
    """Keep the strings that a variable may now hold, in case it is run."""
    texts = reading.draft.texts
    if any(token.kind is Kind.STRING or (token.is_name and texts.get(reading.column_of(token))) for token in value):
        texts[name] = fold(value, reading)
    elif all(token.kind is Kind.NUMBER or token.key == "NULL" for token in value):
        texts.pop(name, None)
    else:
        texts[name] = ()


def remember_each(name: str, array: Tokens, reading: Reading) -> None:
    """A loop over `ARRAY['a', 'b']` gives its variable each of the strings."""
    cursor = Cursor(array, 1)
    elements = split(cursor.group()) if cursor.peek(-1).key == "ARRAY" and cursor.key == "[" else []
    if elements and cursor.key in ("", "::") and all(element[0].kind is Kind.STRING for element in elements):
        reading.draft.texts[name] = united(
            name, [fold(element, reading) for element in elements], reading, array[0].line
        )


def united(name: str, arms: Sequence[tuple[Text, ...] | None], reading: Reading, line: int) -> tuple[Text, ...]:
    """The strings of a variable after branches. Where one arm leaves it unknown, a hole is among them."""
    texts = list(dict.fromkeys(text for arm in arms for text in arm or ()))
    if texts and (() in arms or (None in arms and name in reading.draft.positional)):
        texts.append(Text(reading.file.holes.add(name.lstrip("@")), (line,), _FORMATTED))
    return _among_others(texts[:_MOST_ALTERNATIVES]) if len(texts) > _MOST_ALTERNATIVES else tuple(texts)


def _among_others(texts: Sequence[Text]) -> tuple[Text, ...]:
    return tuple(replace(text, has_others=True) for text in texts)


def _combinations(alternatives: Sequence[tuple[Text, ...]]) -> list[tuple[Text, ...]]:
    alternatives = [_possible(alternatives, at) for at in range(len(alternatives))]
    found = list(islice(product(*alternatives), _MOST_ALTERNATIVES + 1))
    is_cut = len(found) > _MOST_ALTERNATIVES or any(
        text.has_others for alternative in alternatives for text in alternative
    )
    return list(map(_among_others, found[:_MOST_ALTERNATIVES])) if is_cut else found


def _possible(alternatives: Sequence[tuple[Text, ...]], at: int) -> tuple[Text, ...]:
    """A variable for a table's name often starts out empty. So run, it would make a table of the alias after it."""
    if len(texts := alternatives[at]) < 2 or not at:
        return texts
    is_awaited = all(_BEFORE_A_TABLE.search(text.text[-40:]) for text in alternatives[at - 1])
    is_whole = all(text.text[:1] in " \t\n;()" for alternative in alternatives[at + 1 : at + 2] for text in alternative)
    return (tuple(text for text in texts if text.text.strip()) if is_awaited and is_whole else ()) or texts


def _doubted(text: Text, basis: Basis) -> Text:
    return replace(text, basis=text.basis.weakest(basis))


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
            results = (_FUNCTIONS[function](combination, reading) for combination in _combinations(folded))
            if texts := tuple(text for text in results if text and len(text.text) <= _LONGEST_TEXT):
                return texts
    label = spelled(tokens) if all(token.is_name or token.key == "." for token in tokens) else function.lower()
    return (Text(reading.file.holes.add(label.lstrip("@")), reading.text_of(first).lines[:1], _FORMATTED),)


def _retold(text: Text, new: str, basis: Basis = _FOLDED) -> Text:
    """Other words in the place of a text. Lines that they add belong to its last."""
    breaks = new.count("\n")
    return Text(new, (*text.lines, *text.lines[-1:] * breaks)[: breaks + 1], text.basis.weakest(basis), text.has_others)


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
