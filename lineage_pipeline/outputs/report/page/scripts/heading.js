// The top of a dataset's or a job's page: its name, and what is declared about it.

import { code, element, note } from "./dom.js";
import { inWords } from "./evidence.js";
import { distinct, personalIn } from "./graph.js";
import { lineLink, nodeLink } from "./links.js";

const listed = (items) => items.map((item, position) => [position > 0 && ", ", item]);

function declaredFacts(node, column) {
  const personal = distinct(personalIn(node).map((tag) => tag.column)).filter(
    (name) => !column || name === column.name,
  );
  const facts = [
    ["owner", listed(node.owners)],
    ["PII", listed(personal)],
    ["tags", listed(node.tags)],
    ...node.meta.map(([key, value]) => [inWords(key), [value]]),
    ["also known as", listed((node.symlinks ?? []).map(code))],
    ["may be the same as", listed((node.possible_aliases ?? []).map(nodeLink))],
  ].filter(([, values]) => values.length);
  const fact = ([term, values]) => element("div", {}, element("dt", {}, term), element("dd", {}, values));
  return facts.length > 0 && element("dl", { class: "facts" }, facts.map(fact));
}

export function nodeHeading(node, column) {
  const kind = [node.dialect, inWords(node.kind)].filter(Boolean).join(" ");
  return element(
    "div",
    {},
    element("h1", {}, column ? [nodeLink(node), ".", column.name] : node.name),
    note(
      column && `${column.type ?? ""} column of a `,
      `${kind} in ${node.namespace}`,
      node.declared_at && [", declared at ", lineLink(node.declared_at)],
    ),
    (column ?? node).description && element("p", { class: "description" }, (column ?? node).description),
    declaredFacts(node, column),
  );
}

export const stage = (content, beside) =>
  element(
    "div",
    { class: "stage" },
    element("div", { class: "stack" }, content),
    beside && element("aside", {}, beside),
  );

export const FLOW_LEGEND =
  "Boxes are datasets and pills are jobs. \u26a0 marks a gap, and a ring ends a speculative edge. " +
  "Click an arrow for its evidence, or a +n for more. Drag to move.";
