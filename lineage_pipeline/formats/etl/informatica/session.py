"""What a session changes about its mapping: settings, files and connections."""

import re
from collections import defaultdict

from lineage_pipeline.formats.etl.informatica.mapping import Instance
from lineage_pipeline.formats.etl.informatica.parameters import Parameters
from lineage_pipeline.formats.etl.informatica.repository import setting
from lineage_pipeline.sdk.connections import dialect_of
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.model import Connection
from lineage_pipeline.sdk.text import Text

_CONNECTION_NAME = re.compile(r"[\w.-]+")


class Session:
    """`layers` are its instance in a workflow, and then its definition. A mapping that no session runs has none."""

    def __init__(self, layers: list[Element], parameters: Parameters) -> None:
        self.layers = layers
        self.parameters = parameters
        self._overrides: dict[str, list[Element]] = defaultdict(list)
        for layer in layers:
            for override in layer.children("SESSTRANSFORMATIONINST", "SESSIONEXTENSION"):
                self._overrides[override.get("SINSTANCENAME").lower()] += [*override.children("PARTITION"), override]

    def owners(self, instance: Instance) -> list[Element]:
        """All that has settings for the instance. An earlier one wins."""
        return [*self._overrides[instance.name.lower()], *filter(None, (instance.element, instance.definition))]

    def setting(self, instance: Instance, *names: str) -> Text | None:
        found = setting(self.owners(instance), *names)
        return None if found is None or self.parameters.is_blank(found) else found

    def driver(self, instance: Instance) -> str:
        """Such as `File Reader` or `Relational Writer`."""
        extensions = (owner for owner in self.owners(instance) if owner.name == "SESSIONEXTENSION")
        return next((extension.get("SUBTYPE", extension.get("NAME")) for extension in extensions), "")

    def connection(self, instances: list[Instance], database_type: str, otherwise: str) -> Connection:
        """An export has only a connection's name, so that stands for the server.

        `otherwise` is `$Source` or `$Target`, for where none of the `instances` names a connection.
        """
        owners = [owner for instance in instances for owner in self.owners(instance)]
        references = [reference for owner in owners for reference in owner.children("CONNECTIONREFERENCE")]
        named = (reference.attribute(key) for reference in references for key in ("VARIABLE", "CONNECTIONNAME"))
        name = next(filter(None, named), None) or setting(owners, "Connection Information")
        name = name or Text(otherwise, instances[0].element.place)
        if name.lower() in ("$source", "$target"):
            name = setting(self.layers, f"{name} connection value") or self._only_connection(name.lower()) or name
        types = [*(reference.get("CONNECTIONSUBTYPE") for reference in references), self._type_of(name), database_type]
        # An application, such as SAP, is not the database that the files around it are written for.
        is_application = any(reference.get("CONNECTIONTYPE") == "Application" for reference in references)
        dialect = next(filter(None, map(dialect_of, types)), "generic" if is_application else None)
        return Connection(dialect, self._server(name))

    def _server(self, name: Text) -> str | None:
        """A parameter with no value is a hole, which still tells two connections apart."""
        if name.lower() in ("$source", "$target"):
            return None
        server = self.parameters.in_name(name).rpartition(":")[2].lower()  # It may start with `Relational:`.
        return self.parameters.recorder.holes.restore(server) if _CONNECTION_NAME.fullmatch(server) else None

    def _references(self, direction: str = "") -> list[Element]:
        extensions = (extension for layer in self.layers for extension in layer.children("SESSIONEXTENSION"))
        fitting = (extension for extension in extensions if direction in ("", extension.get("TYPE")))
        return [reference for extension in fitting for reference in extension.children("CONNECTIONREFERENCE")]

    def _only_connection(self, variable: str) -> Text | None:
        """What an unset `$Source` or `$Target` means, if all sources or all targets agree."""
        references = self._references("READER" if variable == "$source" else "WRITER")
        names = {reference.attribute("VARIABLE") or reference.attribute("CONNECTIONNAME") for reference in references}
        known = [name for name in names if name and name.lower() != variable]
        return known[0] if len(known) == 1 else None

    def _type_of(self, name: str) -> str:
        """A lookup names its connection without the kind of database, which another use of it may give."""
        name = name.rpartition(":")[2]
        uses = (reference for reference in self._references() if reference.get("CONNECTIONNAME") == name)
        return next(filter(None, (reference.get("CONNECTIONSUBTYPE") for reference in uses)), "")
