// Draws a neighbourhood left to right, on the page's one Cytoscape instance.

import { element, note, panel } from "./dom.js";
import { gapsOf } from "./graph.js";
import { datasetAddress, jobAddress } from "./links.js";

const LONGEST_LINE = 34;
const FONT_SIZE = 12;
const FONT = "system-ui, sans-serif";
const MARGIN = 16;
const SMALLEST_LEGIBLE_ZOOM = 0.8;
const TALLEST = 720;
const LAYOUT = { name: "dagre", rankDir: "LR", nodeSep: 10, rankSep: 44, fit: false };

export const canDraw = typeof window.cytoscape === "function";
const canvas = element("div", {
  class: "canvas",
  role: "img",
  "aria-label": "Neighbourhood; the tables below list it",
});
// Cytoscape destroys itself when its container leaves its parent, so it is the parent that moves between pages.
const frame = element("div", {}, canvas);
const ruler = document.createElement("canvas").getContext("2d");
let instance;
let drawnFor;

// `picked` is a dataset or a job. `lit`, if given, holds the datasets and jobs on a column's path.
export function diagramPanel(picked, neighbourhood, lit) {
  const { arrows, cut } = neighbourhood(1);
  if (!canDraw || !arrows.length) return null;
  // Drawing needs the canvas to be in the page, which it is once the caller has returned.
  queueMicrotask(() => {
    if (drawnFor !== picked) {
      draw(picked, neighbourhood(2).arrows);
      if (instance.zoom() < SMALLEST_LEGIBLE_ZOOM) draw(picked, arrows);
    }
    light(lit);
  });
  const legend = "Boxes are datasets and pills are jobs; \u26a0 marks a gap. Click one to go there.";
  return panel(null, frame, note(cut && "Some neighbours are left out here: the tables below list them. ", legend));
}

function draw(picked, arrows) {
  instance ??= createInstance();
  drawnFor = picked;
  instance.elements().remove();
  instance.add(elementsOf(picked, arrows));
  instance.layout(LAYOUT).run();
  // From side to side, an arrow passes behind no neighbour. One that closes a cycle has to take the short way back.
  instance
    .edges()
    .filter((edge) => edge.source().position("x") < edge.target().position("x"))
    .addClass("forward");
  fit();
}

function createInstance() {
  const created = window.cytoscape({
    container: canvas,
    style: styles(),
    userZoomingEnabled: false,
    boxSelectionEnabled: false,
    autounselectify: true,
  });
  created.on("tap", "node", (event) => (location.hash = event.target.data("address")));
  created.on("mouseover", "node", (event) => point(event.target.scratch("subject").name, "pointer"));
  created.on("mouseout", "node", () => point("", ""));
  addEventListener("resize", () => canvas.isConnected && fit());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => created.style(styles()));
  return created;
}

function point(title, cursor) {
  canvas.title = title;
  canvas.style.cursor = cursor;
}

function fit() {
  const { w, h } = instance.elements().boundingBox();
  const zoom = Math.min(1.1, (canvas.clientWidth - 2 * MARGIN) / w, (TALLEST - 2 * MARGIN) / h);
  canvas.style.height = `${Math.ceil(h * zoom) + 2 * MARGIN}px`;
  instance.resize();
  instance.zoom(zoom);
  instance.center();
}

function light(lit) {
  const faded = instance.nodes().filter((node) => Boolean(lit) && !lit.has(node.scratch("subject")));
  instance.elements().removeClass("faded");
  faded.union(faded.connectedEdges()).addClass("faded");
}

function elementsOf(picked, arrows) {
  const ids = new Map([...new Set(arrows.flat())].map((end, position) => [end, `n${position}`]));
  const edges = new Map();
  for (const [from, to] of arrows) {
    const id = `${ids.get(from)}-${ids.get(to)}`;
    edges.set(id, { data: { id, source: ids.get(from), target: ids.get(to) } });
  }
  return [...[...ids].map(([end, id]) => nodeOf(end, id, picked)), ...edges.values()];
}

function nodeOf(end, id, picked) {
  const subject = end.job ?? end;
  const lines = labelLines(subject.name, gapsOf(subject).length > 0);
  ruler.font = `${FONT_SIZE}px ${FONT}`;
  return {
    data: {
      id,
      label: lines.join("\n"),
      width: Math.max(...lines.map((line) => ruler.measureText(line).width)) + 24,
      height: lines.length * 15 + 10,
      address: end.job ? jobAddress(subject) : datasetAddress(subject),
    },
    scratch: { subject },
    classes: [end.job ? "job" : "dataset", subject === picked && "picked"].filter(Boolean),
  };
}

// The last two parts of a name: a table under its schema, a file under its folder, a routine under its file.
function labelLines(name, hasGap) {
  const lines = name.split(/[/#]|\.sql$/.test(name) ? /(?<=[/#])/ : /(?<=\.)/).slice(-2);
  const short = lines.map((line) =>
    line.length > LONGEST_LINE ? `${line.slice(0, 12)}\u2026${line.slice(13 - LONGEST_LINE)}` : line,
  );
  return hasGap ? [...short.slice(0, -1), `\u26a0 ${short.at(-1)}`] : short;
}

function styles() {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const rules = {
    node: {
      label: "data(label)",
      width: "data(width)",
      height: "data(height)",
      shape: "round-rectangle",
      color: colour("text"),
      "font-size": FONT_SIZE,
      "font-family": FONT,
      "line-height": 1.2,
      "text-wrap": "wrap",
      "text-valign": "center",
      "border-width": 1,
    },
    ".dataset": { "corner-radius": 3, "background-color": colour("accent-soft"), "border-color": colour("accent") },
    ".job": { "corner-radius": 20, "background-color": colour("page"), "border-color": colour("arrow") },
    ".picked": { "background-color": colour("accent"), "border-color": colour("accent"), color: colour("panel") },
    edge: {
      width: 1.3,
      "curve-style": "bezier",
      "line-color": colour("arrow"),
      "target-arrow-color": colour("arrow"),
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
    },
    ".forward": { "curve-style": "straight", "source-endpoint": "50% 0", "target-endpoint": "-50% 0" },
    ".faded": { opacity: 0.25 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
