"""Decides whether a column is declared or likely to hold personal data, and whether an expression masks it."""

import re
from collections.abc import Mapping

from msgspec import Struct, field

from lineage_pipeline.core.model.nodes import Column
from lineage_pipeline.core.redaction.personal import PERSONAL_NAMES, category_of, snake_case

MASKING = frozenset({
    "md5", "md5_hex", "md5_digest", "sha", "sha1", "sha2", "sha224", "sha256", "sha384", "sha512",
    "sha1_digest", "sha2_digest", "hash", "hashbytes", "digest", "hmac",
    "crypt", "standard_hash", "farm_fingerprint", "xxhash64", "mask", "encrypt", "aes_encrypt", "pgp_sym_encrypt",
    "count", "count_if", "countif", "approx_distinct", "approx_count_distinct", "length", "len",
})  # fmt: skip

_IN_DESCRIPTION = re.compile(r"(?:[@#\[]|^(?=pii:))pii\b(?:\s*[:=]\s*(\w+))?", re.IGNORECASE)
_IN_TAG = re.compile(r"(?:contains_)?pii(?:[:=._-](.+))?", re.IGNORECASE)
_TOKEN = re.compile(r"""'(?:[^']|'')*'|\bAS\s+\w+|(?P<call>\w+)\s*\(|[()]|(?P<name>[^\W\d][\w.]*|"[^"]*"|`[^`]*`|…)""")
_FLAG = re.compile(
    r"(?:^|_)(?:is|has|was|can|should|shows?|hides?|allows?|enable|disable|wants?|needs?|requires?|accepts?|receives?"
    r"|includes?|uses|send|opt(?:ed)?_?(?:in|out)|do_not|dont|missing)_(?!(?:to|from)_)"
)
# The category of a column that is declared personal, and no more than that.
UNSPECIFIED = "pii"
_NO = ("false", "no", "0", "none")


class Rules(Struct, frozen=True):
    """The user's rules for personal data. `declared` and `masked` name columns in the same way as a query does."""

    names: Mapping[str, str] = field(default_factory=PERSONAL_NAMES.copy)
    masking: frozenset[str] = MASKING
    declared: Mapping[str, str] = {}
    masked: tuple[str, ...] = ()

    def suggestion(self, column: str) -> str | None:
        """None for a flag about such data, as `show_email_address` is."""
        return None if _FLAG.search(snake_case(column)) else category_of(column, self.names)

    def masks(self, expression: str) -> bool:
        """Some step hides all its inputs, and no later one brings in a second value, which might be the plain one."""
        for step in reversed(expression.split(" → ")):
            plain, hides = self._plain_names(step)
            if hides and not plain:
                return True
            if len(plain) > 1:
                return False
        return False

    def _plain_names(self, step: str) -> tuple[set[str], bool]:
        inside, plain, hides = list[bool](), set[str](), False
        for token in _TOKEN.finditer(step):
            if token[0].endswith("("):
                inside.append((token["call"] or "").lower() in self.masking)
                hides |= inside[-1]
            elif token[0] == ")":
                del inside[-1:]
            elif token["name"] == "…" or (token["name"] and not any(inside)):
                plain.add(token["name"])
        return plain, hides


def declared_category(column: Column) -> str | None:
    meta = {key.lower(): value for key, value in column.annotations.meta}
    if (value := meta.get("pii", meta.get("contains_pii"))) is not None:
        if value.lower() in ("true", "yes", "1"):
            return meta.get("pii_type") or meta.get("pii_category") or UNSPECIFIED
        return None if value.lower() in _NO else value
    signs = (*map(_IN_TAG.fullmatch, column.annotations.tags), _IN_DESCRIPTION.search(column.description or ""))
    return next((sign[1] or UNSPECIFIED for sign in signs if sign and (sign[1] or "").lower() not in _NO), None)


def is_declared_safe(column: Column) -> bool:
    meta = {key.lower(): value.lower() for key, value in column.annotations.meta}
    is_masked = meta.get("masked", "no") not in _NO or "masked" in map(str.lower, column.annotations.tags)
    return (
        is_masked or meta.get("pii", meta.get("contains_pii")) in _NO or "@masked" in (column.description or "").lower()
    )
