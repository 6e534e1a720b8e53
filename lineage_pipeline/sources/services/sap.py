"""Reads the entities, fields and navigation links of SAP S/4HANA's OData services. OData has no lineage."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from lineage_pipeline.core.model import records
from lineage_pipeline.core.model.edges import EdgeKind
from lineage_pipeline.core.model.errors import Unparsable
from lineage_pipeline.core.model.gaps import GapCode
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sources.connector import Content, Later, Objects
from lineage_pipeline.sources.http_connector import WebConnector

_CATALOG = "sap/opu/odata/IWFND/CATALOGSERVICE;v=2/ServiceCollection"


class Sap(WebConnector):
    needs = "S_SERVICE authorisation for the catalog service and for each service"

    def objects(self) -> Objects:
        for service in self.by_offset(_CATALOG, "d.results", ("$skip", "$top"), **{"$format": "json"}):
            if self.selects(service["ID"], service["TechnicalServiceName"]):
                # The catalog names the host as the system knows it from inside.
                yield (
                    service["ID"],
                    Later([service["ID"], urlsplit(service["MetadataUrl"]).path], service.get("UpdatedDate")),
                )

    def read(self, reference: Any) -> Content:
        service, path = reference
        try:
            return list(
                self._records(service, load_xml(self.client.send("GET", path, accept="application/xml").text, path))
            )
        except Unparsable as error:
            return Unread(str(error), GapCode.FILE_UNREADABLE)

    def _records(self, service: str, root: Element) -> Iterator[records.Record]:
        namespace, types = (
            f"sap://{self.server}",
            {descendant.get("Name"): descendant for descendant in root.descendants("EntityType")},
        )
        for entities in root.descendants("EntitySet"):
            kind = types[entities.get("EntityType").rpartition(".")[2]]
            fields = (
                records.ColumnRecord(child.get("Name"), child.get("Type"), child.get("label") or None)
                for child in kind.children("Property")
            )
            yield records.NodeRecord(
                namespace,
                f"{service}/{entities.get('Name')}",
                columns=tuple(fields),
                description=kind.get("label") or None,
            )
        for association in root.descendants("AssociationSet"):
            first, second = (
                records.Ref(namespace, f"{service}/{end.get('EntitySet')}") for end in association.children("End")
            )
            yield records.Link(EdgeKind.NAVIGATION, first, second)
