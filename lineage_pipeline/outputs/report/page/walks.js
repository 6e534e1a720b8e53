// Walks up and down from a dataset or a column.

import { columnEdgesFrom, columnEdgesInto, flowsFrom, flowsInto, flowsOfJob } from "./graph.js";

const MOST_PER_LEVEL = 14;

const UP = {
  flows: flowsInto,
  beyond: (flow) => flow.inputs,
  arrow: (near, far) => [far, near],
  edges: (dataset, column) => columnEdgesInto(dataset).filter((edge) => edge.dst_column === column),
  farEnd: (edge) => [edge.src, edge.src_column],
};
const DOWN = {
  flows: flowsFrom,
  beyond: (flow) => flow.outputs,
  arrow: (near, far) => [near, far],
  edges: (dataset, column) => columnEdgesFrom(dataset).filter((edge) => edge.src_column === column),
  farEnd: (edge) => [edge.dst, edge.dst_column],
};

// A neighbourhood is arrows between datasets and flows. `cut` says that nearest neighbours were left out.
export function datasetNeighbourhood(dataset, levels) {
  const sides = [UP, DOWN].map((direction) => oneSide(dataset, direction, levels));
  return { arrows: sides.flatMap((side) => side.arrows), cut: sides.some((side) => side.cut) };
}

export function jobNeighbourhood(job) {
  const sides = [UP, DOWN].map((direction) =>
    flowsOfJob(job).flatMap((flow) => direction.beyond(flow).map((dataset) => direction.arrow(flow, dataset))),
  );
  return {
    arrows: sides.flatMap((arrows) => arrows.slice(0, MOST_PER_LEVEL)),
    cut: sides.some((arrows) => arrows.length > MOST_PER_LEVEL),
  };
}

// A further level is drawn whole or not at all.
function oneSide(start, direction, levels) {
  const seen = new Set([start]);
  let level = nextLevel([start], direction, seen);
  const side = { arrows: level.arrows, cut: level.cut };
  for (let depth = 2; depth <= levels && !level.cut; depth++) {
    level = nextLevel(level.datasets, direction, seen);
    if (!level.cut) side.arrows.push(...level.arrows);
  }
  return side;
}

function nextLevel(frontier, direction, seen) {
  const level = { arrows: [], datasets: [], cut: false };
  const flows = new Set();
  for (const near of frontier) {
    for (const flow of direction.flows(near)) {
      if (!flows.has(flow) && Math.max(flows.size, level.datasets.length) >= MOST_PER_LEVEL) {
        return { ...level, cut: true };
      }
      flows.add(flow);
      level.arrows.push(direction.arrow(near, flow));
      for (const far of direction.beyond(flow)) {
        if (!seen.has(far)) {
          if (level.datasets.length >= MOST_PER_LEVEL) return { ...level, cut: true };
          seen.add(far);
          level.datasets.push(far);
        }
        level.arrows.push(direction.arrow(flow, far));
      }
    }
  }
  return level;
}

export const upstreamSteps = (dataset, column) => columnSteps(dataset, column, UP);
export const downstreamSteps = (dataset, column) => columnSteps(dataset, column, DOWN);

// Breadth first, visiting each column once, so that a cycle ends.
function columnSteps(start, startColumn, direction) {
  const seen = new Map([[start, new Set([startColumn])]]);
  const queue = [[start, startColumn, 1]];
  const steps = [];
  for (const [dataset, column, depth] of queue) {
    for (const edge of direction.edges(dataset, column)) {
      steps.push({ edge, depth });
      const [far, farColumn] = direction.farEnd(edge);
      if (!far || !farColumn || seen.get(far)?.has(farColumn)) continue;
      seen.set(far, (seen.get(far) ?? new Set()).add(farColumn));
      queue.push([far, farColumn, depth + 1]);
    }
  }
  return steps;
}
