// The search box: every word must occur in the name, and the closest names come first.

import { element, fill, formatted, muted, note } from "./dom.js";
import { columnsOf, graph } from "./graph.js";
import { datasetAddress, jobAddress } from "./links.js";

const MOST_RESULTS = 30;
let searchable;

function everything() {
  const entry = (name, kind, weight, href) => ({ name, kind, weight, href, folded: name.toLowerCase() });
  const columnEntry = ({ dataset, name }) =>
    entry(`${dataset.name}.${name}`, "column", 1, () => datasetAddress(dataset, name));
  return [
    ...graph.datasets.map((dataset) => entry(dataset.name, dataset.kind, 0, () => datasetAddress(dataset))),
    ...graph.jobs.map((job) => entry(job.name, "job", 0.5, () => jobAddress(job))),
    ...graph.datasets.flatMap((dataset) => columnsOf(dataset).map(columnEntry)),
  ];
}

function matching(query) {
  searchable ??= everything();
  const words = query.split(/\s+/);
  const last = words.at(-1);
  const distance = ({ folded, weight }) => weight + (folded === last || folded.endsWith(`.${last}`) ? 0 : 2);
  return searchable
    .filter(({ folded }) => words.every((word) => folded.includes(word)))
    .sort((a, b) => distance(a) - distance(b) || a.name.length - b.name.length);
}

export function startSearch() {
  const input = document.getElementById("search");
  const results = document.getElementById("results");
  const close = () => (results.hidden = true);

  function show() {
    const query = input.value.trim().toLowerCase();
    const found = query ? matching(query) : [];
    const links = found
      .slice(0, MOST_RESULTS)
      .map(({ name, kind, href }) =>
        element("a", { href: href(), click: close }, element("span", {}, name), muted(kind)),
      );
    const more = found.length - links.length;
    fill(results, [
      links,
      more > 0 && note(`and ${formatted(more)} more`),
      !found.length && note("Nothing has that name."),
    ]);
    results.hidden = !query;
  }

  function onKey(event) {
    const stops = [input, ...(results.hidden ? [] : results.querySelectorAll("a"))];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "Enter" && event.target === input) stops[1]?.click();
    else if (event.key === "Escape") close();
  }

  input.addEventListener("input", show);
  input.addEventListener("click", show);
  input.parentElement.addEventListener("keydown", onKey);
  document.addEventListener("click", (event) => input.parentElement.contains(event.target) || close());
}
