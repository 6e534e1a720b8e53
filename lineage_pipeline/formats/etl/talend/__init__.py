"""Talend jobs. Each `.item` file is one job, read in its default context."""

import re

from lineage_pipeline.core.model.settings import ReadOptions as ReadOptions
from lineage_pipeline.core.model.unread import Unread
from lineage_pipeline.core.plan.facts import FileFacts
from lineage_pipeline.formats.etl.talend.components import run_node
from lineage_pipeline.formats.etl.talend.nodes import Job
from lineage_pipeline.formats.etl.talend.projects import is_superseded, labels_of
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import load_xml
from lineage_pipeline.sdk.program.components import in_order
from lineage_pipeline.sdk.program.recorder import Frame
from lineage_pipeline.sdk.program.recorder import Recorder as Recorder
from lineage_pipeline.sdk.tree import Tree as Tree


def read(text: str, context: Context) -> FileFacts:
    if not re.search(r"<(?:\w+:)?(?:ProcessType|JobletProcess)\b", text[:5000]):
        return FileFacts(unread=Unread("a Talend item that is no job"))
    if is_superseded(context.path, context.tree):
        return FileFacts(unread=Unread("a later version of this job lies beside it"))
    recorder = context.recorder
    recorder.finds_unplaced = True
    recorder.job.kind, recorder.job.labels = "job", labels_of(context.tree)
    job, flows = Job(load_xml(text, context.path), recorder), dict[tuple[str, str], Frame]()
    for key in in_order({key: node.parents for key, node in job.nodes.items()}):
        node = job.nodes[key]
        arrived = ((link.get("label"), flows.get((link.get("source"), link.get("label")))) for link in node.incoming)
        node.inputs = {label: frame for label, frame in arrived if frame}
        flows.update(((key, label), frame) for label, frame in run_node(node).items())
    return recorder.facts()
