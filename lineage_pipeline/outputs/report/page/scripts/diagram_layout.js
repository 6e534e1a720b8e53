// Gives a picture its geometry, left to right. Dagre places the cards, and their parts follow.

import { FONTS } from "./diagram_style.js";
import { arrowAddress } from "./picture.js";

const LONGEST = { title: 30, caption: 30, row: 26 };
const HEAD = 40;
const ROW = 22;
const BOWS = [0, 16, -16, 32, -32, 50, -50, 70, -70, 100, -100];
const ruler = document.createElement("canvas").getContext("2d");

function shortened(text, part) {
  const letters = [...text.replace(/\s+/g, " ")];
  const kept = part === "row" ? LONGEST.row - 1 : 14;
  const tail = letters.slice(letters.length - (LONGEST[part] - 1 - kept));
  return (letters.length > LONGEST[part] ? [...letters.slice(0, kept), "\u2026", ...tail] : letters).join("");
}

function widthOf(text, part) {
  const { size, weight, family } = FONTS[part];
  ruler.font = `${weight} ${size}px ${family}`;
  return ruler.measureText(shortened(text ?? "", part)).width;
}

function boxOf(card) {
  const rows = [...card.rows.values()];
  const widths = [widthOf(card.title, "title"), widthOf(card.caption, "caption")];
  const width = Math.max(...widths, ...rows.map((row) => widthOf(row.title, "row") + 4)) + 22;
  return { width, height: card.caption ? HEAD + rows.length * ROW + (rows.length ? 6 : 0) : 24 };
}

const classesOf = (part, ...names) => [...names, part.picked && "picked", part.aside && "aside"].filter(Boolean);

const cardElement = (card) => ({
  data: { id: card.id, label: "", address: card.address, tip: card.tip, ...boxOf(card) },
  scratch: { subject: card.subject },
  classes: classesOf(card, "card", card.kind),
});

function innerElements(card, node) {
  const { x, y } = node.position();
  const top = y - node.data("height") / 2;
  const inner = (part, text, offset, data, extra = {}) => ({
    data: { label: shortened(text, part), width: node.data("width") - 8, height: ROW - 3, ...data },
    position: { x, y: top + offset },
    classes: classesOf(extra, part, `of-${card.kind}`),
  });
  if (!card.caption) return [inner("title", card.title, 12, {})];
  const rows = [...card.rows.values()].sort((a, b) => Number(a.aside) - Number(b.aside));
  return [
    inner("caption", card.caption, 12, {}),
    inner("title", card.title, 27, {}),
    ...rows.map((row, at) =>
      inner("row", row.title, HEAD + (at + 0.5) * ROW, { id: row.id, address: row.address, tip: row.tip }, row),
    ),
  ];
}

// How far up or down an arrow must bow to pass behind no card.
function detour(start, dx, dy, boxes) {
  const between = boxes.filter(({ x1, x2 }) => x1 > start.x && x2 < start.x + dx);
  const isClear = (bow) =>
    between.every(({ x1, x2, y1, y2 }) => {
      const heights = [x1, x2].map((x) => start.y + bow + (dy * (x - start.x)) / dx);
      return Math.min(...heights) > y2 + 4 || Math.max(...heights) < y1 - 4;
    });
  return BOWS.find(isClear) ?? 0;
}

// An S that leaves and arrives level. Cytoscape wants its handles as offsets from the straight line.
function curve(source, target, boxes) {
  const start = { x: source.position("x") + source.data("width") / 2, y: source.position("y") };
  const [dx, dy] = [target.position("x") - target.data("width") / 2 - start.x, target.position("y") - start.y];
  if (dx <= 0) return { isBack: true, bends: [-45], weights: [0.5] };
  const bow = detour(start, dx, dy, boxes);
  const reach = Math.min(dx * 0.4, 36);
  const handles = [
    [reach, bow],
    [dx - reach, dy + bow],
  ];
  const length = Math.hypot(dx, dy);
  return {
    bends: handles.map(([x, y]) => (y * dx - x * dy) / length),
    weights: handles.map(([x, y]) => (x * dx + y * dy) / length ** 2),
  };
}

function arrowElement(instance, arrow, boxes, pickedName) {
  const { id, from, to, kind, label, doubtful, name, tip = name, width = 1.4 } = arrow;
  const { isBack, ...shape } = curve(instance.$id(from.id), instance.$id(to.id), boxes);
  const marks = [kind, isBack && "back", doubtful && "doubtful", from.card && "of-rows"];
  return {
    data: {
      id,
      source: from.id,
      target: to.id,
      address: arrowAddress(arrow),
      tip,
      width,
      ...shape,
      ...(label && { label }),
    },
    classes: classesOf({ picked: name && name === pickedName }, ...marks),
  };
}

export function layOut(instance, picture, pickedName) {
  const cards = [...picture.cards.values()];
  const arrows = [...picture.arrows.values()];
  const pulls = new Map();
  for (const { from, to } of arrows) {
    const [source, target] = [from, to].map((end) => (end.card ?? end).id);
    pulls.set(`${source} ${target}`, { data: { source, target, width: 1, bends: [0], weights: [0.5] } });
  }
  instance.elements().remove();
  instance.add([...cards.map(cardElement), ...pulls.values()]);
  const rankSep = arrows.some((arrow) => arrow.label || arrow.width) ? 110 : 46;
  instance.layout({ name: "dagre", rankDir: "LR", nodeSep: 14, rankSep, fit: false }).run();
  const boxes = instance.nodes().map((node) => node.boundingBox());
  instance.batch(() => {
    instance.edges().remove();
    instance.add(cards.flatMap((card) => innerElements(card, instance.$id(card.id))));
    instance.add(arrows.map((arrow) => arrowElement(instance, arrow, boxes, pickedName)));
  });
}
