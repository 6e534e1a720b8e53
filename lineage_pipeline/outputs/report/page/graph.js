// Turns the embedded tables into objects that point at each other.

const views = JSON.parse(document.getElementById("views").textContent);

function decodeTables({ tables, strings }) {
  const decoded = { strings };
  for (const [name, { rows }] of Object.entries(tables)) decoded[name] = rows.map(() => ({}));
  for (const [name, { fields, rows }] of Object.entries(tables)) {
    Object.entries(fields).forEach(([field, refersTo], position) => {
      const targets = decoded[refersTo];
      const resolve = (cell) =>
        Array.isArray(cell) ? cell.map(resolve) : targets && cell !== null ? targets[cell] : cell;
      decoded[name].forEach((record, row) => (record[field] = resolve(rows[row][position])));
    });
  }
  return decoded;
}

// Gives a function from a key to its records. The index is built when first asked, to keep opening quick.
function lookUp(records, keysOf) {
  let index;
  return (wanted) => {
    if (!index) {
      index = new Map();
      for (const record of records) {
        const keys = keysOf(record);
        for (const key of Array.isArray(keys) ? keys : [keys]) {
          if (!index.has(key)) index.set(key, []);
          index.get(key).push(record);
        }
      }
    }
    return index.get(wanted) ?? [];
  };
}

export const summary = views.summary;
export const graph = decodeTables(views);

export const flowsInto = lookUp(graph.flows, (flow) => flow.outputs);
export const flowsFrom = lookUp(graph.flows, (flow) => flow.inputs);
export const flowsOfJob = lookUp(graph.flows, (flow) => flow.job);
export const edgesOf = lookUp(graph.edges, (edge) => [edge.job, edge.dataset]);
export const callsOf = lookUp(graph.calls, (call) => [...new Set([call.caller, call.callee])]);
export const gapsOf = lookUp(graph.gaps, (gap) => [gap.job, gap.dataset]);
export const columnEdgesInto = lookUp(graph.column_edges, (edge) => edge.dst);
export const columnEdgesFrom = lookUp(graph.column_edges, (edge) => edge.src);
export const columnEdgesOfJob = lookUp(graph.column_edges, (edge) => edge.job);
const declaredColumns = lookUp(graph.columns, (column) => column.dataset);

export const jobCount = (flows) => new Set(flows.map((flow) => flow.job)).size;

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
