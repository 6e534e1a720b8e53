"""Caps and defaults that come from environment variables."""

import math
import os
import re
from datetime import UTC, datetime
from pathlib import Path

from msgspec import Struct

from lineage_pipeline.core.model.errors import SettingsError

MEGABYTE = 1024**2
GIGABYTE = 1024**3
DATABASE_VARIABLE = "LINEAGE_DATABASE_URL"

_POSTGRES_SCHEME = re.compile(r"postgres(?:ql)?(?:\+\w+)?://")


class Limits(Struct, frozen=True):
    file_bytes: int
    scan_seconds: float
    file_seconds: float
    cache_bytes: int

    @classmethod
    def from_environment(cls) -> "Limits":
        return cls(
            file_bytes=int(amount("LINEAGE_HARD_FILE_LIMIT_MB", 50) * MEGABYTE),
            scan_seconds=amount("LINEAGE_MAX_DURATION_S", 3600),
            file_seconds=amount("LINEAGE_FILE_TIMEOUT_S", 120),
            cache_bytes=int(amount("LINEAGE_CACHE_MAX_GB", 10) * GIGABYTE),
        )


def fixed_event_time() -> datetime | None:
    text = os.environ.get("SOURCE_DATE_EPOCH", "").strip()
    try:
        return datetime.fromtimestamp(int(text), UTC) if text else None
    except (ValueError, OverflowError, OSError):
        raise SettingsError(f"SOURCE_DATE_EPOCH must be whole seconds since 1970, not {text!r}") from None


def database_url() -> str | None:
    """With the driver that Dagster is written for, which is not SQLAlchemy's default."""
    url = os.environ.get(DATABASE_VARIABLE, "").strip()
    if url and not _POSTGRES_SCHEME.match(url):
        raise SettingsError(f"{DATABASE_VARIABLE} must be a URL such as postgresql://user:password@host:5432/database")
    return _POSTGRES_SCHEME.sub("postgresql+psycopg2://", url, count=1) or None


def default_cache_dir() -> Path:
    from platformdirs import user_cache_path  # Workers import this module, and have no use for it.

    return Path(os.environ.get("LINEAGE_CACHE_DIR") or user_cache_path("lineage-pipeline", appauthor=False))


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def amount(variable: str, default: float) -> float:
    text = os.environ.get(variable, "").strip()
    try:
        number = float(text or default)
    except ValueError:
        number = math.nan
    if not 0 <= number < 1e12:
        raise SettingsError(f"{variable} must be a number from 0 up, such as {default:g} or 0.5, not {text!r}")
    return number
