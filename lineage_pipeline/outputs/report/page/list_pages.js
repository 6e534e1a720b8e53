// All datasets, all jobs and all gaps.

import { element, panel } from "./dom.js";
import { gapName, gapTable } from "./edge_tables.js";
import { flowsFrom, flowsInto, flowsOfJob, gapsOf, graph, jobCount } from "./graph.js";
import { datasetLink, jobLink } from "./links.js";
import { table } from "./table.js";

const LONG_PAGES = { pageSize: 100 };
const gapCountColumn = { title: "Gaps", style: "number", value: (node) => gapsOf(node).length };

export function datasetTable(datasets, { full, ...options } = {}) {
  const columns = [
    { title: "Dataset", value: (dataset) => dataset.name, cell: datasetLink },
    full && { title: "Namespace", value: (dataset) => dataset.namespace },
    { title: "Kind", style: "short", value: (dataset) => dataset.kind },
    { title: "Writers", style: "number", value: (dataset) => jobCount(flowsInto(dataset)) },
    { title: "Readers", style: "number", value: (dataset) => jobCount(flowsFrom(dataset)) },
    full && gapCountColumn,
  ];
  return table(columns.filter(Boolean), datasets, { empty: "No dataset was found.", ...options });
}

function jobTable(jobs) {
  const distinct = (side) => (job) => new Set(flowsOfJob(job).flatMap((flow) => flow[side])).size;
  const columns = [
    { title: "Job", value: (job) => job.name, cell: jobLink },
    { title: "Source", style: "short", value: (job) => job.namespace },
    { title: "Kind", style: "short", value: (job) => job.kind },
    { title: "Reads", style: "number", value: distinct("inputs") },
    { title: "Writes", style: "number", value: distinct("outputs") },
    gapCountColumn,
  ];
  return table(columns, jobs, { empty: "No job was found.", ...LONG_PAGES });
}

const listPage = (title, content) => [element("h1", {}, title), panel(null, content)];

export const datasetsPage = () => listPage("Datasets", datasetTable(graph.datasets, { full: true, ...LONG_PAGES }));
export const jobsPage = () => listPage("Jobs", jobTable(graph.jobs));

export function gapsPage(gapCode) {
  const gaps = graph.gaps.filter((gap) => !gapCode || gap.code === gapCode);
  return listPage(gapCode ? `Gaps: ${gapName(gapCode)}` : "Gaps", gapTable(gaps, LONG_PAGES));
}
