"""Finds code that seems to run on a database of the workspace, but has no connection that says so."""

from collections import defaultdict
from collections.abc import Iterator

from lineage_pipeline.core.config.sources import Folder, GitRemote
from lineage_pipeline.core.config.workspace import Registered, Workspace
from lineage_pipeline.core.model.graph import Graph

# These are reached without a database's URL. The names of the first two hold no server, so a dialect is all they need.
_JOINED_BY_DIALECT = ("sqlite", "bigquery")
_WITHOUT_URL = (*_JOINED_BY_DIALECT, "snowflake", "databricks")


def unconnected_notices(workspace: Workspace, graph: Graph) -> Iterator[str]:
    """Its tables are not joined to the database's, so an answer would stop short with no sign of it."""
    code = {name for name, source in workspace.sources.items() if isinstance(source.settings, Folder | GitRemote)}
    loose = {name for name in code if not workspace.sources[name].settings.url_env}
    live = {
        name for name, source in workspace.sources.items() if source.settings.url_env or source.type in _WITHOUT_URL
    }
    live -= code
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for dataset in graph.datasets if loose else ():
        if dataset.declared_at and dataset.declared_at.source in live:
            parts = dataset.id.name.lower().split(".")
            for start in range(len(parts)):
                homes[".".join(parts[start:])][dataset.declared_at.source] = dataset.id.namespace
    examples: dict[tuple[str, str], tuple[str, str]] = {}
    for edge in graph.edges if homes else ():
        if edge.job.namespace in loose and edge.node.namespace.endswith("://default"):
            for home, namespace in homes.get(edge.node.name.lower(), {}).items():
                if namespace != edge.node.namespace:
                    examples.setdefault((edge.job.namespace, home), (edge.node.name, namespace))
    for (source, home), (table, namespace) in sorted(examples.items()):
        yield (
            f"{source} uses {table}, and {home} has a table of that name. If its code runs there, join them with "
            f"{_remedy(source, workspace.sources[home], namespace)}."
        )


def _remedy(source: str, home: Registered, namespace: str) -> str:
    if home.type in _JOINED_BY_DIALECT:
        return f"`lineage source update {source} --dialect {home.type}`"
    if home.settings.url_env:
        return f"`lineage source update {source} --connection {home.connections[0]}`"
    return f"a connection for {source} whose `url_env` holds {home.type}://{namespace.partition('://')[2]}"
