// Every selection has an address. It is made of names, so it survives a new scan.

import { code, element, small } from "./dom.js";

export const address = (parameters) => `#${new URLSearchParams(parameters)}`;
export const jobAddress = (job) => address({ job: job.name, in: job.namespace });
export const datasetAddress = (dataset, column) =>
  address({ dataset: dataset.name, in: dataset.namespace, ...(column && { column }) });

// Lets a long name wrap at its separators rather than anywhere.
export const breakable = (name) => name.split(/(?<=[./#_])/).map((part) => [part, element("wbr", {})]);

export const jobLink = (job) => job && element("a", { href: jobAddress(job) }, breakable(job.name));
export const datasetLink = (dataset) =>
  dataset && element("a", { href: datasetAddress(dataset), title: dataset.namespace }, breakable(dataset.name));
export const columnLink = (dataset, column) =>
  element("a", { href: datasetAddress(dataset, column) }, breakable(column));

export const placeOf = ({ file, line }) => (line ? `${file}:${line}` : file);

export function placeLink(evidence) {
  const root = evidence.source?.hosted_root;
  const text = breakable(placeOf(evidence));
  if (!root) return element("span", {}, text);
  const path = evidence.file.split("/").map(encodeURIComponent).join("/");
  const href = `${root}${path}${evidence.line ? `#L${evidence.line}` : ""}`;
  return element("a", { href, target: "_blank", rel: "noopener noreferrer" }, text);
}

export const citation = (evidence) => [code(evidence.snippet), small(placeLink(evidence))];
