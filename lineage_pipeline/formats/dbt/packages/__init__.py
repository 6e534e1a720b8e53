"""Stand-ins for the macros of common dbt packages. Each gives SQL with the same lineage as the real macro."""

from collections.abc import Callable
from typing import Any

from lineage_pipeline.formats.dbt.packages import core, dates, fivetran, snowplow, utils, vault

BUILT_IN: dict[str, dict[str, Callable[..., Any]]] = {
    "dbt": core.MACROS,
    # Its early releases had the cross-database macros too.
    "dbt_utils": core.MACROS | utils.MACROS,
    "dbt_date": dates.MACROS,
    "fivetran_utils": fivetran.MACROS,
    "snowplow_utils": snowplow.MACROS,
    "automate_dv": vault.MACROS,
    "dbtvault": vault.MACROS,
}
