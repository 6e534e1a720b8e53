"""Oozie's workflows and coordinators. Each action is a job, and a coordinator runs its workflow."""

import posixpath
from collections.abc import Iterator, Mapping

from lineage_pipeline.formats.deployment.jobs import defined_job
from lineage_pipeline.formats.deployment.oozie.actions import does_work, run_action, run_workflow
from lineage_pipeline.formats.deployment.oozie.properties import Properties
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import Element, load_xml
from lineage_pipeline.sdk.model import EdgeKind
from lineage_pipeline.sdk.recording.recorder import Recorder


def read(text: str, context: Context) -> None:
    root, recorder = load_xml(text, context.path), context.recorder
    properties = Properties(root, recorder)
    recorder.job.kind = "workflow"
    if root.name == "coordinator-app":
        _record_coordinator(root, properties, recorder)
    else:
        _record_actions(root, properties, recorder)


def _record_coordinator(root: Element, properties: Properties, recorder: Recorder) -> None:
    frequency = properties.filled(root.attribute("frequency"))
    if not recorder.holes.occurs_in(frequency):
        recorder.job.annotations |= recorder.annotations(schedule=frequency)
    beside = posixpath.join(posixpath.dirname(recorder.tree.path), "workflow.xml")
    for path in root.find_all("action/workflow/app-path"):
        run_workflow(properties.filled(path.text.stripped()), recorder, otherwise=beside)


def _record_actions(root: Element, properties: Properties, recorder: Recorder) -> None:
    nodes = {node.get("name"): node for node in root.children("action", "decision", "fork", "join")}
    working = {name: node for name, node in nodes.items() if node.name == "action" and does_work(node)}
    earlier: dict[str, list[str]] = {name: [] for name in working}
    for name in working:
        for later in _next_working(name, nodes, working):
            earlier[later].append(name)
    for name, action in working.items():
        with defined_job(recorder, name, action.place.line) as job:
            for other in earlier[name]:
                recorder.relate(action.place, EdgeKind.DEPENDS_ON, f"{recorder.tree.path}#{other}")
            run_action(action, properties, recorder)
        recorder.relate(action.place, EdgeKind.SCHEDULES, recorder.job_name(job))


def _next_working(start: str, nodes: Mapping[str, Element], working: Mapping[str, Element]) -> Iterator[str]:
    """The actions that follow one's success, through any decisions, forks, joins and notices between them."""
    seen, pending = {start}, list(_successors(nodes[start]))
    while pending:
        if (name := pending.pop()) in seen or name not in nodes:
            continue
        seen.add(name)
        if name in working:
            yield name
        else:
            pending += _successors(nodes[name])


def _successors(node: Element) -> Iterator[str]:
    yield from (way.get("to") for way in (node, *node.children("ok"), *node.descendants("case", "default")))
    yield from (path.get("start") for path in node.children("path"))
