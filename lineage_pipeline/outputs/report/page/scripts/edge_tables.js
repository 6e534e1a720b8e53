// The tables of cited edges and of gaps.

import { graph } from "./data.js";
import { code, element, panel, small } from "./dom.js";
import { columnEdgeFold, inWords, roleName, sourceEnd, targetEnd, tier, waypointLines } from "./evidence.js";
import { kindOf } from "./graph.js";
import { citation, lineLink, lineOf, nodeLink } from "./links.js";
import { table } from "./table.js";

const sourceColumn = {
  title: "Source",
  hidden: true,
  facet: true,
  value: ({ evidence }) => evidence.source?.name ?? "",
  possible: () => graph.sources.map(({ name }) => name),
};
const confidenceColumn = {
  title: "Confidence",
  style: "narrow",
  facet: true,
  value: ({ basis }) => basis.confidence,
  possible: () => graph.bases.map(({ confidence }) => confidence),
  cell: ({ basis }) => [tier(basis.confidence), basis.confidence !== "grounded" && small(basis.reason)],
};
const nodeColumn = (title, nodeOf) => ({
  title,
  style: "wide",
  value: (record) => nodeOf(record)?.name,
  cell: (record) => nodeLink(nodeOf(record)),
});

// Reads, writes and relations. The node whose page this is has no column.
export function edgeTable(edges, { omit, ...options } = {}) {
  const columns = [
    omit !== "job" && nodeColumn("Job", (edge) => edge.job ?? edge.subject),
    { title: "Kind", style: "short", facet: true, value: (edge) => inWords(edge.kind) },
    omit !== "dataset" && nodeColumn(omit ? "Dataset" : "Dataset or job", (edge) => edge.dataset ?? edge.object),
    confidenceColumn,
    {
      title: "Line",
      style: "wide",
      value: (edge) => lineOf(edge.evidence),
      cell: (edge) => [citation(edge.evidence), edge.dataset && columnEdgeFold(edge)],
    },
    sourceColumn,
  ];
  const rows = omit ? [...edges].sort((a, b) => b.kind.localeCompare(a.kind)) : edges;
  return table(columns, rows, { empty: "Nothing is read or written here.", ...options });
}

// `depths` holds each edge's distance from the picked column, if there is one.
export function columnEdgeTable(edges, { depths, ...options } = {}) {
  const columns = [
    depths &&
      edges.some((edge) => depths.get(edge) > 1) && {
        title: "Step",
        style: "short",
        value: (edge) => depths.get(edge),
      },
    {
      title: "From",
      start: (edge) => edge.src?.name,
      value: (edge) => (edge.src ? `${edge.src.name}.${edge.src_column}` : ""),
      cell: (edge) => [sourceEnd(edge), edge.src && small(nodeLink(edge.src))],
    },
    {
      title: "To",
      start: (edge) => edge.dst?.name,
      value: ({ dst, dst_column }) => (dst && dst_column ? `${dst.name}.${dst_column}` : (dst?.name ?? dst_column)),
      cell: (edge) => [targetEnd(edge), small(nodeLink(edge.dst ?? edge.job))],
    },
    { title: "Role", style: "short", value: roleName, cell: (edge) => [roleName(edge), small(kindOf(edge))] },
    { title: "Kind", hidden: true, facet: true, value: kindOf, possible: () => ["direct", "indirect", "reference"] },
    confidenceColumn,
    {
      title: "Expression",
      style: "wide",
      value: (edge) => edge.expression,
      cell: (edge) => [
        element("span", { title: edge.evidence.snippet }, code(edge.expression || edge.evidence.snippet)),
        small(lineLink(edge.evidence)),
        waypointLines(edge),
      ],
    },
    { title: "Line", hidden: true, value: (edge) => lineOf(edge.evidence) },
    sourceColumn,
  ];
  return table(columns, edges, options);
}

export function gapTable(gaps, options) {
  const columns = [
    { title: "Kind", style: "short", facet: true, value: (gap) => inWords(gap.code) },
    { title: "Where", style: "wide", value: (gap) => lineOf(gap.evidence), cell: (gap) => lineLink(gap.evidence) },
    { title: "Reason", value: (gap) => gap.reason, cell: (gap) => [gap.reason, small(gap.fix)] },
    nodeColumn("Touches", (gap) => gap.dataset ?? gap.job),
    sourceColumn,
  ];
  return table(columns, gaps, { empty: "There are no gaps.", ...options });
}

export const gapPanel = (gaps) => gaps.length > 0 && panel("\u26a0 Gaps that may hide lineage here", gapTable(gaps));
export const relationPanel = (related) => related.length > 0 && panel("Relations", edgeTable(related));
