"""dbt's `graph` variable, for macros that walk a project: its enabled models, seeds and snapshots, and its sources."""

from functools import cached_property
from typing import Any

import msgspec

from lineage_pipeline.formats.dbt.configs import Config
from lineage_pipeline.formats.dbt.declarations import Key, Settings, Task, declare
from lineage_pipeline.formats.dbt.descriptions import config_of
from lineage_pipeline.formats.dbt.documents import named
from lineage_pipeline.formats.dbt.jinja_context import ByName
from lineage_pipeline.formats.dbt.projects import merged
from lineage_pipeline.formats.dbt.relations import Relation
from lineage_pipeline.formats.dbt.session import TaskSession
from lineage_pipeline.sdk.plans import Declaration

_LISTED = ("name", "version", "resource_type", "package_name", "fqn", "unique_id", "path", "original_file_path")


def listing(task: Task, config: Config, relation: Relation) -> Declaration:
    """Nothing of the node's SQL is in it, so an edit there relinks no walker."""
    node = config.node()
    labels = {key: node[key] for key in ("tags", "meta")}
    entry = {key: node[key] for key in _LISTED} | labels
    entry |= {"database": relation.database, "schema": relation.schema, "alias": relation.identifier}
    entry |= {"stem": task.name, "builder": task.builder}
    entry["config"] = labels | {"materialized": config.materialized, "enabled": True}
    return declare(Key.GRAPH, msgspec.to_builtins(entry, enc_hook=str, str_keys=True))


class GraphVariable(ByName):
    """Looks the nodes up only when a template uses them, so that other models do not depend on them all."""

    def __init__(self, session: TaskSession) -> None:
        self._session = session

    def __getitem__(self, name: str) -> object:
        if name == "sources":
            return self._sources
        return self._nodes if name == "nodes" else self._session.context.unknown(f"graph.{name}")

    def get(self, name: str, default: object = None) -> object:
        return self[name]

    @cached_property
    def _nodes(self) -> dict[str, Settings]:
        projects = self._session.projects
        entries = (entry for _, entry in projects.declared(Key.GRAPH, Settings) if projects.builds(entry["builder"]))
        return {entry["unique_id"]: _Node(entry, self._session) for entry in entries}

    @cached_property
    def _sources(self) -> dict[str, Settings]:
        files = self._session.projects.declared(Key.SOURCES, list[tuple[str, str]])
        sources = (_Source(package, *names, self._session) for package, tables in files for names in tables)
        return {source["unique_id"]: source for source in sources}


class _Source(dict[str, Any]):
    """A source's table. Walkers pass most of them by on their names, so the rest is looked up when it is used."""

    def __init__(self, package: str, source_name: str, name: str, session: TaskSession) -> None:
        super().__init__(name=name, source_name=source_name, package_name=package, resource_type="source")
        self.update(unique_id=f"source.{package}.{source_name}.{name}", fqn=[package, source_name, name])
        self._session = session

    def __missing__(self, name: str) -> object:
        if "identifier" not in self:
            self._look_up()
        return self[name] if name in self else self._session.context.unknown(f"{self['name']}.{name}")

    def get(self, name: str, default: Any = None) -> Any:
        return self[name]

    def _look_up(self) -> None:
        declared = self._session.projects.first(Key.source(self["source_name"], self["name"]), Settings) or {}
        source, table = (config_of(declared[level]) for level in ("source", "table"))
        relation, config = self._session.source_relation(declared), merged({"meta": {}, "tags": []}, source, table)
        self.update(database=relation.database, schema=relation.schema, identifier=relation.identifier)
        self.update(relation_name=str(relation), loader=declared["source"].get("loader", ""))
        self.update(tags=config["tags"], meta=config["meta"], source_meta=source.get("meta", {}))
        self["config"] = {"enabled": True} | config


class _Node(dict[str, Any]):
    def __init__(self, entry: Settings, session: TaskSession) -> None:
        super().__init__(entry)
        self._session = session

    def __missing__(self, name: str) -> object:
        if name != "columns":
            return self._session.context.unknown(f"{self['name']}.{name}")
        found = self._session.projects.declared(Key.properties(self["stem"]), Settings)
        properties = next((settings for package, settings in found if package == self["package_name"]), {})
        return {column["name"]: _column(column) for column in named(properties.get("columns"))}


def _column(written: Settings) -> Settings:
    config: Settings = {"meta": {}, "tags": []} | config_of(written)
    return {"description": "", "data_type": None} | written | config | {"config": config}
