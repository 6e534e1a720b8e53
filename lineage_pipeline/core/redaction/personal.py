"""Recognises column names and values that look like personal data or secrets."""

import re
from collections.abc import Mapping
from functools import lru_cache

from lineage_pipeline.core.redaction.names import Naming, classify, is_mixed

# Each must match the end of a column's name, written in snake case, from the start of a word.
PERSONAL_NAMES = {
    "email": r"e_?mail(_?addr(ess)?)?",
    "phone": r"(tele|cell_?|mobile_?)?phone(_?(number|num|no))?|mobile_(number|num|no)|fax(_number)?",
    "name": r"(first|last|middle|given|family|full|maiden|sur|fore|customer|patient|employee|contact|person)_?name",
    "address": r"(home|street|billing|shipping|mailing|postal)_?addr(ess)?|^address(_?line)?|(zip|post(al)?)_?code",
    "birth_date": r"birth_?(date|day)|date_of_birth|dob",
    "national_id": r"ssn|social_security(_number)?|passport(_?(number|no))?|(national|tax)_id|drivers?_licen[cs]e",
    "payment": r"iban|(credit_?)?card_?(number|num|no)|bank_account(_number)?",
    "ip_address": r"ip_?addr(ess)?|(client|remote|user)_ip",
}
# Too loose a sign to suggest that a column is personal, but enough to withhold what it is compared with.
_ALSO_SENSITIVE = {
    "secret": r"(pass(word|wd|wort)?|pwd?|secret|token|pin)_?(hash|digest|enc(rypted)?)",
    "key": r"passwort|salt|pepper|pin(_?code)?",
    "personal": r"cv[vc]|salary|mail|mobile|street|user_?name|login|account_(number|num|no)|credit_?card|mrn",
}
_SENSITIVE_NAMES = {"any": "|".join((PERSONAL_NAMES | _ALSO_SENSITIVE).values())}
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")
_NO_VALUE_OF_ITS_OWN = re.compile(r"^(is|has|num|n|count)_")
_PERSONAL_VALUE = re.compile(
    r"""
      [\w.+-]@[\w-]+\.[A-Za-z]{2}                          # an e-mail address
    | (?<![\w-]) \d{3}-\d\d-\d{4} (?![\w-])                # a social security number
    | (?<![\w.]) [3-6]\d{3}(?:[ -]?\d{4}){2}[ -]?\d{3,4} (?![\w.])  # a payment card
    | \b[A-Z]{2}\d\d(?:[ ]?[A-Z\d]{4}){3,7}[ ]?\d{0,3}\b   # an IBAN
    | (?<![\w)]) \+\d[\d ()-]{8,16}\d                      # a phone number
    """,
    re.VERBOSE,
)
_ONE_WORD = re.compile(r"[^\s/\\:%{}\[\]()|,]{8,200}")
_UNLIKE_A_NAME = re.compile(r"[^\w.]|\A[^_]*\d[A-Za-z][^_]*\Z")


def snake_case(column: str) -> str:
    return _WORD_BREAK.sub("_", column).lower().strip("_")


def category_of(column: str, names: Mapping[str, str] = PERSONAL_NAMES) -> str | None:
    """The kind of personal data that a column's name suggests: `email` for `BillingEmail`, none for `has_email`."""
    name = snake_case(column)
    categories = (category for category, pattern in names.items() if _ending(pattern).search(name))
    return None if _NO_VALUE_OF_ITS_OWN.match(name) else next(categories, None)


@lru_cache(maxsize=16_384)
def is_sensitive(name: str) -> bool:
    """Whether a column or a variable of this name may hold personal data or a secret."""
    if len(name) > 128:
        return False
    return classify(name.strip('@$:"`[]')) is Naming.SECRET or bool(category_of(name, _SENSITIVE_NAMES))


def is_personal_value(text: str) -> bool:
    """Whether the text holds an e-mail address, or a card, bank, phone or social security number."""
    return len(text) > 6 and _PERSONAL_VALUE.search(text) is not None


def is_like_a_password(text: str) -> bool:
    """`Harbour-91` and `x7Kq2mPz` are, while `DimCustomer2`, `B2B_Sales` and `data/Q1.csv` are not."""
    return bool(_ONE_WORD.fullmatch(text) and is_mixed(text) and _UNLIKE_A_NAME.search(text))


def looks_like_data(text: str) -> bool:
    return is_personal_value(text) or is_like_a_password(text)


@lru_cache(maxsize=256)
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:^|_)(?:{pattern})(?:_?\d)?$", re.IGNORECASE)
