// What a diagram shows, before it has any geometry: cards, their rows, and arrows between either.

import { gapsOf, isJob } from "./graph.js";
import { nodeAddress } from "./links.js";
import { amended } from "./route.js";

export class Picture {
  cards = new Map();
  arrows = new Map();
  parts = 0;

  card(key, describe) {
    if (!this.cards.has(key)) this.cards.set(key, { id: `n${this.parts++}`, rows: new Map(), ...describe() });
    return this.cards.get(key);
  }

  // A job has one card for each `key`, so that its unrelated statements do not seem to meet.
  node(subject, key = subject) {
    return this.card(key, () => {
      const parts = subject.name.split(/[/#]|\.(sql|csv|py|json|parquet)$/.test(subject.name) ? /[/#]/ : ".");
      const kind = isJob(subject) ? "job" : "dataset";
      const isTable = !isJob(subject) && !/[/#]/.test(subject.name);
      const home = isTable ? parts.slice(0, -1).join(".") : parts.at(-2);
      const caption = [subject.kind.replace("_", " "), home].filter(Boolean).join(" \u00b7 ");
      const last = subject.name.includes("#") ? parts.at(-1).split(".").at(-1) : parts.at(-1);
      const title = `${gapsOf(subject).length ? "\u26a0 " : ""}${last || subject.name}`;
      return { kind, subject, title, caption, tip: subject.name, address: nodeAddress(subject) };
    });
  }

  row(card, key, details) {
    if (!card.rows.has(key)) card.rows.set(key, { id: `n${this.parts++}`, card, ...details });
    return card.rows.get(key);
  }

  // An arrow that stands for `edges` can be picked, by its `name`.
  arrow(from, to, { name, edges = [], ...details }) {
    const id = `${from.id}-${to.id}-${details.kind}`;
    if (!this.arrows.has(id)) this.arrows.set(id, { id, from, to, name, edges: [], ...details });
    const known = this.arrows.get(id).edges;
    known.push(...edges.filter((edge) => edge && !known.includes(edge)));
  }
}

export const edgeName = (...parts) => parts.map((part) => part?.name ?? part ?? "").join(" \u2192 ");
export const arrowAddress = ({ name }) => name && amended({ edge: name });
