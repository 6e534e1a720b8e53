"""What a caller gives to the script that it runs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from lineage_pipeline.sdk.text import Text


class Parameters(NamedTuple):
    """`DAY=1 python load.py --table orders` has the `arguments` `--table` and `orders`, and DAY as `environment`.

    `named` are a notebook's widgets or parameters, Spark's settings, or the variables of a SQL file.
    Every value is a `Text`, so a name that is made from it has a reference where the caller spells it.
    A value that is only known at run time is a hole, from `recorder.hole`.
    """

    arguments: Sequence[Text] = ()
    environment: Mapping[str, Text] = {}
    named: Mapping[str, Text] = {}


NO_PARAMETERS = Parameters()
