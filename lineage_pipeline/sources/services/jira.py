"""Reads the tickets of Jira Cloud, project by project."""

import json

from lineage_pipeline.sources.connector import Objects
from lineage_pipeline.sources.http_connector import PAGE_SIZE
from lineage_pipeline.sources.services.atlassian import Atlassian
from lineage_pipeline.sources.services.pages import page


class Jira(Atlassian):
    needs = "the permission Browse projects"

    def stated_site(self) -> str:
        return str(self.client.get("rest/api/3/serverInfo")["baseUrl"])

    def objects(self) -> Objects:
        # With a wrong token the other calls answer as to a visitor, who sees no project.
        self.client.get("rest/api/3/myself")
        for project in self.by_offset("rest/api/3/project/search", "values", ("startAt", "maxResults")):
            if not self.selects(project["key"], project["name"]):
                continue
            query = {
                "jql": f"project = {json.dumps(project['key'])} ORDER BY key",
                "fields": "summary,description",
                "expand": "renderedFields",
            }
            for issue in self.by_token(
                "rest/api/3/search/jql", "issues", "nextPageToken", "nextPageToken", maxResults=PAGE_SIZE, **query
            ):
                key, html = issue["key"], issue["renderedFields"].get("description")
                url = f"{self.site}/browse/{key}"
                yield (
                    f"{project['key']}/{key}",
                    page(f"jira://{self.server}", key, issue["fields"]["summary"], html, url),
                )
