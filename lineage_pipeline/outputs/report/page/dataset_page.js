// One dataset: its neighbourhood and columns, and the picked column's edges up and down.

import { diagramPanel } from "./diagram.js";
import { code, element, muted, note, panel } from "./dom.js";
import { columnEdges, gapPanel, tableEdges } from "./edge_tables.js";
import { columnEdgesInto, columnsOf, edgesOf, flowsInto, gapsOf } from "./graph.js";
import { datasetAddress, datasetLink, placeLink } from "./links.js";
import { datasetNeighbourhood, downstreamSteps, upstreamSteps } from "./walks.js";

export function datasetPage(dataset, columnName) {
  const columns = columnsOf(dataset);
  const column = columns.find(({ name }) => name === columnName);
  const path = column && { up: upstreamSteps(dataset, column.name), down: downstreamSteps(dataset, column.name) };
  const gaps = new Set([dataset, ...flowsInto(dataset).map((flow) => flow.job)].flatMap(gapsOf));
  return [
    datasetHeading(dataset),
    diagramPanel(dataset, (levels) => datasetNeighbourhood(dataset, levels), path && nodesOnPath(dataset, path)),
    element(
      "div",
      { class: "master-detail" },
      columnList(dataset, columns, column),
      element(
        "div",
        { class: "stack" },
        column ? columnPanels(column, path) : datasetPanels(dataset),
        gapPanel([...gaps]),
      ),
    ),
  ];
}

function datasetHeading(dataset) {
  const { name, kind, namespace, declared_at, description, symlinks, possible_aliases } = dataset;
  const listed = (items) => items.map((item, position) => [position > 0 && ", ", item]);
  return element(
    "div",
    {},
    element("h1", {}, name),
    note(`${kind} in ${namespace}`, declared_at && [", declared at ", placeLink(declared_at)]),
    description && element("p", {}, description),
    symlinks.length > 0 && note("Also known as ", listed(symlinks.map(code))),
    possible_aliases.length > 0 && note("May be the same data as ", listed(possible_aliases.map(datasetLink))),
  );
}

// Picking the picked column again goes back to the whole dataset.
function columnList(dataset, columns, picked) {
  const entries = columns.map((column) =>
    element(
      "a",
      {
        href: datasetAddress(dataset, column !== picked && column.name),
        title: column.description,
        "aria-current": column === picked && "true",
      },
      element("span", {}, column.name),
      muted(column.type),
    ),
  );
  const caveat = columns.length ? "No source lists them all, so there may be more." : "No source lists or names any.";
  return panel("Columns", element("div", { class: "columns" }, entries), !dataset.complete && note(caveat));
}

function datasetPanels(dataset) {
  const onRows = columnEdgesInto(dataset).filter((edge) => !edge.dst_column && edge.role !== "REFERENCE");
  return [
    panel("Jobs that write or read it", tableEdges(edgesOf(dataset), "job")),
    onRows.length > 0 && panel("Columns that decide its rows", columnEdges(onRows.map((edge) => ({ edge })))),
  ];
}

function columnPanels({ name, description }, { up, down }) {
  return [
    panel(`Where ${name} comes from`, description && note(description), columnEdges(up, "No scanned code writes it.")),
    panel(`Where ${name} goes`, columnEdges(down, "No scanned code reads it.")),
  ];
}

function nodesOnPath(dataset, { up, down }) {
  return new Set([dataset, ...[...up, ...down].flatMap(({ edge }) => [edge.src, edge.job, edge.dst])]);
}
