"""Masks and shortens expressions and gap reasons before they are stored."""

from collections.abc import Iterable
from functools import lru_cache

from lineage_pipeline.core.redaction.scan import mask
from lineage_pipeline.core.redaction.secret import MASK

_LONGEST = 400


def masked_line(text: str, secrets: Iterable[str]) -> str:
    """Cut out of its statement, a literal loses what marked it, so the file's `secrets` are looked for by value."""
    for secret in secrets if "'" in text or '"' in text else ():
        text = text.replace(f"'{secret}'", f"'{MASK}'").replace(f'"{secret}"', f'"{MASK}"')
    return _on_one_line(text)


@lru_cache(maxsize=1024)  # A loop, a helper or a macro gives the same expression many times.
def _on_one_line(text: str) -> str:
    return " ".join(mask(text).split())


def shortened(text: str) -> str:
    """A cut can leave a literal open, which may then read as a secret."""
    return text if len(text) <= _LONGEST else mask(text[: _LONGEST - 1] + "…")
