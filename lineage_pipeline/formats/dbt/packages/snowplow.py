"""Stand-ins for the macros of snowplow_utils that compute one value."""

from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.dbt.packages.core import constant, function


def _by_adapter(context: Any, **values: object) -> object:
    return values.get(f"{context.adapter}_val")


MACROS: dict[str, Callable[..., Any]] = {
    "type_max_string": constant("varchar"),
    "current_timestamp_in_utc": constant("current_timestamp"),
    "is_run_with_new_events": constant("true"),
    **dict.fromkeys(("set_query_tag", "print_run_limits", "log_message"), constant("")),
    "get_value_by_target_type": _by_adapter,
    "to_unixtstamp": function("dbt_unix_time", "tstamp"),
    "timestamp_add": function("dbt_dateadd", "datepart interval tstamp", "interval tstamp"),
    "timestamp_diff": function("dbt_datediff", "first_tstamp second_tstamp datepart", "first_tstamp second_tstamp"),
}
