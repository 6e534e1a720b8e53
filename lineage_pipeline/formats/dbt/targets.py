"""Picks the targets that a project is read for: those that production would use."""

import re

from lineage_pipeline.formats.dbt.declarations import Settings
from lineage_pipeline.formats.dbt.documents import mapping
from lineage_pipeline.formats.dbt.jinja_context import JinjaContext

_PRODUCTION = ("prod", "production", "prd", "live")
_NOT_PRODUCTION = frozenset({"pre", "non", "not", "dev", "test", "ci", "qa", "uat", "staging", "local", "clone"})


class _Production(str):
    """The target's name where no profile is among the files. Code may compare it with any name for production."""

    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and other.lower() in _PRODUCTION

    def __ne__(self, other: object) -> bool:
        return not self == other


def chosen_targets(context: JinjaContext) -> list[tuple[str, Settings]]:
    """Their names and their outputs, which are not rendered yet.

    The first is the one that our settings name, else the one that is named for production, else the profile's default.
    Any others are named for production too, and count for the nodes that the first one disables.
    """
    profiles = context.projects.profiles()
    outputs = {name: output for profile in profiles[::-1] for name, output in mapping(profile.get("outputs")).items()}
    written = str(profiles[0].get("target")) if profiles else ""
    default = str(context.value(written) or "")
    is_configured = any(re.search(rf"['\"]{re.escape(name)}['\"]", written) for name in context.projects.root.variables)
    name = context.projects.configured("DBT_TARGET") or (default if is_configured else _production(outputs, default))
    if not name:
        name = next(iter(outputs)) if len(outputs) == 1 and default not in outputs else default
    is_open = not (is_configured or context.projects.configured("DBT_TARGET"))
    others = [other for other in outputs if is_open and other != name and _is_production(other)]
    return [(chosen or _Production(_PRODUCTION[0]), mapping(outputs.get(chosen))) for chosen in (name, *others)]


def development_databases(context: JinjaContext) -> list[str]:
    """Those of the profile's targets whose names say that they are not production's, as `ANALYTICS_DEV` does."""
    outputs = (output for profile in context.projects.profiles() for output in mapping(profile.get("outputs")).values())
    databases = (str(mapping(output).get("database", "")) for output in outputs)
    return [name for name in databases if not _NOT_PRODUCTION.isdisjoint(re.split(r"[\W_]+", name.lower()))]


def _production(outputs: Settings, default: str) -> str | None:
    """`prod` before `prod_eu`, and never `pre_prod`. Of several alike, the default or else the first."""
    plain = [name for name in outputs if name.lower() in _PRODUCTION]
    fitting = plain or [name for name in outputs if _is_production(name)]
    return default if default in fitting else next(iter(fitting), None)


def _is_production(name: str) -> bool:
    words = re.split(r"[\W_]+", name.lower())
    return any(word in _PRODUCTION for word in words) and _NOT_PRODUCTION.isdisjoint(words)
