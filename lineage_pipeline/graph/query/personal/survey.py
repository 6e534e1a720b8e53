"""Answers `lineage pii`: every column with personal data, and every copy of a data subject's key."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from lineage_pipeline.core.model.edges import ColumnEdge, EdgeKind, Role
from lineage_pipeline.core.model.errors import SettingsError
from lineage_pipeline.core.model.fields import below
from lineage_pipeline.core.model.nodes import Dataset, NodeId
from lineage_pipeline.graph.query.answers import Answer, Page, chosen, cited, placed
from lineage_pipeline.graph.query.blind_spots import blind_spots
from lineage_pipeline.graph.query.hops import source_of, sources_of
from lineage_pipeline.graph.query.names import find_with_fields
from lineage_pipeline.graph.query.personal.signs import UNSPECIFIED, Rules
from lineage_pipeline.graph.query.personal.spread import (
    Tag,
    columns_and_fields,
    declarations,
    is_among,
    spread,
    with_holders,
)
from lineage_pipeline.graph.store.lookup import Place, Store

_ALL_COLUMNS = """
    SELECT dataset, name FROM columns UNION SELECT src, src_column FROM column_edges WHERE src IS NOT NULL
    UNION SELECT dst, dst_column FROM column_edges WHERE dst IS NOT NULL
"""
_USED_FIELDS = """
    SELECT src, src_column, src_path FROM field_paths JOIN column_edges ON id = edge WHERE src_path <> ''
    UNION SELECT dst, dst_column, dst_path FROM field_paths JOIN column_edges ON id = edge
    WHERE dst_path <> '' AND dst IS NOT NULL
"""
_BOOLEANS = ("BOOL", "BOOLEAN", "BIT", "TINYINT(1)")
_BOOLEAN_COLUMNS = f"SELECT dataset, name FROM columns WHERE upper(type) IN {_BOOLEANS}"
_ANNOTATED = """record LIKE '%pii%' OR record LIKE '%masked%'"""
# Each column of a chain would else list all those before it.
_LONGEST_PATH = 30
# A hash of a key still tells one subject from another. A count of keys does not.
_KEY_RULES = Rules(masking=frozenset(name for name in Rules().masking if "count" in name or "distinct" in name))


def declared_columns(store: Store, rules: Rules) -> tuple[dict[Place, str], set[Place]]:
    """Those that the sources or the rules declare personal, with their categories, and those declared safe."""
    declared, safe = declarations(store.records(Dataset, "datasets", _ANNOTATED))
    # The name says which kind it is, where the declaration does not.
    declared |= {
        place: rules.suggestion(_own_name(place)) or UNSPECIFIED
        for place, kind in declared.items()
        if kind == UNSPECIFIED
    }
    declared |= {find_with_fields(store, name): category for name, category in rules.declared.items()}
    safe |= {find_with_fields(store, name) for name in rules.masked}
    return declared, safe


def personal_columns(store: Store, rules: Rules, *, suggestions: bool) -> list[Answer]:
    declared, safe = declared_columns(store, rules)
    facts = _with_holders(store, spread(declared, store.out_of, safe, rules))
    results = [_result(store, tag, "declared") for tag in facts]
    if suggestions:
        results += (_result(store, tag, "suggested") for tag in _suggested(store, rules, safe, facts))
    return sorted(results, key=_order)


def _order(row: Answer) -> tuple[str, ...]:
    return row["basis"], row["dataset"], row["column"], row.get("field", ""), row["category"], row["namespace"]


def _own_name(place: Place) -> str:
    return place.field.rpartition(".")[2] or place.column


def pii(store: Store, rules: Rules, categories: Sequence[str], page: Page, *, suggestions: bool) -> Answer:
    results = personal_columns(store, rules, suggestions=suggestions)
    if categories:
        known = sorted({name.lower() for name in (*rules.names, UNSPECIFIED, *(row["category"] for row in results))})
        wanted = {chosen(category, known, "category") for category in categories}
        results = [row for row in results if row["category"].lower() in wanted]
    nodes = {NodeId(result["namespace"], result["dataset"]) for result in results if not result["masked"]}
    return {"results": page.of(results)} | page.cut(results) | blind_spots(store, nodes, EdgeKind.READS, by_column=True)


def copies(store: Store, key: Place, page: Page) -> Answer:
    """The key is first traced back to where it enters the estate, since copies branch off there too."""
    if not key.column:
        raise SettingsError(f"{key} is a dataset; name its key column")
    pending = [key, *(place for place in sources_of(store, key) if store.into(place))]
    origins = set(pending)
    while pending:
        place = pending.pop()
        copied = (source_of(edge, place.field) for edge in store.into(place) if _is_a_copy(edge, place))
        pending += set(filter(None, copied)) - origins
        origins.update(pending)
    reached = _with_holders(store, spread(dict.fromkeys(origins, "key"), store.out_of, (), _KEY_RULES))
    tags = [tag for tag in reached if not tag.masked]
    tags.sort(key=lambda tag: (tag.trail.place.node.name, tag.trail.place))
    results = [_found(store, tag) | {"kind": store.dataset(tag.trail.place.node).kind.value} for tag in page.of(tags)]
    nodes = [tag.trail.place.node for tag in tags]
    return (
        placed(key) | {"results": results} | page.cut(tags) | blind_spots(store, nodes, EdgeKind.READS, by_column=True)
    )


def _is_a_copy(edge: ColumnEdge, target: Place) -> bool:
    """To put a value into a field, or to take it out of one, leaves it as it is."""
    is_moved = edge.keeps_fields and bool(edge.paths.src or edge.paths.dst)
    return edge.role is Role.IDENTITY or (is_moved and below(target.field, edge.paths.dst) is not None)


def _with_holders(store: Store, tags: Iterable[Tag]) -> list[Tag]:
    return with_holders(tags, store.families, store.dataset)


def _suggested(store: Store, rules: Rules, safe: set[Place], facts: list[Tag]) -> Iterator[Tag]:
    suggestion, known = cache(rules.suggestion), safe | {tag.trail.place for tag in facts}
    rows = store.database.execute(_ALL_COLUMNS)
    likely = {Place(store.node(node), name): kind for node, name in rows if (kind := suggestion(name))}
    flags = {Place(store.node(node), name) for node, name in store.database.execute(_BOOLEAN_COLUMNS)}
    likely |= {place: kind for place in _fields(store) if (kind := suggestion(_own_name(place)))}
    origins = {place: kind for place, kind in likely.items() if not is_among(place, known) and place not in flags}
    tags = _with_holders(store, spread(origins, store.out_of, safe, rules, by_name=True))
    return (tag for tag in tags if not is_among(tag.trail.place, known))


def _fields(store: Store) -> Iterator[Place]:
    """Those that are declared or that code names, but no boolean."""
    declared = {
        (place.node, place.column, place.field.lower()): (place, field)
        for dataset in store.records(Dataset, "datasets", "instr(record, ?)", 'fields":')
        for place, field in columns_and_fields(dataset)
        if place.field
    }
    yield from (place for place, field in declared.values() if (field.type or "").upper() not in _BOOLEANS)
    for number, column, path in store.database.execute(_USED_FIELDS):
        if (store.node(number), column, path.lower()) not in declared:
            yield Place(store.node(number), column, path)


def _result(store: Store, tag: Tag, basis: str) -> Answer:
    return _found(store, tag) | {"category": tag.category, "basis": basis, "masked": tag.masked}


def _found(store: Store, tag: Tag) -> Answer:
    place = tag.trail.place
    evidence = tag.edge.evidence if tag.edge else store.dataset(place.node).declared_at
    path = tag.trail.short_path(_LONGEST_PATH)
    found = placed(place) | {"path": path, "evidence": evidence and cited(evidence)}
    return found | {"path_omits": omitted} if (omitted := tag.trail.depth + 1 - len(path)) else found
