// The tables of cited edges and of gaps.

import { code, element, muted, panel, small } from "./dom.js";
import { citation, columnLink, datasetLink, jobLink, placeLink, placeOf } from "./links.js";
import { table } from "./table.js";

const ROLES = {
  IDENTITY: ["copy", "direct"],
  TRANSFORMATION: ["transform", "direct"],
  AGGREGATION: ["aggregate", "direct"],
  REFERENCE: ["named only", "reference"],
};
const roleOf = (edge) => ROLES[edge.role] ?? [edge.role.toLowerCase().replace("_", " "), "indirect"];

export const gapName = (gapCode) => gapCode.replaceAll("_", " ");
export const tier = (confidence, reason) => element("span", { class: `tier ${confidence}`, title: reason }, confidence);

const confidenceColumn = (edgeOf) => ({
  title: "Confidence",
  style: "short",
  value: (record) => edgeOf(record).basis.confidence,
  cell: (record) => tier(edgeOf(record).basis.confidence, edgeOf(record).basis.reason),
});

const citedColumns = [
  confidenceColumn((edge) => edge),
  { title: "Line", value: (edge) => placeOf(edge.evidence), cell: (edge) => citation(edge.evidence) },
];

// `other` is the end to name: "job" on a dataset's page, "dataset" on a job's.
export function tableEdges(edges, other) {
  const link = other === "job" ? jobLink : datasetLink;
  const columns = [
    {
      title: other === "job" ? "Job" : "Dataset",
      style: "wide",
      value: (edge) => edge[other]?.name,
      cell: (edge) => link(edge[other]),
    },
    { title: "Access", style: "short", value: (edge) => edge.kind },
    ...citedColumns,
  ];
  const writesFirst = [...edges].sort((a, b) => b.kind.localeCompare(a.kind));
  return table(columns, writesFirst, { empty: "Nothing is read or written here." });
}

export function callEdges(calls) {
  const end = (title, field) => ({ title, value: (call) => call[field]?.name, cell: (call) => jobLink(call[field]) });
  return table([end("Caller", "caller"), end("Runs", "callee"), ...citedColumns], calls);
}

function source({ src, src_column, named }) {
  if (!src) return muted("no column");
  return [columnLink(src, src_column), !named && muted(" (through *)"), small(datasetLink(src))];
}

function target({ dst, dst_column, role, job }) {
  if (!dst) return [dst_column || muted("a query"), small(jobLink(job))];
  const column = dst_column ? columnLink(dst, dst_column) : muted(role === "REFERENCE" ? "no column" : "which rows");
  return [column, small(datasetLink(dst))];
}

// A step is a column edge, with its distance from the picked column if there is one.
export function columnEdges(steps, empty) {
  const columns = [
    steps.some((step) => step.depth > 1) && { title: "Step", style: "short", value: (step) => step.depth },
    {
      title: "From",
      value: ({ edge }) => `${edge.src?.name ?? ""}.${edge.src_column}`,
      cell: ({ edge }) => source(edge),
    },
    {
      title: "To",
      value: ({ edge }) => `${edge.dst?.name ?? ""}.${edge.dst_column}`,
      cell: ({ edge }) => target(edge),
    },
    {
      title: "Role",
      style: "short",
      value: ({ edge }) => roleOf(edge).join(" "),
      cell: ({ edge }) => [roleOf(edge)[0], small(roleOf(edge)[1])],
    },
    confidenceColumn((step) => step.edge),
    {
      title: "Expression and line",
      style: "wide",
      value: ({ edge }) => `${edge.expression} ${placeOf(edge.evidence)}`,
      cell: ({ edge }) => [
        element("span", { title: edge.evidence.snippet }, code(edge.expression || edge.evidence.snippet)),
        small(placeLink(edge.evidence)),
      ],
    },
  ];
  return table(columns.filter(Boolean), steps, { empty });
}

export function gapTable(gaps, options) {
  const columns = [
    { title: "Gap", style: "short", value: (gap) => gapName(gap.code) },
    { title: "Where", style: "wide", value: (gap) => placeOf(gap.evidence), cell: (gap) => placeLink(gap.evidence) },
    { title: "Reason and fix", value: (gap) => gap.reason, cell: (gap) => [gap.reason, small(gap.fix)] },
    {
      title: "Touches",
      style: "wide",
      value: (gap) => (gap.dataset ?? gap.job)?.name,
      cell: (gap) => datasetLink(gap.dataset) || jobLink(gap.job),
    },
  ];
  return table(columns, gaps, { empty: "There are no gaps.", ...options });
}

export const gapPanel = (gaps) => gaps.length > 0 && panel("Gaps that may hide lineage here", gapTable(gaps));
