"""Reads the pages of Confluence Cloud, space by space. A personal space is read only if it is selected."""

from collections.abc import Iterator
from typing import Any

from lineage_pipeline.core.model.errors import SourceError
from lineage_pipeline.sources.connector import Objects
from lineage_pipeline.sources.http_connector import segment
from lineage_pipeline.sources.services.atlassian import Atlassian
from lineage_pipeline.sources.services.pages import page


class Confluence(Atlassian):
    needs = "the permission to view each space"

    def stated_site(self) -> str:
        return str(self.client.get("wiki/api/v2/spaces", limit=1)["_links"]["base"]).removesuffix("/wiki")

    def objects(self) -> Objects:
        for space in self._all("spaces", status="current"):
            if not self.selects(space["key"], space["name"]) or (
                space["type"] == "personal" and not self.service.select
            ):
                continue
            for stated in self._all(
                f"spaces/{segment(space['id'])}/pages", **{"body-format": "storage", "status": "current"}
            ):
                name, url = (
                    f"{space['key']}/{stated['id']}",
                    f"{self.site}/wiki{stated['_links']['webui']}",
                )
                yield (
                    name,
                    page(f"confluence://{self.server}", name, stated["title"], stated["body"]["storage"]["value"], url),
                )

    def _all(self, path: str, **query: object) -> Iterator[Any]:
        found, followed = self.client.get(f"wiki/api/v2/{path}", limit=250, **query), set()
        while True:
            yield from found["results"]
            if not (link := found.get("_links", {}).get("next")):
                return
            if link in followed:
                raise SourceError(f"{path} gave the same page twice")
            followed.add(link)
            # The link's path may or may not start with the gateway's.
            found = self.client.get(f"wiki/api/v2/{path}?{link.partition('?')[2]}")
