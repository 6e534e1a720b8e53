"""What Jira and Confluence share: a site, which service accounts reach through Atlassian's gateway."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from functools import cached_property

import httpx

from lineage_pipeline.sources.http_connector import WebConnector


class Atlassian(WebConnector):
    """The gateway's address, `api.atlassian.com/ex/<product>/<cloud id>`, is of no use in a link or a name."""

    @abstractmethod
    def stated_site(self) -> str:
        """The site's address, as the service gives it."""

    @cached_property
    def site(self) -> str:
        url = self.service.login.url
        return (self.stated_site() if httpx.URL(url).path.startswith("/ex/") else url).rstrip("/")

    @property
    def server(self) -> str:
        return self.service.login.server or httpx.URL(self.site).host

    def withheld(self, vanished: Mapping[str, bytes], listed: Collection[str]) -> Collection[str]:
        return self.in_unlisted_containers(vanished, listed)
