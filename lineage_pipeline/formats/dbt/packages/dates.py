"""The macros of dbt_date that compute one value."""

from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.dbt.packages.core import function

_OF_A_DATE = (
    "day_name day_of_month day_of_week day_of_year month_name week_start week_end week_of_year iso_week_start "
    "iso_week_end iso_week_of_year tomorrow yesterday"
)
# Each with its parameters, and the one that is a value.
_SIGNATURES = {
    **dict.fromkeys(_OF_A_DATE.split(), ("date", "date")),
    **dict.fromkeys(("n_days_ago", "n_days_away"), ("n date", "date")),
    **dict.fromkeys(("now", "today"), ("tz", "date")),
    **dict.fromkeys(("to_unixtimestamp", "round_timestamp"), ("timestamp", "timestamp")),
    "date_part": ("datepart date", "date"),
    "convert_timezone": ("column", "column"),
    "from_unixtimestamp": ("epochs", "epochs"),
}

MACROS: dict[str, Callable[..., Any]] = {
    name: function(f"dbt_date_{name}", *signature) for name, signature in _SIGNATURES.items()
}
