// Links to what the report holds, and to the cited lines.

import { code, element, small } from "./dom.js";
import { isJob } from "./graph.js";
import { datasetAddress, jobAddress } from "./route.js";

// Lets a long name wrap at its separators rather than anywhere.
export const breakable = (name) => name.split(/(?<=[./#_])/).map((part) => [part, element("wbr", {})]);

export const nodeAddress = (node) => (isJob(node) ? jobAddress(node) : datasetAddress(node));
export const briefLink = (node, column) =>
  element(
    "a",
    { href: column ? datasetAddress(node, column) : nodeAddress(node), title: node.name },
    breakable([node.name.split(/[/#]/.test(node.name) ? /[/#]/ : ".").at(-1), column].filter(Boolean).join(".")),
  );
export const nodeLink = (node) =>
  node && element("a", { href: nodeAddress(node), title: node.namespace }, breakable(node.name));
export const columnLink = (dataset, column) =>
  element("a", { href: datasetAddress(dataset, column) }, breakable(column));

export const lineOf = ({ file, line }) => (line ? `${file}:${line}` : file);

function lineAnchor(root, line) {
  if (root.includes("/_git/")) return `&line=${line}&lineEnd=${line + 1}&lineStartColumn=1&lineEndColumn=1`;
  return root.startsWith("https://bitbucket.org/") ? `#lines-${line}` : `#L${line}`;
}

export function lineLink(evidence, isBrief) {
  const root = evidence.source?.hosted_root;
  const text = breakable(isBrief ? lineOf(evidence).split("/").at(-1) : lineOf(evidence));
  if (!root) return element("span", {}, text);
  const path = evidence.file.split("/").map(encodeURIComponent).join("/");
  const href = `${root}${path}${evidence.line ? lineAnchor(root, evidence.line) : ""}`;
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

export const citation = (evidence) => [code(evidence.snippet), small(lineLink(evidence))];
