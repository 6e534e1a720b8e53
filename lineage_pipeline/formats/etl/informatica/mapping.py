"""A mapping as instances and the links between their ports. Each mapplet is replaced by the instances inside it."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from lineage_pipeline.formats.etl.informatica.repository import Repository
from lineage_pipeline.sdk.documents import Element
from lineage_pipeline.sdk.text import Text

_PORT_TAGS = ("TRANSFORMFIELD", "SOURCEFIELD", "TARGETFIELD")
_DEFINITION_KINDS = {"SOURCE": "Source Definition", "TARGET": "Target Definition", "MAPPLET": "Mapplet"}


class Port(NamedTuple):
    """One end of a link. `name` is as the link spells it."""

    instance: Instance
    name: Text


class Link(NamedTuple):
    origin: Port
    port: Text


@dataclass(eq=False)
class Instance:
    """`name` is what a session calls it, so inside a mapplet it starts with the `prefix` `mapplet.`.

    `links` are those that arrive and `connected` the ports from which one leaves, both by the port's lower-case name.
    Its `takers` are the instances at which those end.
    """

    prefix: str
    element: Element
    definition: Element | None
    links: dict[str, Link] = field(default_factory=dict)
    connected: dict[str, Text] = field(default_factory=dict)
    takers: set[Instance] = field(default_factory=set)

    @property
    def name(self) -> str:
        return f"{self.prefix}{self.element.get('NAME')}"

    @cached_property
    def kind(self) -> str:
        """A custom transformation, such as a union, is known by its template."""
        stated = _DEFINITION_KINDS.get(self.element.get("TYPE")) or self.element.get("TRANSFORMATION_TYPE")
        if self.definition is None or self.definition.name != "TRANSFORMATION":
            return stated
        return self.definition.get("TEMPLATENAME") or self.definition.get("TYPE")

    @cached_property
    def ports(self) -> dict[str, Element]:
        """In their order, by their lower-case name."""
        definition = self.definition or self.element
        found = definition.children("TRANSFORMFIELD") or definition.descendants(*_PORT_TAGS)
        return {port.get("NAME").lower(): port for port in found}

    def ports_of_type(self, word: str) -> list[Element]:
        """A port's type is a list such as `LOOKUP/RETURN/OUTPUT`."""
        return [port for port in self.ports.values() if word in port.get("PORTTYPE").split("/")]

    @property
    def return_ports(self) -> list[Element]:
        """What a call of this lookup gives. Its only output need not be marked."""
        outputs = self.ports_of_type("OUTPUT")
        return self.ports_of_type("RETURN") or (outputs if len(outputs) == 1 else [])

    def group_of(self, port: str) -> str:
        return self.ports[port.lower()].get("GROUP") if port.lower() in self.ports else ""


class Mapping:
    """`instances` are by their lower-case name. `variables` include those of its mapplets."""

    def __init__(self, element: Element, repository: Repository) -> None:
        self.instances: dict[str, Instance] = {}
        self.variables: list[Element] = []
        self.broken_links: list[Element] = []
        self._repository = repository
        self._by_kind: dict[str, list[Instance]] = {}
        self._add(element, "", ())

    def of_kind(self, kind: str) -> list[Instance]:
        return self._by_kind.get(kind, [])

    def functions_of(self, definition: Element) -> list[Element]:
        """The user-defined functions that a transformation calls."""
        names = (dependency.get("NAME") for dependency in definition.children("EXPRMACRODEPENDENCY"))
        found = (self._repository.find(definition, "EXPRMACRO", name) for name in names)
        return [function for function in found if function]

    def _add(self, owner: Element, prefix: str, outer: tuple[Element, ...]) -> None:
        self.variables += owner.children("MAPPINGVARIABLE")
        local = {element.get("NAME"): element for element in owner.children("TRANSFORMATION")}
        mapplets: dict[str, dict[str, Element]] = {}
        for element in owner.children("INSTANCE"):
            instance = Instance(prefix, element, self._definition(element, local))
            definition = instance.definition
            if definition and definition.name == "MAPPLET" and definition not in outer:
                self._add(definition, f"{instance.name}.", (*outer, definition))
                mapplets[instance.name.lower()] = _outer_ports(definition)
            else:
                self.instances[instance.name.lower()] = instance
                self._by_kind.setdefault(instance.kind, []).append(instance)
        for connector in owner.children("CONNECTOR"):
            origin, target = (self._end(connector, side, prefix, mapplets) for side in ("FROM", "TO"))
            if origin and target:
                origin.instance.connected[origin.name.lower()] = origin.name
                origin.instance.takers.add(target.instance)
                target.instance.links[target.name.lower()] = Link(origin, target.name)
            else:
                self.broken_links.append(connector)

    def _definition(self, instance: Element, local: dict[str, Element]) -> Element | None:
        tag, name = instance.get("TYPE", "TRANSFORMATION"), instance.get("TRANSFORMATION_NAME", instance.get("NAME"))
        own = local.get(name) if tag == "TRANSFORMATION" else None
        if own and instance.get("REUSABLE") != "YES":
            return own
        return self._repository.find(instance, tag, name) or own

    def _end(self, connector: Element, side: str, prefix: str, mapplets: dict[str, dict[str, Element]]) -> Port | None:
        """A mapplet's port is one of an input or an output inside it."""
        name, port = f"{prefix}{connector.get(f'{side}INSTANCE')}".lower(), connector.attribute(f"{side}FIELD")
        if outer_port := mapplets.get(name, {}).get(port.lower()):
            name = f"{name}.{outer_port.get('MAPPLETGROUP')}".lower()
            port = port.changed(outer_port.get("REF_FIELD", port))
        return Port(self.instances[name], port) if name in self.instances else None


def _outer_ports(mapplet: Element) -> dict[str, Element]:
    """A mapplet lists them in a transformation that stands for itself."""
    ports = (port for port in mapplet.find_all("TRANSFORMATION/TRANSFORMFIELD") if port.get("MAPPLETGROUP"))
    return {port.get("NAME").lower(): port for port in ports}
