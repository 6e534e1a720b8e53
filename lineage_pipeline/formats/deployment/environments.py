"""Tells production from the other environments to which the same code is deployed."""

import re

_PRODUCTION = re.compile(r"(?<![a-z])(?<!non[-_])(?<!pre[-_])(?:prod|production|prd|live)(?![a-z])", re.IGNORECASE)


def is_production(name: str) -> bool:
    """True of `prod` and `envs/eu-production.tfvars`, but not of `pre-prod` or `products`."""
    return _PRODUCTION.search(name) is not None
