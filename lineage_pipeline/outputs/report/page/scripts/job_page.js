// One job: what it reads, writes and runs.

import { diagramPanel } from "./diagram.js";
import { panel } from "./dom.js";
import { columnEdgeTable, edgeTable, gapPanel, relationPanel } from "./edge_tables.js";
import { pickedEdgePanel } from "./evidence.js";
import { columnEdgesOfJob, edgesOf, gapsOf, relationsOf } from "./graph.js";
import { FLOW_LEGEND, nodeHeading, stage } from "./heading.js";
import { jobPicture } from "./neighbourhood.js";
import { viewTabs } from "./tabs.js";

export function jobPage(job) {
  const picture = jobPicture(job);
  const columnEdges = columnEdgesOfJob(job);
  return [
    nodeHeading(job),
    stage(diagramPanel(picture, { controls: viewTabs(), legend: FLOW_LEGEND }), pickedEdgePanel(picture)),
    gapPanel(gapsOf(job)),
    panel("Datasets", edgeTable(edgesOf(job), { omit: "job" })),
    relationPanel(relationsOf(job)),
    columnEdges.length > 0 && panel("Column edges", columnEdgeTable(columnEdges)),
  ];
}
