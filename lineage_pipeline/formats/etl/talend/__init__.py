"""Talend jobs. Each `.item` file is one job, read in its default context."""

import re

from lineage_pipeline.formats.etl.talend.components import add_node
from lineage_pipeline.formats.etl.talend.nodes import Process
from lineage_pipeline.formats.etl.talend.projects import is_superseded, labels_of
from lineage_pipeline.sdk.context import Context
from lineage_pipeline.sdk.documents import load_xml
from lineage_pipeline.sdk.model import Unread
from lineage_pipeline.sdk.plans import FileFacts


def read(text: str, context: Context) -> FileFacts:
    if not re.search(r"<(?:\w+:)?(?:ProcessType|JobletProcess)\b", text[:5000]):
        return FileFacts(unread=Unread("a Talend item that is no job"))
    if is_superseded(context.path, context.tree):
        return FileFacts(unread=Unread("a later version of this job lies beside it"))
    recorder = context.recorder
    recorder.job.kind, recorder.job.labels = "job", labels_of(context.tree)
    process = Process(load_xml(text, context.path), recorder)
    for node in process.nodes.values():
        with process.flow.step(node.name, after=node.parents):
            add_node(node)
    process.flow.record()
    return recorder.facts()
