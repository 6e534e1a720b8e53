"""Finds the jobs and data files that have only moved, so that they are not taken for removed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import replace
from posixpath import basename

from lineage_pipeline.core.model.nodes import DatasetKind, NodeId
from lineage_pipeline.core.model.references import is_name_of
from lineage_pipeline.graph.changes.scan import ColumnFlow, ScanSnapshot
from lineage_pipeline.graph.store.lookup import Place

_Trait = Callable[[ScanSnapshot, NodeId], Hashable]


def moved_jobs(base: ScanSnapshot, head: ScanSnapshot) -> dict[NodeId, NodeId]:
    """A job that is gone has become a new one with the same text, or else the same outputs or routine's name."""
    gone, new = base.jobs.keys() - head.jobs.keys(), head.jobs.keys() - base.jobs.keys()
    written: defaultdict[tuple[bool, NodeId], set[NodeId]] = defaultdict(set)
    for side in base, head:
        for job, verb, node in side.edges:
            if verb == "writes" and (job in gone or job in new):
                written[side is head, job].add(node)

    def of_symbol(trait: _Trait) -> _Trait:
        return lambda side, job: (found := trait(side, job)) and (_symbol(job), found)

    traits: list[_Trait] = [
        lambda side, job: side.jobs[job].digest and (side.jobs[job].digest, basename(side.jobs[job].file)),
        lambda side, job: side.jobs[job].digest,
        lambda side, job: side.jobs[job].tokens,
        lambda side, job: frozenset(written[side is head, job]),
        lambda side, job: basename(side.jobs[job].file),
        lambda side, job: job in side.routines,
    ]
    return _paired(base, head, gone, new, [*map(of_symbol, traits)])


def moved_files(base: ScanSnapshot, head: ScanSnapshot) -> dict[NodeId, NodeId]:
    """A data file is named by its path. One that code still looks for in its old place has not merely moved."""

    def only_in(side: ScanSnapshot, other: ScanSnapshot) -> list[NodeId]:
        return [node for node in side.declared.keys() - other.datasets.keys() if side.kinds[node] is DatasetKind.FILE]

    traits: list[_Trait] = [
        lambda side, node: (basename(node.name), side.datasets[node]),
        lambda side, node: side.datasets[node],
    ]
    return _paired(base, head, only_in(base, head), only_in(head, base), traits)


def renamed_by_profile(base: ScanSnapshot, head: ScanSnapshot) -> dict[NodeId, NodeId]:
    """A dbt profile that comes or goes only tells, or stops telling, the database and the schema of the same tables."""
    if not any(basename(file) == "profiles.yml" for file in base.files ^ head.files):
        return {}
    new = {
        (file, node.name.rpartition(".")[2].lower()): node
        for node, file in head.declared.items()
        if node not in base.datasets
    }
    return {
        old: node
        for old, file in base.declared.items()
        if old not in head.datasets
        and (node := new.get((file, old.name.rpartition(".")[2].lower())))
        and (is_name_of(node, old.name) or is_name_of(old, node.name))
    }


def after_moves(base: ScanSnapshot, moves: Mapping[NodeId, NodeId]) -> ScanSnapshot:
    """The base, with its jobs and datasets under the names that they have in the head."""
    if not moves:
        return base

    def node(old: NodeId) -> NodeId:
        return moves.get(old, old)

    def place(old: Place) -> Place:
        return Place(node(old.node), old.column)

    def flow(old: ColumnFlow) -> ColumnFlow:
        return ColumnFlow(node(old.job), old.src and place(old.src), old.dst and place(old.dst), old.subtype)

    return replace(
        base,
        datasets={node(old): columns for old, columns in base.datasets.items()},
        kinds={node(old): kind for old, kind in base.kinds.items()},
        complete=set(map(node, base.complete)),
        defined=set(map(node, base.defined)),
        declared={node(old): file for old, file in base.declared.items()},
        routines=set(map(node, base.routines)),
        jobs={node(old): code for old, code in base.jobs.items()},
        edges={(node(job), verb, node(other)) for job, verb, other in base.edges},
        flows=defaultdict(set, {flow(old): texts for old, texts in base.flows.items()}),
        passed={flow(old): texts for old, texts in base.passed.items()},
        unresolved=[use._replace(place=place(use.place)) for use in base.unresolved],
        named={(node(job), place(old)): at for (job, old), at in base.named.items()},
    )


def _paired(
    base: ScanSnapshot, head: ScanSnapshot, gone: Collection[NodeId], new: Collection[NodeId], traits: list[_Trait]
) -> dict[NodeId, NodeId]:
    """Each trait pairs what the surer ones before it have left."""
    pairs: dict[NodeId, NodeId] = {}
    for trait in traits:
        waiting: defaultdict[Hashable, list[NodeId]] = defaultdict(list)
        for node in sorted(set(new).difference(pairs.values()), reverse=True):
            waiting[node.namespace, trait(head, node)].append(node)
        for node in sorted(set(gone).difference(pairs)):
            if (value := trait(base, node)) and (alike := waiting[node.namespace, value]):
                pairs[node] = alike.pop()
    return pairs


def _symbol(job: NodeId) -> str:
    return job.name.partition("#")[2]
