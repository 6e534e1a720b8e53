// What was found, how far it can be trusted, and where to start.

import { canDraw } from "./diagram.js";
import { code, counted, element, formatted, note, panel, small } from "./dom.js";
import { gapName, tier } from "./edge_tables.js";
import { flowsFrom, flowsInto, graph, summary } from "./graph.js";
import { address } from "./links.js";
import { datasetTable } from "./list_pages.js";
import { table } from "./table.js";

const MOST_CONNECTED = 10;

export function overviewPage() {
  const sources = graph.sources.map((source) => source.name).join(", ");
  const dialects = summary.dialects.map(
    ({ dialect, detected, files }) => `${dialect} (${counted(files, "file")}${detected ? ", detected" : ""})`,
  );
  const facts = [
    dialects.length && `Read as ${dialects.join(", ")}`,
    `${counted(summary.redaction_count, "secret")} masked`,
  ];
  return [
    element("div", {}, element("h1", {}, sources || "Lineage"), note(`${facts.filter(Boolean).join(". ")}.`)),
    notices(),
    figures(),
    element("div", { class: "halves" }, coverage(), confidence()),
    element("div", { class: "halves" }, panel("Most connected datasets", datasetTable(mostConnected())), gapCounts()),
  ];
}

function notices() {
  const notice = (...parts) => element("p", { class: "notice" }, parts);
  return [
    summary.status === "PARTIAL" && notice("PARTIAL: a cap or a failure cut this scan short. The gaps say where."),
    !canDraw &&
      notice(
        "This page has tables only. To add diagrams, run ",
        code("lineage vendor"),
        " and scan again without ",
        code("--no-vendor"),
        ".",
      ),
  ];
}

function figures() {
  const { datasets, jobs, edges, column_edges, gaps } = summary.counters;
  const figure = (count, label, list) =>
    element(
      list ? "a" : "div",
      { class: "figure", href: list && address({ list }) },
      element("strong", {}, formatted(count)),
      label,
    );
  return element(
    "div",
    { class: "figures" },
    figure(datasets, "Datasets", "datasets"),
    figure(jobs, "Jobs", "jobs"),
    figure(edges, "Table edges"),
    figure(column_edges, "Column edges"),
    figure(gaps, "Gaps", "gaps"),
  );
}

function share(label, part, whole) {
  const filled = element("div", {});
  filled.style.width = `${whole ? (100 * part) / whole : 0}%`;
  const amount = element("span", { class: "muted" }, `${formatted(part)} of ${formatted(whole)}`);
  return element(
    "div",
    { class: "share" },
    element("span", {}, label),
    element("div", { class: "bar" }, filled),
    amount,
  );
}

function coverage() {
  const { files_read, files_with_gap, files_skipped, datasets, datasets_with_schema, jobs } = summary.counters;
  const jobsWithGaps = new Set(graph.gaps.map((gap) => gap.job).filter(Boolean)).size;
  return panel(
    "Coverage",
    share("Files read", files_read, files_read + files_with_gap),
    share("Jobs without a gap", jobs - jobsWithGaps, jobs),
    share("Datasets with a full schema", datasets_with_schema, datasets),
    note(`Skipped files and folders: ${formatted(files_skipped)}. manifest.json says why.`),
  );
}

function confidence() {
  const all = summary.counters.edges + summary.counters.column_edges;
  return panel(
    "Confidence of edges",
    Object.entries(summary.confidence).map(([name, count]) => share(tier(name), count, all)),
    note("Grounded is stated in code, inferred follows by a rule, and speculative may be wrong."),
  );
}

function mostConnected() {
  const degree = (dataset) => flowsInto(dataset).length + flowsFrom(dataset).length;
  return [...graph.datasets].sort((a, b) => degree(b) - degree(a)).slice(0, MOST_CONNECTED);
}

function gapCounts() {
  const link = (gap) => element("a", { href: address({ list: "gaps", code: gap.code }) }, gapName(gap.code));
  const columns = [
    { title: "Gap and fix", value: (gap) => gap.code, cell: (gap) => [link(gap), small(gap.fix)] },
    { title: "Count", style: "number", value: (gap) => gap.count },
  ];
  return panel("What could not be read", table(columns, summary.gaps, { pageSize: 8, empty: "There are no gaps." }));
}
