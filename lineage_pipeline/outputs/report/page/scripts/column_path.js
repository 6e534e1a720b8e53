// A column's path up and down, as steps and as a picture.

import { edgesInto, edgesOutOf, kindOf, personalIn, placeAt } from "./graph.js";
import { edgeName, Picture } from "./picture.js";
import { datasetAddress } from "./route.js";

const CARDS_ON_A_SIDE = 22;
const ROWS_ON_A_SIDE = 90;

// Breadth first, visiting each column once, so that a cycle ends.
function walk(start, edgesAt, farEnd) {
  const depths = new Map([[start, 0]]);
  const steps = [];
  for (const [place, depth] of depths) {
    for (const edge of edgesAt(place)) {
      steps.push({ edge, depth: depth + 1 });
      const far = farEnd(edge);
      if (far?.column && !depths.has(far)) depths.set(far, depth + 1);
    }
  }
  return steps;
}

// What decides the rows of a table on the path bears on the column too. Those edges are shown, and not followed.
function rowDeciders(steps) {
  const found = new Map();
  for (const { edge, depth } of steps) {
    for (const other of edgesInto(placeAt(edge.dst))) {
      if (other.job === edge.job && other.role !== "REFERENCE" && !found.has(other)) found.set(other, depth);
    }
  }
  return [...found].map(([edge, depth]) => ({ edge, depth }));
}

export function columnPath(place, extent) {
  const wanted = (edges) => edges.filter((edge) => extent !== "direct" || kindOf(edge) === "direct");
  const up = walk(
    place,
    (at) => wanted(edgesInto(at)),
    (edge) => placeAt(edge.src, edge.src_column),
  );
  const down = walk(
    place,
    (at) => wanted(edgesOutOf(at)),
    (edge) => placeAt(edge.dst, edge.dst_column),
  );
  return { up: extent === "rows" ? [...up, ...rowDeciders(up)] : up, down };
}

function columnRow(picture, dataset, column) {
  const isPersonal = personalIn(dataset).some((tag) => tag.column === column);
  return picture.row(picture.node(dataset), column, {
    title: column ? `${column}${isPersonal ? " (PII)" : ""}` : "which rows",
    tip: column ? `${dataset.name}.${column}` : `The rows of ${dataset.name}`,
    address: datasetAddress(dataset, column),
    aside: !column,
  });
}

// A job has a row for each column that it fills, so no two columns' paths meet in it.
function drawStep(picture, edge, jobKeys) {
  const { job, src, src_column, dst, dst_column, expression } = edge;
  const name = edgeName(src, src_column, job, dst, dst_column);
  const key = edgeName(job.namespace, job, dst?.namespace, dst);
  const card = picture.node(job, jobKeys.get(key) ?? jobKeys.set(key, {}).get(key));
  const row = picture.row(card, dst_column, { title: "", tip: "", address: card.address, aside: !dst_column });
  if (kindOf(edge) === "direct" ? !row.isDirect : !row.title) {
    const title = dst_column ? (expression || dst_column).split(" \u2192 ").at(-1) : "filters, joins, groups";
    Object.assign(row, { title, tip: expression, isDirect: kindOf(edge) === "direct" });
  }
  const details = { kind: kindOf(edge), edges: [edge], doubtful: edge.basis.confidence === "speculative" };
  if (src) picture.arrow(columnRow(picture, src, src_column), row, { ...details, name });
  if (dst && edge.role !== "REFERENCE") {
    const onward = { ...details, kind: dst_column ? "direct" : "indirect", name: edgeName(job, dst, dst_column) };
    picture.arrow(row, columnRow(picture, dst, dst_column), onward);
  }
}

// The nearest steps first. `left` counts those that did not fit.
export function pathPicture({ dataset, column }, path, scale) {
  const picture = new Picture();
  const jobKeys = new Map();
  columnRow(picture, dataset, column).picked = true;
  let left = 0;
  for (const steps of [path.up, path.down]) {
    const [cards, parts] = [picture.cards.size, picture.parts];
    for (const { edge } of steps) {
      const isFull =
        picture.cards.size - cards >= CARDS_ON_A_SIDE * scale || picture.parts - parts >= ROWS_ON_A_SIDE * scale;
      if (isFull) left++;
      else if (edge.job) drawStep(picture, edge, jobKeys);
    }
  }
  return { picture, left };
}
