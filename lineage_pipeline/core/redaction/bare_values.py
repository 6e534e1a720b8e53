"""Finds unquoted secrets: `password=x` is one in a connection string, but a column comparison after WHERE."""

import re

from lineage_pipeline.core.redaction.literals import end_of, is_placeholder, line_before, read_literal, text_before
from lineage_pipeline.core.redaction.names import Naming, classify
from lineage_pipeline.core.redaction.secret import Secret, SecretKind

_CONNECTION_KEY = r"""
    \b (?: host(?:addr|name)? | server | port | dbname | database(?:name)? | user(?:name|[ ]?id)? | uid | dsn | driver
         | provider | data[ ]source | initial[ ]catalog | sslmode | account(?:name)? | endpoint\w{0,20} | encrypt
         | \w{0,20}key_?(?:id|name) | trusted_connection | connect_timeout ) [ ]?=
"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_AFTER_SEMICOLON_PAIR = re.compile(rf"{_CONNECTION_KEY} [^'\"\n]* ;[ ]? (?:\w+[ ])? \Z | ['\"}}]; \Z", _FLAGS)
_BEFORE_SEMICOLON_PAIR = re.compile(rf"[^;'\"\n]{{0,200}}+ ;[ ]? {_CONNECTION_KEY}", _FLAGS)
_AFTER_SPACED_PAIR = re.compile(rf"{_CONNECTION_KEY} [ ]? [^\s,;]++ (?: \s+ \w+=[^\s,;]++ )*+ \s+ \Z", _FLAGS)
_BEFORE_SPACED_PAIR = re.compile(rf"[^\s,]{{1,200}}+ [ ]+ {_CONNECTION_KEY}", _FLAGS)

_BRACED = re.compile(r"\{(?:[^}\r\n]|\}\}){1,500}+\}")
_UP_TO_SEMICOLON = re.compile(r"(?:[^;'\"\r\n]++|''(?=\w)|\"(?=\w))++")
_UP_TO_AMPERSAND = re.compile(r"[^\s&'\"<>]+")
_WORD = re.compile(r"(?:[^\s'\"`\\]++|\\.?)++")
_SQL_WORD = re.compile(r"[^\s'\",;()]+")
_TEMPLATE = re.compile(r"\{\{|\{%|\$[{(]|\$[A-Za-z_]+\b|%\(|![A-Za-z]+\s|[|>][-+]?\s")

_SHELL = re.compile(r"(?:\b(?:export|env|ENV|ARG|readonly|local)\s+|\s-[ev]\s*|(?<![\w-])--?)\Z")
_CLIENT_VARIABLE = re.compile(r"PGPASSWORD|MYSQL_PWD|SQLCMDPASSWORD|SNOWSQL_PWD|AWS_\w+|(?:spark|fs|hive)\..+")
_ACCOUNT_STATEMENT = re.compile(r"\b(?:create|alter|modify|replace)\s+(?:user|login|role)\b[^;]*\Z", re.I)
_SQL_GOES_ON = re.compile(
    r"(?:\b(?:set|and|or|not|on|where|when|then|else|select|if|having|while|case|by)|[,(.@:])\s*[\"\[`]?\Z", re.I
)
_COMMENT = re.compile(r"--|/\*|//|#|^\s*\*")
_LINE_END = re.compile(r"[ \t]*(?:[\r\n#]|\*/|\Z)")
_CODE = re.compile(r"[A-Za-z_][\w.]*[(\[].*|[A-Za-z_]\w*(?:\.[A-Za-z_]\w*)+[,;)]*|[@:(\[{]\S*|\w+[,;]")
_MEMBER_OR_CALL = re.compile(r"[A-Za-z_]{1,100}(?:\.[A-Za-z_]|[(\[])")
_NEXT_NAME = re.compile(r"[A-Za-z_]+=")
_TYPE_HINT = re.compile(r"[A-Za-z]+\[[A-Za-z]")
_NOT_A_VALUE = re.compile(
    r"(?:null|none|nil|true|false|yes|no|on|off|default|str|string|text|int|integer|bool|boolean|varchar|bytes"
    r"|(?-i:SecretStr|SecretBytes|Token|Credentials|Any|write)|required|optional|case|~|-+|\d)[,;.]?",
    re.I,
)
_HAS_DIGIT_OR_SYMBOL = re.compile(r"[\d!@#$%^&]")


def read_bare_value(text: str, name_start: int, name: str, link: re.Match[str]) -> Secret | None:
    """The secret after `name=` or `name:`, if what surrounds it shows that it is not code."""
    at = link.end()
    if "\n" in link[0] or "\r" in link[0] or _TEMPLATE.match(text, at):
        return None
    if link["operator"] == ":":
        secret = _after_colon(text, name_start, link)
    else:
        secret = _in_connection_string(text, name_start, link) or _in_script(text, name_start, name, link)
    if secret is None:
        return None
    value = text[secret.start : secret.end]
    if _NEXT_NAME.fullmatch(value) and classify(value[:-1]) is Naming.SECRET and read_literal(text, secret.end):
        return None  # Masking this name would hide that a secret follows it.
    is_braced = secret.kind is SecretKind.CONNECTION_STRING and value.startswith("{")
    return None if _NOT_A_VALUE.fullmatch(value) or (is_placeholder(value) and not is_braced) else secret


def _in_connection_string(text: str, name_start: int, link: re.Match[str]) -> Secret | None:
    at, before = link.end(), text_before(text, name_start)
    if link[0] == "=" and before.endswith(("?", "&", "&amp;")):
        return Secret(at, end_of(_UP_TO_AMPERSAND, text, at), SecretKind.URL_PARAMETER)
    if link[0] != "=" and _MEMBER_OR_CALL.match(text, at):
        return None
    if _BEFORE_SEMICOLON_PAIR.match(text, at):
        value = _UP_TO_SEMICOLON
    elif _BEFORE_SPACED_PAIR.match(text, at) or (before[-1:].isspace() and _AFTER_SPACED_PAIR.search(before)):
        value = _WORD
    elif (before.endswith(("'", '"')) and link[0][0] in "= ") or _AFTER_SEMICOLON_PAIR.search(before):
        value = _UP_TO_SEMICOLON
    elif _BRACED.match(text, at) or (link[0] == "=" and before.endswith(";")):
        value = _SQL_WORD
    else:
        return None
    end = end_of(_BRACED if _BRACED.match(text, at) else value, text, at)
    return Secret(at, end, SecretKind.CONNECTION_STRING)


def _in_script(text: str, name_start: int, name: str, link: re.Match[str]) -> Secret | None:
    at, before, line = link.end(), text_before(text, name_start), line_before(text, name_start)
    if name.lower() == "password" and _ACCOUNT_STATEMENT.search(before):
        return Secret(at, end_of(_SQL_WORD, text, at), SecretKind.SQL_CREDENTIAL)
    if name.startswith(("self.", "this.")):
        return None
    if link[0] == "=" and (_SHELL.search(line) or _CLIENT_VARIABLE.fullmatch(name)):
        return _word_at(text, at)
    in_comment = _COMMENT.search(line) is not None
    if _SQL_GOES_ON.search(line.rstrip(", :") if in_comment else before):
        return None
    secret = _word_at(text, at)
    value = text[at : secret.end]
    if _CODE.fullmatch(value) and not (in_comment and _HAS_DIGIT_OR_SYMBOL.search(value) and "." not in value):
        return None
    if in_comment or link[0] == "=" or (not line and _HAS_DIGIT_OR_SYMBOL.search(value)):
        # Alone, `password=other` may be a comparison cut out of a query.
        is_fragment = not before and secret.end == len(text) and name.islower() and value.replace("_", "").isalpha()
        return None if is_fragment and "_" in value else secret
    return None


def _after_colon(text: str, name_start: int, link: re.Match[str]) -> Secret | None:
    """`password: hunter2`, but neither `token: the user's session` nor the path `token:claims`."""
    at, line = link.end(), line_before(text, name_start)
    if not link[0][-1].isspace() and not _COMMENT.search(line):
        return None
    secret = _word_at(text, at)
    value = text[at : secret.end]
    if value.startswith(("(", "[", "{", "&", "*")) or "://" in value or _TYPE_HINT.match(value):
        return None
    is_whole_entry = _LINE_END.match(text, secret.end) and (not line.strip(" \t-") or _COMMENT.search(line))
    if is_whole_entry or (len(value) >= 6 and _HAS_DIGIT_OR_SYMBOL.search(value) and "(" not in value):
        return secret
    return None


def _word_at(text: str, at: int) -> Secret:
    return Secret(at, end_of(_WORD, text, at), SecretKind.ASSIGNMENT)
