"""Cuts a script into tokens, knowing its dialect's quotes and comments and its client's commands.

Rows of plain data are dropped here, on the raw text: a dump is mostly those, and they carry no lineage.
"""

import re
from dataclasses import dataclass, field, replace
from functools import cache

from lineage_pipeline.compiler.sql.dialects import Dialect, ScriptClient
from lineage_pipeline.compiler.sql.tokens import SYMBOL, WORD, Kind, Token

_KINDS = {"word": Kind.WORD, "symbol": Kind.SYMBOL, "string": Kind.STRING, "quoted": Kind.QUOTED, "number": Kind.NUMBER}

_SQLPLUS_OPTIONS = (
    "serveroutput|define|def|echo|feedback|feed|verify|ver|heading|head|linesize|lines|pagesize|pages|timing|time|"
    "termout|term|trimspool|trims|sqlblanklines|scan|escape|long|colsep|autocommit|markup|wrap|newpage"
)
# What follows the name of a PL/SQL variable, which may be called `var` or `host`.
_DECLARATION = r"[ \t]+(?:constant|n?varchar2?|number|date|char|(?:pls_)?integer|boolean|clob|[\w.$#]+%\w+)\b.*;"
# Whole lines that are for the client. Those in _BETWEEN count only where a statement could start.
_ANYWHERE = {
    ScriptClient.SQLCMD: r"(?P<batch>go\b(?:[ \t]+\d+)?[ \t;]*(?=--|/\*|$))|"
    r":(?:setvar|r|connect|on[ \t]+error|out)\b.*",
    ScriptClient.SQLPLUS: r"(?P<slash>/[ \t]*$)",
}
_BETWEEN = {
    ScriptClient.SQLPLUS: rf"@.*|(?:set[ \t]+(?:{_SQLPLUS_OPTIONS})|prompt|pro|rem|remark|spool|whenever|show|sho|"
    r"define|def|undefine|connect|conn|disconnect|column|col|accept|variable|var|host|start|clear|pause|desc)"
    rf"\b(?![ \t]*(?:[:(]|\.\w)|{_DECLARATION}).*",
    ScriptClient.MYSQL: r"(?:delimiter|source)[ \t]+[^\s=:].*",
    ScriptClient.DOTS: r"\.[a-z].*",
    ScriptClient.SNOWSQL: r"![a-z].*",
}
_CELL_MAGIC = r"%%?sql[ \t\r]*$"  # of a notebook's cell that was pasted into a file
_INLINE_DATA = re.compile(r"\bfrom\s+stdin\b", re.IGNORECASE)
_END_OF_DATA = re.compile(r"^\\\.[ \t]*$|\Z", re.MULTILINE)
_END_OF_SCRIPT = re.compile(r"\n/[ \t\r]*$|\Z", re.MULTILINE)
_CREATE_SCRIPT = re.compile(r"CREATE (?:(?!TABLE |VIEW )\w+ )*SCRIPT\b")
_WORDS_UP_TO_SCRIPT = 6  # CREATE OR REPLACE PYTHON3 SCALAR SCRIPT
# Informix takes double quotes for names only with DELIMIDENT set, and then tables have them too.
_DELIMITED_TABLE = re.compile(r'\b(?:from|join|into|table|update)\s+(?:"?\w+"?[.:])*"\w+"(?!\.)', re.IGNORECASE)
_COMMENT_MARK = re.compile(r"/\*|\*/")
_SWALLOWED_STATEMENT = re.compile(r";[ \t]*\n\s*(?:insert|create|select|with|update|delete|merge|alter|drop)\b", re.I)
_MOST_STRAY_QUOTES = 8
# Most tokens are one of these in any dialect, so they are tried first.
_COMMONEST = r"(?P<plain_word>[A-Za-z_][A-Za-z0-9_]*+(?=[ \n,.()]))|(?P<punctuation>[(),]|\.(?!\.))"
_OWNER = r"""(?:"\w+"|'\w+')(?=\.)"""  # Informix's, which may have either quotes
_BEFORE_KEYWORD = r"\d++(?=(?i:then|else|end|and|or|from|where)\b)"  # as in `a < 1THEN`


@dataclass
class Lexed:
    """The tokens of a script.

    `open_comment` is the line of a comment that is never closed.

    `passed_over` has the spans between tokens that hold comments or rows, each after the position of the next token.
    """

    tokens: list[Token] = field(default_factory=list)
    open_comment: int = 0
    passed_over: list[tuple[int, int, int]] = field(default_factory=list)
    has_commands: bool = False


def lex(text: str, dialect: Dialect, *, commands: bool = True, drops_rows: bool = True) -> Lexed:
    """A quote that is never closed would swallow the statements after it, so it is found and left as a symbol."""
    strays: set[int] = set()
    if dialect.name == "informix" and _DELIMITED_TABLE.search(text):
        dialect = replace(dialect, double_quoted_strings=False)
    while True:
        lexer = _Lexer(text, dialect, commands, strays)
        lexer.run(drops_rows)
        if not lexer.unclosed or lexer.suspect is None or len(strays) == _MOST_STRAY_QUOTES:
            return lexer.lexed
        strays.add(lexer.suspect)


class _Lexer:
    def __init__(self, text: str, dialect: Dialect, commands: bool, strays: set[int]) -> None:
        self.lexed = Lexed()
        self.unclosed = False
        self.suspect: int | None = None
        self._text = text
        self._dialect = dialect
        self._clients = dialect.clients if commands else ()
        self._strays = strays
        self._pattern = _token_pattern(dialect, "", commands)
        self._line = 1
        self._statement_start = 0

    def run(self, drops_rows: bool) -> None:
        text, tokens, at = self._text, self.lexed.tokens, 0
        anywhere, between = _command_patterns(self._clients)
        starts_line, spaced, has_scripts = True, True, self._dialect.name == "exasol"
        while (found := self._pattern.match(text, at)) and (group := found.lastgroup):
            start, end = found.span(group)
            if start > at:
                spaced = True
                if (gap := text[at:start]) != " ":
                    if breaks := gap.count("\n"):
                        self._line += breaks
                        starts_line = True
                    if start - at > 1 and not gap.isspace():
                        self._pass_over(at, start)
            at = end
            if starts_line and self._clients and group != "comment":
                idle = not tokens or tokens[-1].key == ";" or tokens[-1].kind in (Kind.BATCH, Kind.COMMAND)
                command = anywhere.match(text, start) or (between.match(text, start) if idle else None)
                if command and not (command.lastgroup == "slash" and self._is_inside_brackets()):
                    at = self._command(command)
                    continue
            piece = text[start:end]
            if group == "plain_word" or group == "word":
                key = piece.upper()
                tokens.append(Token(WORD, piece, key, self._line, spaced, starts_line, start))
                if key == "VALUES" and drops_rows:
                    at = self._drop_rows(at)
                elif has_scripts and key == "AS":
                    at = self._drop_script(at)
            elif group == "punctuation" or (group == "symbol" and piece not in ";\\'\""):
                tokens.append(Token(SYMBOL, piece, piece, self._line, spaced, starts_line, start))
            elif group == "comment":
                at, spaced = self._skip_comment(start), True
                self._pass_over(start, at)
                continue
            else:
                at = self._other(group, piece, start, spaced, starts_line)
            starts_line = spaced = False
        if text[at:].strip():
            self._pass_over(at, len(text))

    def _is_inside_brackets(self) -> bool:
        """There a slash on a line of its own divides, and does not end the statement."""
        keys = [token.key for token in self.lexed.tokens[self._statement_start :]]
        return keys.count("(") > keys.count(")")

    def _pass_over(self, start: int, end: int) -> None:
        spans, position = self.lexed.passed_over, len(self.lexed.tokens)
        spans.append((position, spans.pop()[1] if spans and spans[-1][0] == position else start, end))

    def _other(self, group: str, piece: str, start: int, spaced: bool, starts_line: bool) -> int:
        if piece == "\\" and ScriptClient.PSQL in self._clients:
            return self._command(_REST_OF_LINE.match(self._text, start))
        if start in self._strays:
            group, piece = "symbol", piece[0]
        elif piece in ("'", '"'):
            self.unclosed = True
        elif self.suspect is None and piece[0] in "'\"" and _SWALLOWED_STATEMENT.search(piece):
            self.suspect = start
        key = piece if group == "symbol" else ""
        kind = _KINDS.get(group, Kind.BATCH)
        self.lexed.tokens.append(Token(kind, piece, key, self._line, spaced, starts_line, start))
        self._line += piece.count("\n")
        return self._end_statement(start + 1) if key == ";" else start + len(piece)

    def _command(self, command: re.Match[str] | None) -> int:
        assert command is not None
        kind, piece = Kind.BATCH if command.lastgroup else Kind.COMMAND, command[0].strip()
        if piece.lower().startswith("delimiter"):
            kind, delimiter = Kind.BATCH, piece.split()[1]
            self._pattern = _token_pattern(self._dialect, "" if delimiter == ";" else delimiter, True)
        self.lexed.tokens.append(Token(kind, piece, "", self._line, starts_line=True, start=command.start()))
        self._statement_start, self.lexed.has_commands = len(self.lexed.tokens), True
        inline = piece.lower().startswith("\\copy") and _INLINE_DATA.search(piece)
        return self._drop_inline_data(command.end()) if inline else command.end()

    def _end_statement(self, at: int) -> int:
        tokens, first = self.lexed.tokens, self._statement_start
        self._statement_start = len(tokens)
        if tokens[first].key == "COPY" and _INLINE_DATA.search(" ".join(token.key for token in tokens[first:])):
            end = _END_OF_DATA.search(self._text, at)
            return self._drop_inline_data(at) if end and end[0] else at
        return at

    def _drop_inline_data(self, at: int) -> int:
        end = _END_OF_DATA.search(self._text, at)
        return self._drop(at, end.end() if end else at)

    def _drop_script(self, at: int) -> int:
        """The body of Exasol's CREATE SCRIPT is Lua, Python, Java or R, up to a line with a slash."""
        first = self._statement_start
        head = [token.key for token in self.lexed.tokens[first : first + _WORDS_UP_TO_SCRIPT]]
        end = _END_OF_SCRIPT.search(self._text, at) if _CREATE_SCRIPT.match(" ".join(head)) else None
        return self._drop(at, end.start()) if end else at

    def _drop_rows(self, at: int) -> int:
        """Drop all but the last of the leading rows that hold only literals."""
        row, end = _row_pattern(self._dialect.backslash_escapes), at
        while found := row.match(self._text, end):
            end = found.end()
        return self._drop(at, end)

    def _drop(self, start: int, end: int) -> int:
        self._line += self._text.count("\n", start, end)
        if end > start:
            self._pass_over(start, end)
        return end

    def _skip_comment(self, start: int) -> int:
        depth, end, first_close = 0, None, None
        for mark in _COMMENT_MARK.finditer(self._text, start):
            if mark[0] == "*/":
                first_close, depth = first_close or mark.end(), depth - 1
            elif not depth or self._dialect.nested_comments:
                depth += 1
            if not depth:
                end = mark.end()
                break
        if (end := end or first_close) is None:
            self.lexed.open_comment, end = self._line, len(self._text)
        self._line += self._text.count("\n", start, end)
        return end


_REST_OF_LINE = re.compile(r".*")


def _string_body(quote: str, backslashes: bool) -> str:
    if backslashes:
        return rf"{quote}(?:[^{quote}\\]++|\\.|{quote}{quote})*+{quote}"
    return rf"{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}"


@cache
def _token_pattern(dialect: Dialect, delimiter: str, is_script: bool) -> re.Pattern[str]:
    escapes, family = dialect.backslash_escapes, dialect.family
    strings = [rf"[eE]{_string_body(chr(39), True)}", rf"[nNxXbB]?{_string_body(chr(39), escapes)}"]
    quoted = [r"`(?:[^`\n]++|``)*+`"]
    (strings if dialect.double_quoted_strings else quoted).append(
        _string_body('"', escapes and dialect.double_quoted_strings)
    )
    blanks = [rf"{re.escape(mark)}[^\r\n]*" for mark in dialect.line_comments]
    word = r"[^\W\d]\w*" if "$" in delimiter else r"[^\W\d][\w$]*"
    names = [word, r"@@?[\w$]+", r"\$\w+"]
    if dialect.dollar_quotes:
        strings.append(r"(?P<tag>\$(?:[^\W\d]\w*)?\$).*?(?P=tag)")
    if dialect.bracket_names:
        quoted.append(r"\[(?:[^\]\n]++|\]\])*+\]")
    if dialect.name == "informix":
        blanks.append(r"\{[^}]*\}")
        strings = [rf"(?!{_OWNER})(?:{'|'.join(strings)})"]
        quoted.append(_OWNER)
        names[1] = r"@(?=\w+:)|@@?[\w$]+"
    ends = re.escape(delimiter)
    if dialect.name == "db2":  # A name may hold a `#`, which at the end of a script's line is a usual terminator.
        ends = r"[@!#](?=[ \t\r]*(?:\n|\Z))" if is_script else "(?!)"
        names[0] = rf"(?:[^\W\d]|#(?=\w))(?:[\w$]|(?!{ends})[#@])*"
    if family == "bigquery":
        quoted.append(r"\[[\w-]+:\w+\.[\w$]+\]|(?i:(?<=from )|(?<=join ))\[[\w.-]+\.\w+\]")  # Tables of legacy SQL
        strings[:0] = [r"[rRbB]{0,2}'''(?:[^\\]|\\.)*?'''", r'[rRbB]{0,2}"""(?:[^\\]|\\.)*?"""']
        strings.append(rf"[rRbB]{{1,2}}(?:{_string_body(chr(39), True)}|{_string_body(chr(34), True)})")
    elif family == "oracle":
        strings.insert(0, r"[nN]?[qQ]'(?:\[.*?\]|\(.*?\)|\{.*?\}|<.*?>|(?P<mark>\S).*?(?P=mark))'")
        names[0] = r"(?:\$\$)?[^\W\d][\w$#]*(?:@[\w$#.]+)?"
        names[1] = rf'(?<!"){names[1]}'  # After a quoted name, it is a link.
        # Every branch of a conditional compilation is read.
        blanks.append(r"(?i:\$(?:(?:els)?if\b.{0,500}?\$then|error\b.{0,500}?\$end|else|end)\b)")
    elif family == "tsql":
        names[:2] = r"(?:[^\W\d]|#)[\w$#@]*", r"@@?[\w$][\w$#]*"
    elif family == "snowflake":
        names[1] = r'@[\w$.~%"]+(?:/[^\s;,()]*)?|\w+://[^\s;]+'
        names.reverse()
    elif family == "mysql":
        blanks.append(r"/\*!\d*|\*/")  # MySQL runs what stands in a versioned comment
    else:
        names.append(r"#+[^\W\d]\w*")
    return re.compile(
        rf"\s*+(?:(?:{'|'.join(blanks)})\s*+)*+(?:"
        + (rf"(?P<delimiter>{ends})|" if ends else "")
        + rf"{_COMMONEST}|(?P<comment>/\*)|(?P<string>{'|'.join(strings)})|(?P<word>{'|'.join(names)})|"
        rf"(?P<quoted>{'|'.join(quoted)})|(?P<number>{_BEFORE_KEYWORD}|\d\w*(?:\.\d\w*)?)|"
        r"(?P<symbol>:=|::|=>|\|\||\.\.|\S))",
        re.DOTALL,
    )


@cache
def _command_patterns(clients: tuple[ScriptClient, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    def any_of(patterns: dict[ScriptClient, str], *others: str) -> re.Pattern[str]:
        chosen = [*(patterns[client] for client in clients if client in patterns), *others]
        return re.compile("|".join(chosen) or "(?!)", re.IGNORECASE | re.MULTILINE)

    return any_of(_ANYWHERE), any_of(_BETWEEN, _CELL_MAGIC)


@cache
def _row_pattern(backslashes: bool) -> re.Pattern[str]:
    """A row of literals and the comma after it. A word is a literal if it is a type or is called."""
    plain = r"[-+\d.,\s]++|::[ \t]*\w+|\b(?:null|true|false|default|date|timestamp|current_\w+)\b|(?<=\d)\w+"
    literal = rf"{plain}|(?:_\w+\s*|[nexb])?{_string_body(chr(39), backslashes)}"
    return re.compile(rf"\s*+\((?:{literal}|\w*+\((?:{literal})*+\))*+\)\s*+,", re.IGNORECASE | re.DOTALL)
