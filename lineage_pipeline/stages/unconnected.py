"""Finds code that seems to run on a database of the workspace, but has no connection that says so."""

from collections import defaultdict
from collections.abc import Iterator

from lineage_pipeline.config.sources import Folder, GitRemote
from lineage_pipeline.config.workspace import Workspace
from lineage_pipeline.model.graph import Graph


def unconnected_notices(workspace: Workspace, graph: Graph) -> Iterator[str]:
    """Its tables are not joined to the database's, so an answer would stop short with no sign of it."""
    code = {name for name, each in workspace.sources.items() if isinstance(each.settings, Folder | GitRemote)}
    loose = {name for name in code if not workspace.sources[name].settings.url_env}
    live = {name for name, each in workspace.sources.items() if name not in code and each.settings.url_env}
    homes: dict[str, set[str]] = defaultdict(set)
    for dataset in graph.datasets if loose else ():
        if dataset.declared_at and dataset.declared_at.source in live:
            parts = dataset.id.name.lower().split(".")
            for start in range(len(parts)):
                homes[".".join(parts[start:])].add(dataset.declared_at.source)
    examples: dict[tuple[str, str], str] = {}
    for edge in graph.edges if homes else ():
        if edge.job.namespace in loose and edge.node.namespace.endswith("://default"):
            for home in homes.get(edge.node.name.lower(), ()):
                examples.setdefault((edge.job.namespace, home), edge.node.name)
    for (source, home), table in sorted(examples.items()):
        yield (
            f"{source} uses {table}, and {home} has a table of that name. If its code runs there, join them with "
            f"`lineage source update {source} --connection {workspace.sources[home].connections[0]}`."
        )
