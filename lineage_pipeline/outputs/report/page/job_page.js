// One job: what it reads, writes and runs.

import { diagramPanel } from "./diagram.js";
import { element, note, panel } from "./dom.js";
import { callEdges, columnEdges, gapPanel, tableEdges } from "./edge_tables.js";
import { callsOf, columnEdgesOfJob, edgesOf, gapsOf } from "./graph.js";
import { placeLink } from "./links.js";
import { jobNeighbourhood } from "./walks.js";

export function jobPage(job) {
  const calls = callsOf(job);
  const steps = columnEdgesOfJob(job).map((edge) => ({ edge }));
  return [
    element(
      "div",
      {},
      element("h1", {}, job.name),
      note(job.dialect && `${job.dialect} `, `${job.kind} in ${job.namespace}, at `, placeLink(job.declared_at)),
      job.description && element("p", {}, job.description),
    ),
    diagramPanel(job, () => jobNeighbourhood(job)),
    panel("Datasets", tableEdges(edgesOf(job), "dataset")),
    calls.length > 0 && panel("Calls", callEdges(calls)),
    gapPanel(gapsOf(job)),
    steps.length > 0 && panel("Column edges", columnEdges(steps)),
  ];
}
