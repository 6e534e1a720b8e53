// All datasets, jobs, edges and gaps, and those of one group.

import { graph } from "./data.js";
import { diagramPanel } from "./diagram.js";
import { element, note, panel, small } from "./dom.js";
import { columnEdgeTable, edgeTable, gapPanel, gapTable } from "./edge_tables.js";
import { inWords, pickedEdgePanel } from "./evidence.js";
import { flowsFrom, flowsInto, flowsOfJob, gapsOf, jobCount, relations, sourcesOf } from "./graph.js";
import { FLOW_LEGEND, stage } from "./heading.js";
import { nodeLink } from "./links.js";
import { groupPicture } from "./neighbourhood.js";
import { table } from "./table.js";
import { viewTabs } from "./tabs.js";

const kindColumn = { title: "Kind", style: "short", facet: true, value: (node) => inWords(node.kind) };
const ownerColumn = (nodes) =>
  nodes.some((node) => node.owners.length) && { title: "Owner", value: (node) => node.owners.join(", ") };
const gapCountColumn = { title: "Gaps", style: "number", value: (node) => gapsOf(node).length };

export function datasetTable(datasets, { brief, ...options } = {}) {
  const columns = [
    {
      title: "Dataset",
      value: (dataset) => dataset.name,
      cell: (dataset) => [nodeLink(dataset), dataset.description && small(dataset.description.slice(0, 140))],
    },
    !brief && { title: "Namespace", value: (dataset) => dataset.namespace },
    kindColumn,
    !brief && ownerColumn(datasets),
    { title: "Writers", style: "number", value: (dataset) => jobCount(flowsInto(dataset)) },
    { title: "Readers", style: "number", value: (dataset) => jobCount(flowsFrom(dataset)) },
    !brief && gapCountColumn,
    { title: "Source", hidden: true, facet: true, value: sourcesOf },
  ];
  return table(columns, datasets, { empty: "No dataset was found.", ...options });
}

function jobTable(jobs, options) {
  const count = (side) => (job) => new Set(flowsOfJob(job).flatMap((flow) => flow[side])).size;
  const columns = [
    { title: "Job", value: (job) => job.name, cell: nodeLink },
    { title: "Source", style: "short", facet: true, value: (job) => job.namespace },
    kindColumn,
    ownerColumn(jobs),
    { title: "Reads", style: "number", value: count("inputs") },
    { title: "Writes", style: "number", value: count("outputs") },
    gapCountColumn,
  ];
  return table(columns, jobs, { empty: "No job was found.", ...options });
}

const LISTS = {
  datasets: ["Datasets", (options) => datasetTable(graph.datasets, options)],
  jobs: ["Jobs", (options) => jobTable(graph.jobs, options)],
  edges: ["Table edges", (options) => edgeTable([...graph.edges, ...relations], options)],
  column_edges: ["Column edges", (options) => columnEdgeTable(graph.column_edges, options)],
  gaps: ["Gaps", (options) => gapTable(graph.gaps, options)],
};

export function listPage(name) {
  if (!Object.hasOwn(LISTS, name)) return null;
  const [title, content] = LISTS[name];
  return [element("h1", {}, title), panel(null, content({ name, pageSize: 50 }))];
}

export function groupPage({ name, namespace, datasets, gaps }) {
  const picture = groupPicture(datasets);
  return [
    element("div", {}, element("h1", {}, name), note(`in ${namespace}`)),
    stage(diagramPanel(picture, { controls: viewTabs(), legend: FLOW_LEGEND }), pickedEdgePanel(picture)),
    panel("Datasets", datasetTable(datasets, { name: "datasets", pageSize: 50 })),
    gapPanel(gaps),
  ];
}
