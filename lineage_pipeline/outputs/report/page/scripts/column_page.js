// One column: its path up and down, and what a change to it would do.

import { columnPath, pathPicture } from "./column_path.js";
import { gapsAround } from "./dataset_page.js";
import { diagramPanel } from "./diagram.js";
import { counted, element, panel, switcher } from "./dom.js";
import { columnEdgeTable, gapPanel } from "./edge_tables.js";
import { pickedEdgePanel } from "./evidence.js";
import { columnsOf, distinct, gapsOf, placeAt } from "./graph.js";
import { nodeHeading, stage } from "./heading.js";
import { impactPanel } from "./impact_panel.js";
import { amended, datasetAddress, goTo, route } from "./route.js";

const EXTENTS = { direct: "Direct", indirect: "+ Indirect", rows: "+ Upstream filters and joins" };
const PATH_LEGEND =
  "Solid: the value flows. Dashed: it decides a value or the rows. Dotted: it is only named. " +
  "Click an arrow for its evidence, or a column to follow it. Drag to move.";

export function columnPage(dataset, column) {
  const place = placeAt(dataset, column.name);
  const extent = route().get("edges") ?? "indirect";
  const scale = Number(route().get("scale")) || 1;
  const path = columnPath(place, extent);
  const { picture, left } = pathPicture(place, path, scale);
  const controls = [
    columnMenu(dataset, column),
    switcher(Object.entries(EXTENTS).map(([key, title]) => [title, amended({ edges: key }), key === extent])),
    left > 0 && element("a", { href: amended({ scale: scale * 2 }) }, `Draw more (${counted(left, "edge")} left)`),
  ];
  const jobsOnPath = distinct([...path.up, ...path.down].map(({ edge }) => edge.job));
  return [
    nodeHeading(dataset, column),
    stage(
      [
        diagramPanel(picture, { controls, legend: PATH_LEGEND }),
        panel(`Where ${column.name} comes from`, stepTable(path.up, "No scanned code writes it.")),
        panel(`Where ${column.name} goes`, stepTable(path.down, "No scanned code reads it.")),
      ],
      pickedEdgePanel(picture) || impactPanel(place),
    ),
    gapPanel(distinct([...gapsAround(dataset), ...jobsOnPath.flatMap(gapsOf)])),
  ];
}

function stepTable(steps, empty) {
  const depths = new Map(steps.map(({ edge, depth }) => [edge, depth]));
  return columnEdgeTable([...depths.keys()], { depths, empty });
}

function columnMenu(dataset, picked) {
  const columns = columnsOf(dataset);
  const change = ({ target }) => goTo(datasetAddress(dataset, columns[target.selectedIndex].name));
  const option = ({ name }) => element("option", { selected: name === picked.name && "selected" }, name);
  return element("select", { "aria-label": "Column", change }, columns.map(option));
}
