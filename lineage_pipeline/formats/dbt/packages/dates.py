"""Stand-ins for the macros of dbt_date that compute one value."""

from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.dbt.packages.core import function

_OF_A_DATE = (
    "day_name day_of_month day_of_week day_of_year month_name week_start week_end week_of_year iso_week_start "
    "iso_week_end iso_week_of_year tomorrow yesterday"
)
_OF_THE_CLOCK = (
    "now today last_week next_week last_month next_month last_month_name next_month_name last_month_number "
    "next_month_number"
)
# Each with its parameters, and the one that is a value.
_SIGNATURES = {
    **dict.fromkeys(_OF_A_DATE.split(), ("date", "date")),
    **dict.fromkeys(("n_days_ago", "n_days_away"), ("n date", "date")),
    **dict.fromkeys(_OF_THE_CLOCK.split(), ("tz", "date")),
    **dict.fromkeys(("n_weeks_ago", "n_weeks_away", "n_months_ago", "n_months_away"), ("n", "n")),
    "periods_since": ("date_col", "date_col"),
    **dict.fromkeys(("to_unixtimestamp", "round_timestamp"), ("timestamp", "timestamp")),
    "date_part": ("datepart date", "date"),
    "convert_timezone": ("column", "column"),
    "from_unixtimestamp": ("epochs", "epochs"),
}

MACROS: dict[str, Callable[..., Any]] = {
    name: function(f"dbt_date_{name}", *signature) for name, signature in _SIGNATURES.items()
}
