"""Finds the values in `key = value` files: TOML, INI, Java properties, HOCON, Logstash and `.env`.

One scanner serves all of them, since `.conf` and `.cfg` do not say which they are, and their parsers report no lines.
"""

import re
from collections.abc import Iterator

from lineage_pipeline.sdk.model import Unparsable
from lineage_pipeline.sdk.text import Text

_QUOTED = r'"""(?s:.*?)"""|' r"'''(?s:.*?)'''|" r'"(?:[^"\\]++|\\(?s:.))*+"|' r"'[^']*+'"
_TOKEN = re.compile(
    r"(?P<comment>(?:#|//|^[ \t]*[;!]).*)|"
    r"^[ \t]*\[(?P<repeated>\[)?(?P<section>[\w .:\"'-]+)\]\]?[ \t]*(?:#.*)?$|"
    r"(?<![\w.-])\"?(?P<key>\w[\w.-]*+)\"?[ \t]*(?:(?P<opens>(?:(?:=>?|:)[ \t]*)?\{(?!\{))|(?:=>?|:)[ \t]*)|"
    rf"(?P<string>{_QUOTED})|(?P<mark>[{{}}\[\]])",
    re.MULTILINE,
)
_STARTS_STRUCTURE = re.compile(r"""["'\[]""")
_REST_OF_LINE = re.compile(r"(?:[^\\\n]++|\\(?s:.)?)*+")
_STARTS_SQL = re.compile(r"(?:select|with|insert|update|delete|merge|create|truncate|call)\s", re.IGNORECASE)
_DEEPEST = 200
_WORD = re.compile(r"(?:\$\{[^}\n]*\}|[^\s,}])*")
_ESCAPE = re.compile(r"\\(?:\n[ \t]*|(.))")


def assignments_in(text: Text, path: str) -> Iterator[tuple[tuple[str, ...], Text]]:
    """Each value's keys and text. The items of an array have their index as a last key. Raises `Unparsable`."""
    continues_by_indent = not path.lower().endswith((".properties", ".toml", ".env"))
    section: tuple[str, ...] = ()
    blocks: list[str] = []
    repeats: dict[str, int] = {}
    key, index, position = "", None, 0

    while token := _TOKEN.search(text, position):
        position = token.end()
        if name := token["section"]:
            repeats[name] = repeats.get(name, -1) + 1
            section, blocks = (name, str(repeats[name])) if token["repeated"] else (name,), []
        elif token["opens"] or token["mark"] == "{":
            blocks.append(token["key"] or key)
            if len(blocks) > _DEEPEST:
                raise Unparsable(text.place_at(token.start()).line, "it is nested too deeply")
        elif token["mark"] == "}":
            blocks = blocks[:-1]
        elif token["mark"]:
            index = 0 if token["mark"] == "[" else None
        elif token["string"]:
            item = () if index is None else (str(index),)
            index = None if index is None else index + 1
            yield (*section, *blocks, key, *item), _unquoted(text.group(token))
        elif token["key"]:
            # configparser gives keys in lower case, and code must find the same job.
            key, index = token["key"].lower() if continues_by_indent else token["key"], None
            if not _STARTS_STRUCTURE.match(text, position):
                start = position
                if blocks and not _STARTS_SQL.match(text, start) and (word := _WORD.match(text, start)):
                    position = word.end()  # In a block, the next key may stand on the same line.
                else:
                    position = _end_of_bare_value(text, start, continues_by_indent and not blocks)
                yield (*section, *blocks, key), _unescaped(text.part(start, position))


def _end_of_bare_value(text: str, start: int, continues_by_indent: bool) -> int:
    """A backslash continues a line. In an INI file, so does a deeper indent, also after empty lines."""
    end = rest.end() if (rest := _REST_OF_LINE.match(text, start)) else start
    own_line = text[text.rfind("\n", 0, start) + 1 : start]
    deeper = re.compile(rf"(?:\n(?:[ \t]*\n)*+[ \t]{{{len(own_line) - len(own_line.lstrip()) + 1},}}\S.*)*+")
    return more.end() if continues_by_indent and (more := deeper.match(text, end)) else end


def _unquoted(string: Text) -> Text:
    width = 3 if string.startswith(('"""', "'''")) else 1
    return _unescaped(string.part(width, -width)) if string[0] == '"' else string.part(width, -width)


def _unescaped(value: Text) -> Text:
    def plain(escape: re.Match[str]) -> str:
        character = escape[1] or ""
        return {"n": "\n", "t": "\t", "r": ""}.get(character, character if character in '"\\:= ' else escape[0])

    return value.sub(_ESCAPE, plain)
