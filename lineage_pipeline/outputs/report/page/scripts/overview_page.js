// What was found, how far it can be trusted, and where to start.

import { graph, summary } from "./data.js";
import { canDraw, diagramPanel } from "./diagram.js";
import { code, counted, element, formatted, note, panel, small } from "./dom.js";
import { inWords, tier } from "./evidence.js";
import { flowsFrom, flowsInto, grouped } from "./graph.js";
import { groupMap, groupsInView } from "./groups.js";
import { breakable } from "./links.js";
import { datasetTable } from "./list_pages.js";
import { address, groupAddress } from "./route.js";
import { table } from "./table.js";
import { viewTabs } from "./tabs.js";

const MOST_CONNECTED = 10;

export function overviewPage() {
  const sources = graph.sources.map((source) => source.name).join(", ");
  const dialects = [...grouped(summary.dialects, (row) => row.dialect)].map(
    ([dialect, rows]) =>
      `${dialect} (${counted(
        rows.reduce((sum, row) => sum + row.files, 0),
        "file",
      )})`,
  );
  const facts = [
    dialects.length && `Read as ${dialects.join(", ")}`,
    `${counted(summary.redaction_count, "secret")} masked`,
  ];
  const groups = groupsInView();
  return [
    element("div", {}, element("h1", {}, sources || "Lineage"), note(`${facts.filter(Boolean).join(". ")}.`)),
    notices(),
    figures(),
    map(groups),
    element(
      "div",
      { class: "halves" },
      element(
        "div",
        { class: "stack" },
        groupTable(groups),
        panel("Most connected datasets", datasetTable(mostConnected(), { brief: true })),
      ),
      element("div", { class: "stack" }, coverage(), confidence(), gapCounts()),
    ),
  ];
}

function map(groups) {
  const { picture, left } = groupMap(groups);
  const extent = left ? `These are the busiest transfers, and ${formatted(left)} more are not drawn. ` : "";
  const legend = `Each box is a schema or a folder: click one to open it. A thicker arrow stands for more jobs. ${extent}\u26a0 marks gaps.`;
  return diagramPanel(picture, { controls: [element("h2", {}, "How data moves"), viewTabs()], legend });
}

function groupTable(groups) {
  const link = (group) => element("a", { href: groupAddress(group) }, breakable(group.name));
  const columns = [
    { title: "Group", value: (group) => group.name, cell: (group) => [link(group), small(group.namespace)] },
    { title: "Datasets", style: "number", value: (group) => group.datasets.length },
    { title: "Gaps", style: "number", value: (group) => group.gaps.length },
  ];
  return panel("Schemas and folders", table(columns, groups, { pageSize: 8 }));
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
    element("a", { class: "figure", href: address({ list }) }, element("strong", {}, formatted(count)), label);
  return element(
    "div",
    { class: "figures" },
    figure(datasets, "Datasets", "datasets"),
    figure(jobs, "Jobs", "jobs"),
    figure(edges, "Table edges", "edges"),
    figure(column_edges, "Column edges", "column_edges"),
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
  const link = (gap) => element("a", { href: address({ list: "gaps", kind: inWords(gap.code) }) }, inWords(gap.code));
  const columns = [
    { title: "Gap and fix", value: (gap) => gap.code, cell: (gap) => [link(gap), small(gap.fix)] },
    { title: "Count", style: "number", value: (gap) => gap.count },
  ];
  return panel("What could not be read", table(columns, summary.gaps, { pageSize: 8, empty: "There are no gaps." }));
}
