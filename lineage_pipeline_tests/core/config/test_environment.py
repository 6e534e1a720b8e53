from datetime import UTC, datetime

import pytest

from lineage_pipeline.core.config.environment import Limits, fixed_event_time
from lineage_pipeline.core.model.errors import SettingsError


def test_defaults():
    assert Limits.from_environment() == Limits(50 * 2**20, 3600, 120, 10 * 2**30)


def test_caps_take_fractions(monkeypatch):
    for name in "HARD_FILE_LIMIT_MB", "MAX_DURATION_S", "FILE_TIMEOUT_S", "CACHE_MAX_GB":
        monkeypatch.setenv(f"LINEAGE_{name}", " 0.5 ")
    assert Limits.from_environment() == Limits(2**19, 0.5, 0.5, 2**29)


@pytest.mark.parametrize("value", ["50MB", "-1", "nan", "inf", "1,5"])
def test_a_bad_cap_is_named(monkeypatch, value):
    monkeypatch.setenv("LINEAGE_CACHE_MAX_GB", value)
    with pytest.raises(SettingsError, match=f"LINEAGE_CACHE_MAX_GB must be a number .* not '{value}'"):
        Limits.from_environment()


def test_event_time(monkeypatch):
    assert fixed_event_time() is None
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "0")
    assert fixed_event_time() == datetime(1970, 1, 1, tzinfo=UTC)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "yesterday")
    with pytest.raises(SettingsError, match="SOURCE_DATE_EPOCH must be whole seconds"):
        fixed_event_time()
