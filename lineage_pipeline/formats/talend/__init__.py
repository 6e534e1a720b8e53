"""Talend jobs. Each `.item` file is one job, read in its default context."""

import posixpath
import re

from lineage_pipeline.formats import markup
from lineage_pipeline.formats.program.components import in_order
from lineage_pipeline.formats.program.recorder import Frame, Recorder
from lineage_pipeline.formats.talend.components import run_node
from lineage_pipeline.formats.talend.nodes import Job
from lineage_pipeline.formats.talend.projects import labels_of
from lineage_pipeline.formats.tree import Tree
from lineage_pipeline.model.settings import ReadOptions
from lineage_pipeline.model.unread import Unread
from lineage_pipeline.plan.facts import FileFacts

_VERSIONED = re.compile(r"(.*?)(?:_(\d{1,6})\.(\d{1,6}))?\.item", re.IGNORECASE)


def extract(text: str, options: ReadOptions, tree: Tree) -> FileFacts:
    if not re.search(r"<(?:\w+:)?(?:ProcessType|JobletProcess)\b", text[:5000]):
        return FileFacts(unread=Unread("a Talend item that is no job"))
    name, version = _name_and_version(tree.path)
    siblings = map(_name_and_version, tree.below(posixpath.dirname(tree.path), ".item"))
    if any(other == name and later > version for other, later in siblings):
        return FileFacts(unread=Unread("a later version of this job lies beside it"))
    recorder = Recorder(text, options, tree, finds_unplaced=True)
    recorder.job.kind, recorder.job.labels = "job", labels_of(posixpath.basename(name), tree)
    job, flows = Job(markup.parse(text), recorder), dict[tuple[str, str], Frame]()
    for key in in_order({key: node.parents for key, node in job.nodes.items()}):
        node = job.nodes[key]
        arrived = ((link.get("label"), flows.get((link.get("source"), link.get("label")))) for link in node.incoming)
        node.inputs = {label: frame for label, frame in arrived if frame}
        flows.update(((key, label), frame) for label, frame in run_node(node).items())
    return recorder.facts()


def _name_and_version(path: str) -> tuple[str, tuple[int, int]]:
    found = _VERSIONED.fullmatch(path)
    return (found[1], (int(found[2] or 0), int(found[3] or 0))) if found else (path, (0, 0))
