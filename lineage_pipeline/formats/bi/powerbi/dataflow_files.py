"""Parses a dataflow, from its exported JSON or from the `mashup.pq` of Fabric, and finds the one that a query names."""

import posixpath
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from lineage_pipeline.formats.bi.powerbi.m_sections import Member, members_of
from lineage_pipeline.formats.bi.powerbi.project_items import has_model_named
from lineage_pipeline.sdk.connections import BiServer
from lineage_pipeline.sdk.datasets.transfers import End, Transfers
from lineage_pipeline.sdk.documents import entries, load_json, section, text_at
from lineage_pipeline.sdk.model import LITERAL, Basis, Confidence, GapCode, Unparsable
from lineage_pipeline.sdk.plans import Name
from lineage_pipeline.sdk.recording.recorder import Recorder
from lineage_pipeline.sdk.source_text import Span
from lineage_pipeline.sdk.sql.dialects import POWER_BI
from lineage_pipeline.sdk.text import Text
from lineage_pipeline.sdk.tree import Tree

_MASHUP = "pbi:mashup"
_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_LIKELY_FILES = r"(?:^|/)model\.json$|dataflow.*\.json$|\.dataflow/mashup\.pq$"
# An export is named after its dataflow, so any JSON file may be one.
_OTHER_FILES = r"^(?!.*\.(?:report|semanticmodel|dataset)/).*\.json$"
_MOST_OTHER_FILES = 200
_BY_ENTITY = Basis(Confidence.INFERRED, "only one dataflow among the files has an entity of this name")


class Dataflow(NamedTuple):
    """`entities` have their attributes, where those are declared. The `linked` ones are those of other dataflows.

    Most exports state no `id`. `likely_ids` are those in the paths of its stored data, or in its folder's settings.
    """

    name: str
    members: list[Member]
    entities: dict[str, list[Text]]
    linked: frozenset[str] = frozenset()
    id: str = ""
    likely_ids: frozenset[str] = frozenset()


def dataflow_at(path: str, text: str, tree: Tree) -> Dataflow:
    """Raises `Unparsable`."""
    if not path.lower().endswith(".pq"):
        return _exported(text, path)
    folder = posixpath.dirname(path)
    return _in_folder(text, path, *(tree.text(f"{folder}/{name}") for name in ("queryMetadata.json", ".platform")))


def qualifier_of(dataflow: str, tree: Tree) -> str:
    """A model often has the name of its dataflow, and its tables those of the entities."""
    return f"{dataflow} (dataflow)" if has_model_named(dataflow, tree) else dataflow


def dataset_of(dataflow: str, entity: Text, basis: Basis = LITERAL) -> End:
    return End(Name((str(dataflow), str(entity)), entity.place.line, span=entity.place), basis, BiServer(POWER_BI))


def entity_dataset(wanted: Text, entity: Text, recorder: Recorder, place: Span) -> End:
    """`wanted` is a dataflow's id or name. One that is not among the files goes by that."""
    if recorder.holes.occurs_in(entity):
        return End(None, entity.basis)
    found = recorder.shared(_Dataflows).in_tree(recorder.tree)
    holders = [flow for flow in found if entity in flow.entities]
    named = [flow for flow in holders if wanted.lower() in (flow.id, flow.name.lower(), *flow.likely_ids)]
    names = {flow.name for flow in named or (flow for flow in holders if not flow.id and entity not in flow.linked)}
    if len(names) > 1:
        reason = f"the entity {entity} may be that of any of the dataflows {', '.join(sorted(names))}"
        recorder.report(place, GapCode.NAME_AMBIGUOUS, reason)
    if len(names) == 1:
        dataset = dataset_of(qualifier_of(names.pop(), recorder.tree), entity, LITERAL if named else _BY_ENTITY)
    else:
        dataset = dataset_of(recorder.holes.restore(wanted), entity, wanted.basis)
    return Transfers(recorder, place).here(dataset)


class _Dataflows:
    """Those of the other files, which are looked for once."""

    def __init__(self) -> None:
        self._found: list[Dataflow] | None = None

    def in_tree(self, tree: Tree) -> list[Dataflow]:
        if self._found is None:
            self._found = list(_dataflows_in(tree))
        return self._found


def _dataflows_in(tree: Tree) -> Iterator[Dataflow]:
    others = tree.matching(_OTHER_FILES)
    for path in sorted({*tree.matching(_LIKELY_FILES), *(others if len(others) <= _MOST_OTHER_FILES else ())}):
        text = tree.text(path) if path != tree.path else None
        if text and (_MASHUP in text or path.lower().endswith(".pq")):
            with suppress(Unparsable):  # Its own reading reports that.
                yield dataflow_at(path, text, tree)


@lru_cache(maxsize=256)  # Each table that reads a dataflow looks at all of them.
def _exported(text: str, path: str) -> Dataflow:
    root = section(load_json(text, path))
    listed = {str(text_at(entity, "name")): entity for entity in entries(root, "entities")}
    locations = (text_at(part, "location") for entity in listed.values() for part in entries(entity, "partitions"))
    return Dataflow(
        str(text_at(root, "name")) or posixpath.splitext(posixpath.basename(path))[0],
        list(members_of(text_at(root, _MASHUP, "document"))),
        {name: [text_at(column, "name") for column in entries(one, "attributes")] for name, one in listed.items()},
        frozenset(name for name, entity in listed.items() if entity.get("$type") == "ReferenceEntity"),
        (text_at(root, "ppdf:dataflowId") or text_at(root, "objectId")).lower(),
        frozenset(_GUID.findall(" ".join(locations).lower())),
    )


@lru_cache(maxsize=256)
def _in_folder(text: str, path: str, metadata: str | None, platform: str | None) -> Dataflow:
    members = list(members_of(Text.written(text, file=path)))
    if members and not any(member.name for member in members) and not re.search(r"\bsection\b", text):
        raise Unparsable(1, "it is no section document of Power Query")
    queries = section(load_json(metadata or "{}", path), "queriesMetadata")
    loaded = (member.name for member in members if section(queries, member.name).get("loadEnabled") is not False)
    return Dataflow(
        posixpath.splitext(posixpath.basename(posixpath.dirname(path)))[0],
        members,
        {str(name): [] for name in loaded if name},
        likely_ids=frozenset(_GUID.findall((platform or "").lower())),
    )
