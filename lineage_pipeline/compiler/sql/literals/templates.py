"""Masks the data in SQL that has Jinja in it. It still renders to the same lineage, so dbt models are stored so."""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator

from lineage_pipeline.compiler.sql.dialects import Dialect
from lineage_pipeline.compiler.sql.literals.edits import Edit, edited
from lineage_pipeline.compiler.sql.literals.withholding import Marked, mark_data
from lineage_pipeline.core.redaction import MASK
from lineage_pipeline.core.redaction.personal import is_like_a_password, is_personal_value

_STRING = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_TAG = re.compile(
    rf"""
      \{{\# .{{0,100000}}? \#\}}
    | \{{\{{ (?![^\s{{}}()]*,) (?:{_STRING}|(?!\{{\{{|\}}\}}).)*+ \}}\}}  # but not an array's braces
    | \{{% (?:{_STRING}|(?!\{{%|%\}}).)*+ %\}}
    """,
    re.DOTALL | re.VERBOSE,
)
_OPENINGS = ("{{", "{%", "{#")
_IN_A_TAG = re.compile(
    rf"(?P<string>{_STRING})|(?P<number>\b\d{{3,}}\b)|(?P<name>[^\W\d]\w*)(?P<call>\s*\()?", re.DOTALL
)
_DEFINITION = re.compile(r"\{%[-+]?\s*(?:set\s+(?P<set>[\w\s,]+)=|for\s+(?P<for>[\w\s,()]+?)\sin\s)")
_SETTING = re.compile(r"""\b(?:env_)?var\s*\(\s*['"](?P<name>[^'"]+)['"]""")
_NAMING = re.compile(r"^\{%[-+]?\s*(?:set|for|if|elif|include|import|from)\b|\b(?:ref|source|config|\w*pivot\w*)\s*\(")
_WORD = re.compile(r"[^\W_]{3,}")
_BEFORE_A_NAME = re.compile(r"""\b(?:ref|source|var)\s*\(\s*(?:['"][^'"]*['"]\s*,\s*)?\Z""")
# An argument may be a column or an expression, so only what could hardly be either counts as a password.
_NO_SQL = re.compile(r"\w+(?:-\w+){2,}|[\w-]*[!#^&][\w!#^&-]*")
_HOOK = re.compile(r"\s*(?:insert|update|delete|merge|call|exec|execute|set|create|alter)\s", re.IGNORECASE)
# Stand-ins for the lexer, as long as the tag. That of a `{% tag %}` is passed over, but ends a run of rows.
_VALUE, _CONTROL = "V", "Q_"


class Template:
    """A SQL template. A variable that is only ever printed where data stands, as in a VALUES row, is data too."""

    def __init__(self, text: str, dialect: Dialect, depth: int = 0) -> None:
        self._text = text
        self._dialect = dialect
        self._depth = depth
        self._tags = list(_TAG.finditer(text)) if any(opening in text for opening in _OPENINGS) else []
        self._starts = [tag.start() for tag in self._tags]
        plain = _TAG.sub(_stand_in, text) if self._tags else text
        self.marked: Marked = mark_data(plain, dialect, ignored=_CONTROL if self._tags else "")
        self._printing_data = set(self._tags_in_data()) if self._tags else set()

    def without_data(self) -> str:
        return edited(self._text, self.edits())

    def edits(self) -> list[Edit]:
        """Those that take out the data and the comments."""
        if not self._tags:
            return [*self.marked.edits, *self.marked.comment_edits()]
        edits = [part for edit in self.marked.edits for part in self._around_tags(edit)]
        edits += (part for edit in self._passed_over() for part in self._comment(edit))
        return [*edits, *self._edits_in_tags()]

    def settings(self) -> tuple[set[str], set[str]]:
        """The names given to `var()` that are only printed as data, and the others."""
        data, needed = set[str](), set[str]()
        data_tags = self._data_tags()
        for at, tag in enumerate(self._tags):
            (data if at in data_tags else needed).update(found["name"] for found in _SETTING.finditer(tag[0]))
        return data - needed, needed

    def _tags_within(self, start: int, end: int) -> range:
        return range(bisect_right(self._starts, start - 1), bisect_right(self._starts, end - 1))

    def _passed_over(self) -> Iterator[Edit]:
        """Comments and rows, less the blanks at the ends of the stand-ins beside them."""
        for start, end, new in self.marked.comment_edits():
            first, last = (self._tags[max(bisect_right(self._starts, at - 1) - 1, 0)] for at in (start, end))
            start = first.end() if first.start() < start < first.end() else start
            yield Edit(start, last.start() if last.start() < end < last.end() else end, new)

    def _tags_in_data(self) -> Iterator[int]:
        data = self.marked.statements.expressions.data
        spans = [
            (token.start, token.start + len(token.text)) for token in self.marked.lexed.tokens if token.start in data
        ]
        spans += [edit[:2] for edit in self.marked.edits]
        spans += [edit[:2] for edit in self._passed_over() if self._holds_rows(edit)]
        return (at for span in spans for at in self._tags_within(*span) if self._tags[at][0][1] == "{")

    def _holds_rows(self, passed_over: Edit) -> bool:
        return self._text[passed_over.start : passed_over.end].lstrip()[:1] == "("

    def _around_tags(self, edit: Edit) -> Iterator[Edit]:
        position = edit.start
        for start, end in [*(self._tags[at].span() for at in self._tags_within(edit.start, edit.end)), (edit.end, 0)]:
            if any(map(str.isalnum, self._text[position:start])):
                yield Edit(position, start, edit.new)
            position = end

    def _comment(self, edit: Edit) -> Iterable[Edit]:
        """A tag in a comment still runs, as `-- depends_on: {{ ref('a') }}` does, so only the words around it go."""
        if self._holds_rows(edit) or all(self._tags[at][0][1] == "#" for at in self._tags_within(edit.start, edit.end)):
            return [edit]
        words = (
            word for part in self._around_tags(edit) for word in re.compile(r"\w+").finditer(self._text, *part[:2])
        )
        return [Edit(*word.span(), " ") for word in words]

    def _data_tags(self) -> set[int]:
        """Those that print data, and the `set` and `for` tags whose variables only they use."""
        defining: dict[str, list[int]] = {}
        pending = []
        for at, tag in enumerate(self._tags):
            if (found := _DEFINITION.match(tag[0])) and not _has_effects(tag[0][found.end() :]):
                for name in re.findall(r"\w+", found["set"] or found["for"]):
                    defining.setdefault(name, []).append(at)
            elif at not in self._printing_data and tag[0][1] != "#":
                pending.append(at)
        needed = set(pending)
        while pending:
            for part in _IN_A_TAG.finditer(self._tags[pending.pop()][0]):
                # A string may be a template itself, as a hook is.
                for name in re.findall(r"\w+", part[0]) if "{" in part[0] else [part["name"]]:
                    fresh = set(defining.pop(name, ())) - needed
                    needed |= fresh
                    pending += fresh
        used = {name for at in self._printing_data for name in re.findall(r"\w+", self._tags[at][0])}
        data = set(self._printing_data)
        while names := used & defining.keys():
            fresh = {at for name in names for at in defining.pop(name)} - needed
            data |= fresh
            used |= {name for at in fresh for name in re.findall(r"\w+", self._tags[at][0])}
        return data

    def _edits_in_tags(self) -> Iterator[Edit]:
        data_tags = self._data_tags()
        for at, tag in enumerate(self._tags):
            if tag[0][1] == "#":
                yield Edit(tag.start() + 3, tag.end() - 3, " ") if len(tag[0]) > 6 else Edit(tag.end(), tag.end(), "")
            elif at in data_tags and not _has_effects(tag[0]):
                yield from _literals(self._text, tag)
            elif not self._depth:
                yield from self._hooks(tag)
                yield from _telling_arguments(self._text, tag)

    def _hooks(self, tag: re.Match[str]) -> Iterator[Edit]:
        """SQL in a tag's string, as `post_hook` and `run_query` take it."""
        for part in _IN_A_TAG.finditer(self._text, *tag.span()):
            if part["string"] and _HOOK.match(sql := part[0][1:-1]):
                plain = sql.replace("\\" + part[0][0], part[0][0])
                if (withheld := Template(plain, self._dialect, depth=1).without_data()) != plain:
                    escaped = withheld.replace(part[0][0], "\\" + part[0][0])
                    lines = zip(re.finditer(r"(?m)^.*$", sql), escaped.split("\n"), strict=True)
                    offset = part.start() + 1
                    yield from (Edit(offset + old.start(), offset + old.end(), new) for old, new in lines)


def template_without_data(text: str, dialect: Dialect) -> str:
    return Template(text, dialect).without_data()


def tags_without(text: str, data: Collection[str]) -> str:
    """A tag's strings that turned out to be data when the template was rendered, as a macro's arguments may.

    An argument may be only a part of the literal, or in another case, as `ada` is of `'%ADA%'`.
    """
    words = {word for literal in data for word in _WORD.findall(literal.lower())} if "{" in text else set()

    def withheld(part: re.Match[str]) -> str:
        if part["number"]:
            return MASK if part[0] in words else part[0]
        own = _WORD.findall(part[0].lower())
        is_part = own and words.issuperset(own) and not _BEFORE_A_NAME.search(part.string[: part.start()][-100:])
        is_data = part["string"] and (is_part or part[0][1:-1] in data) and "\n" not in part[0]
        return f"{part[0][0]}{MASK}{part[0][0]}" if is_data else part[0]

    return _TAG.sub(lambda tag: _IN_A_TAG.sub(withheld, tag[0]), text) if data and "{" in text else text


def _stand_in(tag: re.Match[str]) -> str:
    """As long as the tag, and with no line break, so that a tag within a comment or a string stays there."""
    length = len(tag[0])
    if tag[0][1] == "{":
        return _VALUE * length
    return " " * length if tag[0][1] == "#" else f" {_CONTROL.ljust(length - 2, '_')} "


def _has_effects(code: str) -> bool:
    """A macro may take its strings for names, and `ref` does."""
    return any(part["call"] and part["name"] not in ("var", "env_var", "items") for part in _IN_A_TAG.finditer(code))


def _literals(text: str, tag: re.Match[str]) -> Iterator[Edit]:
    """All but the names of settings, and the keys of mappings."""
    names = {found.start("name") - 1 for found in _SETTING.finditer(text, *tag.span())}
    for part in _IN_A_TAG.finditer(text, *tag.span()):
        is_key = text[part.end() : part.end() + 1] in (":", "]") and (text[part.end()] == ":" or _is_index(text, part))
        if part["string"] and any(map(str.isalnum, part[0])) and part.start() not in names and not is_key:
            yield Edit(part.start() + 1, part.end() - 1)
        elif part["number"]:
            yield Edit(*part.span(), f"'{MASK}'")


def _telling_arguments(text: str, tag: re.Match[str]) -> Iterator[Edit]:
    """What a macro does with its arguments is not known yet, but no name looks like these."""
    for part in _IN_A_TAG.finditer(text, *tag.span()) if not _NAMING.search(tag[0]) else ():
        value = part[0][1:-1] if part["string"] else ""
        if " " not in value and (is_personal_value(value) or (is_like_a_password(value) and _NO_SQL.fullmatch(value))):
            yield Edit(part.start() + 1, part.end() - 1)


def _is_index(text: str, string: re.Match[str]) -> bool:
    return text[string.start() - 1] == "[" and (text[string.start() - 2].isalnum() or text[string.start() - 2] in "])")
