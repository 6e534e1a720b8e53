"""OpenMetadata on PostgreSQL: `OpenLineageResource`, its mapper and its resolver, and `LineageRepository`.

The routes that search, read and delete are those that its own Python client calls.
"""

import re
from fnmatch import fnmatchcase
from itertools import product

from lineage_pipeline_tests.mock_server import Reply


class OpenMetadata:
    """`tables` gives each fully qualified name its columns. Here that name is also the table's id."""

    def __init__(self, tables, containers=(), *, has_search=True):
        self.tables = tables
        self.containers = containers
        self.edges = {}
        self._has_search = has_search

    def __call__(self, request):
        route = f"{request.method} {request.path.removeprefix('/api/v1/')}"
        if route == "POST openlineage/lineage":
            created = self._take(request.body)
            message = f"Created {created} lineage edge(s)" if created else "Event processed, no lineage edges created"
            return {"status": "success", "message": message, "lineageEdgesCreated": created}
        if route == "GET search/fieldQuery" and self._has_search:
            return {"hits": {"hits": [{"_source": entity} for entity in self._search(request.query)]}}
        if found := re.fullmatch("GET lineage/(?:table|container)/(.+)", route):
            into = [
                {"fromEntity": source, "toEntity": target, "lineageDetails": details | {"columnsLineage": []}}
                for (source, target), details in self.edges.items()
                if target == found[1]
            ]
            return {"upstreamEdges": into}
        found = re.fullmatch("DELETE lineage/(?:table|container)/(.+)/(?:table|container)/(.+)", route)
        if found and self.edges.pop(found.groups(), None):
            return Reply("")
        return Reply({"code": 404, "message": "HTTP 404 Not Found"}, 404)

    @property
    def lineage(self):
        return {pair: details["columnsLineage"] for pair, details in self.edges.items()}

    def _search(self, query):
        if query["index"] == "container_search_index":
            return [{"id": path, "fullPath": path} for path in self.containers if path == query["fieldValue"]]
        return [
            {"id": name, "fullyQualifiedName": name, "columns": [{"name": column} for column in columns]}
            for name, columns in self.tables.items()
            if fnmatchcase(name.lower(), query["fieldValue"].lower())
        ]

    def _take(self, event):
        """Every input is linked to every output. An edge replaces the one before, whoever made that."""
        created, job = 0, event["job"]
        for input_, output in product(event["inputs"], event["outputs"]):
            source, target = self._resolve(input_), self._resolve(output)
            fields = output.get("outputFacets", {}).get("columnLineage", {}).get("fields", {})
            columns = {
                (field["field"], column)
                for column, sources in fields.items()
                for field in sources["inputFields"]
                if (field["namespace"], field["name"]) == (input_["namespace"], input_["name"])
            }
            has_columns = all(
                read in self.tables.get(source, ()) and written in self.tables.get(target, ())
                for read, written in columns
            )
            if source and target and has_columns:
                origin = f"job: {job['namespace']}/{job['name']} (run: {event['run']['runId']})"
                self.edges[source, target] = {
                    "source": "OpenLineage",
                    "description": f"Lineage from OpenLineage event for {origin}",
                    "columnsLineage": columns,
                }
                created += 1
        return created

    def _resolve(self, dataset):
        """Failing `database.schema.table`, it takes the first table with that schema and name in any database."""
        if (path := f"{dataset['namespace']}/{dataset['name']}") in self.containers:
            return path
        parts = dataset["name"].split(".")
        suffixes = [".".join(parts[-3:]), ".".join(parts[-2:])] if len(parts) > 1 else []
        return next((name for suffix in suffixes for name in self.tables if name.endswith(suffix)), None)
