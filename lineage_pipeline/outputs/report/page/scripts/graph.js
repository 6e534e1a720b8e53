// What touches what.

import { graph, referringBy } from "./data.js";

export function grouped(records, keysOf) {
  const groups = new Map();
  const add = (key, record) => groups.get(key)?.push(record) ?? groups.set(key, [record]);
  for (const record of records) {
    const keys = keysOf(record);
    if (Array.isArray(keys)) for (const key of keys) add(key, record);
    else add(keys, record);
  }
  return groups;
}

// Gives a function from a key to its records. The index is built when first asked.
function lookUp(records, keysOf) {
  let index;
  return (wanted) => {
    index ??= grouped(records, keysOf);
    return index.get(wanted) ?? [];
  };
}

export const distinct = (items) => [...new Set(items)];

export const flowsInto = lookUp(graph.flows, (flow) => flow.outputs);
export const flowsFrom = lookUp(graph.flows, (flow) => flow.inputs);
export const flowsOfJob = lookUp(graph.flows, (flow) => flow.job);
export const edgesOf = lookUp(graph.edges, (edge) => [edge.job, edge.dataset]);
export const gapsOf = lookUp(graph.gaps, (gap) => [gap.job, gap.dataset]);
export const personalIn = lookUp(graph.personal, (tag) => tag.dataset);
export const columnEdgesInto = referringBy("column_edges", "dst");
export const columnEdgesFrom = referringBy("column_edges", "src");
export const columnEdgesOfJob = referringBy("column_edges", "job");
export const waypointsOf = lookUp(graph.waypoints, (waypoint) => waypoint.edge);
const declaredColumns = referringBy("columns", "dataset");
const namesakes = lookUp([...graph.datasets, ...graph.jobs], (node) => node.name);

// Each reads as a sentence: `subject` executes, depends on or runs as `object`.
export const relations = [
  ...graph.calls.map(({ caller, callee, basis, evidence }) => ({
    subject: caller,
    kind: "executes",
    object: callee,
    basis,
    evidence,
  })),
  ...graph.relations.map(({ job, dataset, kind, other_job, other_dataset, basis, evidence }) => ({
    subject: job ?? dataset,
    kind,
    object: other_job ?? other_dataset,
    basis,
    evidence,
  })),
].filter(({ subject, object }) => subject && object);
export const relationsOf = lookUp(relations, ({ subject, object }) => distinct([subject, object]));

export const isJob = (node) => "dialect" in node;
export const jobCount = (flows) => new Set(flows.map((flow) => flow.job)).size;
export const findNode = (name, namespace, wantsJob) =>
  namesakes(name).find((node) => node.namespace === namespace && isJob(node) === wantsJob);
export const accessOf = (job, kind, dataset) =>
  edgesOf(job).find((edge) => edge.kind === kind && edge.dataset === dataset);
export const columnEdgesUnder = ({ job, kind, dataset }) =>
  columnEdgesOfJob(job).filter((edge) => (kind === "reads" ? edge.src : edge.dst) === dataset);
export const sourcesOf = (dataset) =>
  distinct([dataset.declared_at?.source?.name, ...edgesOf(dataset).map((edge) => edge.job?.namespace)]).filter(Boolean);

// The declared columns, then those that only statements name.
export function columnsOf(dataset) {
  const declared = declaredColumns(dataset);
  const named = new Set();
  for (const edge of columnEdgesInto(dataset)) named.add(edge.dst_column);
  for (const edge of columnEdgesFrom(dataset)) named.add(edge.src_column);
  for (const { name } of declared) named.delete(name);
  named.delete("");
  return [...declared, ...[...named].sort().map((name) => ({ dataset, name }))];
}

// One object for each column, so that it can be a key. With no column, it is the dataset's rows.
const knownPlaces = new Map();
export function placeAt(dataset, column = "") {
  if (!dataset) return null;
  if (!knownPlaces.has(dataset)) knownPlaces.set(dataset, new Map());
  const columns = knownPlaces.get(dataset);
  if (!columns.has(column)) columns.set(column, { dataset, column });
  return columns.get(column);
}
export const edgesOutOf = ({ dataset, column }) =>
  columnEdgesFrom(dataset).filter((edge) => edge.src_column === column);
export const edgesInto = ({ dataset, column }) => columnEdgesInto(dataset).filter((edge) => edge.dst_column === column);

const DIRECT_ROLES = new Set(["IDENTITY", "TRANSFORMATION", "AGGREGATION"]);
export const kindOf = ({ role }) =>
  DIRECT_ROLES.has(role) ? "direct" : role === "REFERENCE" ? "reference" : "indirect";
