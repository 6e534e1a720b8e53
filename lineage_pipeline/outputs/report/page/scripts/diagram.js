// Shows a picture on the page's one Cytoscape instance, with its controls.

import { layOut } from "./diagram_layout.js";
import { diagramStyle } from "./diagram_style.js";
import { element, note } from "./dom.js";
import { download } from "./download.js";
import { goTo, route } from "./route.js";
import { colour } from "./theme.js";

const MARGIN = 20;
const LEGIBLE_ZOOM = 0.7;
// A picture that nearly fits is shown whole.
const SQUEEZE = 0.8;
const HEIGHTS = { least: 180, most: 560 };
const PAN_KEYS = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] };

export const canDraw = typeof window.cytoscape === "function";
const canvas = element("div", {
  class: "canvas",
  role: "img",
  tabindex: "0",
  "aria-label": "Diagram. Arrow keys move it, and the tables below list the same edges.",
  keydown: panByKey,
  wheel: zoomByWheel,
});
// Cytoscape destroys itself when its container leaves its parent, so it is the parent that moves between pages.
const frame = element("div", {}, canvas);
let instance;
let drawnAt;

export function diagramPanel(picture, { controls, legend }) {
  if (!canDraw) return null;
  const isDrawn = picture?.arrows.size > 0;
  // Drawing needs the canvas to be in the page, which it is once the caller has returned.
  if (isDrawn) queueMicrotask(() => draw(picture));
  const bar = element("div", { class: "toolbar" }, controls, isDrawn && zoomButtons());
  const content = isDrawn ? [frame, element("p", { class: "legend" }, legend)] : note(nothingDrawn(picture));
  return element("section", { class: "panel diagram" }, bar, content);
}

const nothingDrawn = (picture) =>
  picture ? "There is no edge to draw here." : "This is too much to draw at once. Pick a dataset below.";

export const restyleDiagram = () => instance?.style(diagramStyle());

function zoomButtons() {
  const button = (title, text, click) => element("button", { title, "aria-label": title, click }, text);
  const save = () =>
    download("lineage.png", instance.png({ output: "blob", full: true, scale: 2, bg: colour("panel") }));
  return element(
    "div",
    { class: "zoom" },
    button("Zoom out", "\u2212", () => zoomBy(0.8)),
    button("Zoom in", "+", () => zoomBy(1.25)),
    button("Show all of the diagram", "Fit", () => fit(0)),
    button("Download the diagram", "PNG", save),
  );
}

// Picking an edge must not move the picture under the pointer.
function draw(picture) {
  instance ??= createInstance();
  const choices = route();
  layOut(instance, picture, choices.get("edge"));
  for (const name of ["edge", "change"]) choices.delete(name);
  if (drawnAt === `${choices}`) instance.resize();
  else fit(LEGIBLE_ZOOM);
  drawnAt = `${choices}`;
}

function createInstance() {
  const created = window.cytoscape({
    container: canvas,
    style: diagramStyle(),
    userZoomingEnabled: false,
    boxSelectionEnabled: false,
    autounselectify: true,
    autoungrabify: true,
  });
  const point = (title, cursor) => {
    canvas.title = title ?? "";
    canvas.style.cursor = cursor;
  };
  created.on("tap", "[?address]", ({ target }) => goTo(target.data("address")));
  created.on("mouseover", "[?tip]", ({ target }) => point(target.data("tip"), "pointer"));
  created.on("mouseout", "[?tip]", () => point("", ""));
  addEventListener("resize", () => canvas.isConnected && fit(LEGIBLE_ZOOM));
  return created;
}

// What does not fit at a legible size overflows around the selection, and can be dragged into sight.
function fit(leastZoom) {
  const { x1, y1, w, h } = instance.nodes().boundingBox({ includeLabels: false });
  const whole = Math.min(1.1, (canvas.clientWidth - 2 * MARGIN) / w, (HEIGHTS.most - 2 * MARGIN) / h);
  const zoom = whole > leastZoom * SQUEEZE ? whole : leastZoom;
  const height = Math.min(Math.max(h * zoom + 3 * MARGIN, HEIGHTS.least), HEIGHTS.most);
  canvas.style.height = `${Math.ceil(height)}px`;
  instance.resize();
  const focus = instance.nodes(".picked")[0]?.position() ?? { x: x1, y: y1 };
  const offset = (room, start, size, at) => {
    if (size * zoom <= room) return (room - size * zoom) / 2 - start * zoom;
    return Math.min(MARGIN - start * zoom, Math.max(room / 2 - at * zoom, room - MARGIN - (start + size) * zoom));
  };
  instance.viewport({
    zoom,
    pan: { x: offset(canvas.clientWidth, x1, w, focus.x), y: offset(height, y1, h, focus.y) },
  });
}

function zoomBy(factor, renderedPosition = { x: canvas.clientWidth / 2, y: canvas.clientHeight / 2 }) {
  instance.zoom({ level: instance.zoom() * factor, renderedPosition });
}

// The plain wheel scrolls the page, as a reader expects.
function zoomByWheel(event) {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(event.deltaY < 0 ? 1.1 : 0.9, { x: event.offsetX, y: event.offsetY });
}

function panByKey(event) {
  if (!(event.key in PAN_KEYS)) return;
  event.preventDefault();
  const [x, y] = PAN_KEYS[event.key];
  instance.panBy({ x, y });
}
