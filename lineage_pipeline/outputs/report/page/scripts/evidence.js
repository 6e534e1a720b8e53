// What stands behind an edge: its expression, confidence, reason and line.

import { code, counted, element, fill, muted, panel, small } from "./dom.js";
import { columnEdgesUnder, kindOf, waypointsOf } from "./graph.js";
import { breakable, citation, columnLink, lineLink, nodeLink } from "./links.js";
import { amended, route } from "./route.js";

const ROLE_NAMES = { IDENTITY: "copy", TRANSFORMATION: "transform", AGGREGATION: "aggregate", REFERENCE: "named only" };

export const inWords = (name) => name.toLowerCase().replaceAll("_", " ");
export const roleName = ({ role }) => ROLE_NAMES[role] ?? inWords(role);
export const tier = (confidence) => element("span", { class: `tier ${confidence}` }, confidence);

export function sourceEnd({ src, src_column, named }) {
  return src ? [columnLink(src, src_column), !named && muted(" (through *)")] : muted("no column");
}

export function targetEnd({ dst, dst_column, role }) {
  if (!dst) return dst_column || muted("a query");
  return dst_column ? columnLink(dst, dst_column) : muted(role === "REFERENCE" ? "no column" : "which rows");
}

// The routines and ephemeral models that the value passes through, from the source to the target.
export const waypointLines = (edge) =>
  waypointsOf(edge).map(({ job, expression, evidence }) =>
    small("through ", breakable(job), ": ", code(expression), " at ", lineLink(evidence, true)),
  );

const columnEdgeItem = (edge) =>
  element(
    "li",
    {},
    sourceEnd(edge),
    " \u2192 ",
    targetEnd(edge),
    small(`${roleName(edge)}, ${kindOf(edge)}, `, tier(edge.basis.confidence), " ", code(edge.expression)),
    small(lineLink(edge.evidence, true)),
    waypointLines(edge),
  );

// Its items are made when it opens, since a table may show a hundred of these.
export function columnEdgeFold(edge) {
  const edges = columnEdgesUnder(edge);
  const list = element("ul", { class: "folded" });
  const toggle = () => list.childElementCount || fill(list, edges.map(columnEdgeItem));
  return (
    edges.length > 0 &&
    element("details", { toggle }, element("summary", {}, counted(edges.length, "column edge")), list)
  );
}

function sentence(edge) {
  if ("role" in edge)
    return [sourceEnd(edge), " \u2192 ", targetEnd(edge), muted(` ${roleName(edge)}, ${kindOf(edge)}`)];
  return [nodeLink(edge.job ?? edge.subject), ` ${inWords(edge.kind)} `, nodeLink(edge.dataset ?? edge.object)];
}

const edgeEvidence = (edge) =>
  element(
    "article",
    {},
    element("p", {}, sentence(edge)),
    edge.expression && element("p", {}, code(edge.expression)),
    element("p", {}, tier(edge.basis.confidence), `: ${edge.basis.reason}`),
    element("blockquote", {}, citation(edge.evidence)),
    waypointLines(edge),
    edge.dataset && columnEdgeFold(edge),
  );

// For the arrow that the address names, if there is one.
export function pickedEdgePanel(picture) {
  const arrows = [...(picture?.arrows.values() ?? [])].filter(({ name }) => name && name === route().get("edge"));
  const edges = new Set(arrows.flatMap((arrow) => arrow.edges));
  const close = element("a", { class: "close", href: amended({ edge: null }) }, "Close");
  return edges.size > 0 && panel("Evidence", close, [...edges].map(edgeEvidence));
}
