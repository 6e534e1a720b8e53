"""Works out the adapter of a project that has no profile, from what its other files say."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from lineage_pipeline.formats.dbt.relations import dialect_of_adapter
from lineage_pipeline.sdk.tree import Tree

_ADAPTER = (
    "snowflake|bigquery|redshift|postgres|databricks|spark|trino|athena|duckdb|clickhouse|sqlserver|synapse|fabric|tsql|"
    "oracle|mysql|teradata|hive"
)
# What a file says outright counts for more than a name or a config, which may outlive a move to another warehouse.
_STATED = 3
_INSTALLED_OR_LINTED = re.compile(rf"(?:\bdbt[-_]|^dialect\s*=\s*\"?)({_ADAPTER})(?![a-z_])", re.MULTILINE)
_TOOL_FILES = ("requirements.txt", "pyproject.toml", "Pipfile", ".sqlfluff")
_IN_A_NAME = re.compile(rf"(?<![a-z])({_ADAPTER})(?![a-z])")
_PACKAGE = re.compile(r"^[\s-]*(?:package|git):.*/(.*)", re.MULTILINE)
_KEY = re.compile(r"^\s*\+?(\w+):[ \t]*[^\s#]", re.MULTILINE)
_COMMENT = re.compile(r"#.*")
_CONFIGS = {
    "snowflake": {"transient", "snowflake_warehouse", "copy_grants", "query_tag", "secure", "automatic_clustering"},
    "bigquery": {"require_partition_filter", "partition_expiration_days", "hours_to_expiration", "kms_key_name"},
    "redshift": {"bind", "dist", "sort_type"},
    "databricks": {"databricks_compute", "databricks_tags", "liquid_clustered_by"},
    "athena": {"s3_data_dir", "s3_data_naming", "lf_tags_config"},
    "tsql": {"as_columnstore"},
}
# The first is installed with the second, or stands in for it on a developer's machine.
_COMES_WITH = {"postgres": {"redshift"}, "spark": {"databricks"}, "duckdb": set(_ADAPTER.split("|")) - {"duckdb"}}


def implied_dialect(tree: Tree, folder: str, settings: str, profile: str) -> str | None:
    """`settings` is the text of the project file. None where nothing points to an adapter, or as much to another."""
    packages = tree.text(posixpath.join(folder, "packages.yml")) or ""
    votes = Counter(_suggested(settings, profile, packages))
    for text in _tool_files(tree, folder):
        votes.update(dict.fromkeys(_stated(text), _STATED))
    leaders = [dialect for dialect, count in votes.items() if count == max(votes.values())]
    return leaders[0] if len(leaders) == 1 else None


def _tool_files(tree: Tree, folder: str) -> Iterator[str]:
    """Of each kind, the nearest in the project's folder or above it."""
    for name in _TOOL_FILES:
        above = [path for path in tree.find(name) if f"{folder}/".startswith(path.removesuffix(name))]
        if above:
            yield tree.text(max(above, key=len)) or ""


@lru_cache(maxsize=16)
def _stated(text: str) -> list[str]:
    return _only_one(set(_INSTALLED_OR_LINTED.findall(_COMMENT.sub("", text.lower()))))


@lru_cache(maxsize=16)
def _suggested(settings: str, profile: str, packages: str) -> dict[str, int]:
    keys = set(_KEY.findall(settings))
    signs = (
        set(_IN_A_NAME.findall(profile.lower())),
        # Fivetran's packages bring spark_utils to every warehouse.
        set(_IN_A_NAME.findall(" ".join(_PACKAGE.findall(packages.lower())))) - {"spark", "oracle"},
        {adapter for adapter, configs in _CONFIGS.items() if configs & keys},
    )
    return Counter(dialect for adapters in signs for dialect in _only_one(adapters))


def _only_one(adapters: set[str]) -> list[str]:
    """A file that names several adapters says nothing."""
    own = (adapter for adapter in adapters if adapters.isdisjoint(_COMES_WITH.get(adapter, ())))
    dialects = {dialect for adapter in own if (dialect := dialect_of_adapter(adapter))}
    return list(dialects) if len(dialects) == 1 else []
