"""Draws the data flow as a Mermaid flowchart that is small enough for any Markdown viewer."""

import re
from collections import defaultdict
from collections.abc import Sequence
from heapq import heapify, heappop

from msgspec import Struct

from lineage_pipeline.core.model.nodes import NodeId
from lineage_pipeline.core.model.numbering import Numbering
from lineage_pipeline.outputs.flows import JobFlow

MOST_NODES = 50
_LONGEST_LABEL = 60
_NEEDS_ESCAPE = re.compile(r"[^\w ./-]")


class Diagram(Struct, frozen=True):
    text: str
    nodes_shown: int
    nodes_in_all: int


def draw(flows: Sequence[JobFlow]) -> Diagram:
    """A job is drawn once per flow, so that no path in the picture is one that no statement made."""
    chosen = _busiest_part(flows)
    datasets = Numbering[NodeId]()
    arrows = []
    for n, flow in enumerate(chosen):
        arrows += [f"  d{datasets[node]} --> j{n}" for node in flow.inputs]
        arrows += [f"  j{n} --> d{datasets[node]}" for node in flow.outputs]
    lines = [
        "flowchart LR",
        *(f'  d{n}[("{_label(node.name)}")]' for node, n in datasets.items()),
        *(f'  j{n}(["{_label(flow.job.name)}"])' for n, flow in enumerate(chosen)),
        *arrows,
    ]
    in_all = len(flows) + len({node for flow in flows for node in flow.inputs + flow.outputs})
    return Diagram("\n".join(lines), len(chosen) + len(datasets), in_all)


def _busiest_part(flows: Sequence[JobFlow]) -> list[JobFlow]:
    """Grows from the most connected datasets, taking whole flows while they fit."""
    ends = [{*flow.inputs, *flow.outputs} for flow in flows]
    touching: defaultdict[NodeId, list[int]] = defaultdict(list)
    for n, nodes in enumerate(ends):
        for node in nodes:
            touching[node].append(n)
    starts = [(-len(touched), node) for node, touched in touching.items()]
    heapify(starts)
    chosen: set[int] = set()
    shown: set[NodeId] = set()
    smallest_flow = 1 + min(map(len, ends), default=0)
    while starts and len(chosen) + len(shown) + smallest_flow <= MOST_NODES:
        _, start = heappop(starts)
        frontier = [] if start in shown else [start]
        while frontier and len(chosen) + len(shown) < MOST_NODES:
            for n in touching[frontier.pop(0)]:
                added = [node for node in _ends(flows[n]) if node not in shown]
                if len(chosen | {n}) + len(shown) + len(added) <= MOST_NODES:
                    chosen.add(n)
                    shown.update(added)
                    frontier += added
    if flows and not chosen:
        return [_trimmed(flows[0])]
    return [flows[n] for n in sorted(chosen)]


def _trimmed(flow: JobFlow) -> JobFlow:
    outputs = flow.outputs[: MOST_NODES // 2]
    return JobFlow(flow.job, flow.inputs[: MOST_NODES - 1 - len(outputs)], outputs)


def _ends(flow: JobFlow) -> list[NodeId]:
    return list(dict.fromkeys((*flow.inputs, *flow.outputs)))


def _label(name: str) -> str:
    short = name if len(name) <= _LONGEST_LABEL else "..." + name[3 - _LONGEST_LABEL :]
    return _NEEDS_ESCAPE.sub(lambda match: f"#{ord(match[0])};", " ".join(short.split())) or " "
