// How cards, rows and arrows look. Kinds differ in shape or dashes, never in colour alone.

import { colour } from "./theme.js";

export const FONTS = {
  title: { size: 13, weight: 600, family: "system-ui, sans-serif" },
  caption: { size: 10.5, weight: 400, family: "system-ui, sans-serif" },
  row: { size: 11.5, weight: 400, family: "ui-monospace, Menlo, Consolas, monospace" },
};

const font = ({ size, weight, family }) => ({ "font-size": size, "font-weight": weight, "font-family": family });
const boxed = (fill, border) => ({ "background-color": colour(fill), "border-color": colour(border) });
const stroked = (name) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });

export function diagramStyle() {
  const rules = {
    node: {
      label: "data(label)",
      width: "data(width)",
      height: "data(height)",
      shape: "round-rectangle",
      color: colour("text"),
      "text-valign": "center",
      "overlay-opacity": 0,
      "z-index-compare": "manual",
    },
    ".card": { "border-width": 1.2, "z-index": 1 },
    ".dataset, .group": { "corner-radius": 4, ...boxed("accent-soft", "accent") },
    ".job": { "corner-radius": 18, ...boxed("panel", "arrow") },
    ".more": { "corner-radius": 12, "border-style": "dashed", ...boxed("panel", "accent") },
    ".card.picked": { "border-width": 3, "border-color": colour("accent") },
    ".title, .caption": { "background-opacity": 0, events: "no", "z-index": 2 },
    ".title": font(FONTS.title),
    ".title.of-job": { "font-weight": 400 },
    ".caption": { ...font(FONTS.caption), color: colour("muted") },
    ".row": { ...font(FONTS.row), "corner-radius": 3, "background-color": colour("panel"), "z-index": 2 },
    ".row.of-job": { "background-color": colour("page"), "corner-radius": 9 },
    ".row.aside": { "font-style": "italic", color: colour("muted") },
    ".row.picked": { "background-color": colour("accent"), color: colour("panel"), "font-weight": 700 },
    edge: {
      ...stroked("arrow"),
      width: "data(width)",
      "curve-style": "unbundled-bezier",
      "control-point-distances": "data(bends)",
      "control-point-weights": "data(weights)",
      "edge-distances": "endpoints",
      "source-endpoint": "50% 0",
      "target-endpoint": "-50% 0",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.8,
      "overlay-opacity": 0,
      "z-index-compare": "manual",
      "z-index": 0,
    },
    "edge.of-rows": { "z-index": 3 },
    "edge[label]": {
      ...font(FONTS.caption),
      label: "data(label)",
      color: colour("muted"),
      "text-background-color": colour("panel"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.back": { "source-endpoint": "0 50%", "target-endpoint": "0 50%" },
    "edge.direct": { ...stroked("accent"), width: 2 },
    "edge.indirect, edge.control": { "line-style": "dashed" },
    "edge.indirect": stroked("warn"),
    "edge.reference, edge.stub": { "line-style": "dotted", "target-arrow-shape": "none" },
    "edge.doubtful": { "target-arrow-fill": "hollow", "target-arrow-shape": "circle" },
    "edge.picked": { width: 4, ...stroked("text") },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
