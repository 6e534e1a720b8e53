"""Makes a database driver's error safe to show."""

from lineage_pipeline.core.redaction import MASK, mask


def masked_message(error: BaseException | None, password: str | None) -> str:
    """On one line. The password is masked by value, since it may stand in a form that no pattern knows."""
    message = str(error).replace(password, MASK) if password else str(error)
    return mask(" ".join(message.split()))
