// The impact list beside a column's path.

import { summary } from "./data.js";
import { counted, element, formatted, muted, note, panel, small, switcher } from "./dom.js";
import { downloadCsv } from "./download.js";
import { EFFECTS, impactOf } from "./impact.js";
import { briefLink, lineLink, lineOf } from "./links.js";
import { address, amended, route } from "./route.js";

const CHANGES = { rename: "Rename", drop: "Drop", values: "New values" };
const HITS_SHOWN = 60;
const HIT_FIELDS = {
  effect: (hit) => hit.effect,
  depth: (hit) => hit.depth,
  dataset: (hit) => hit.to?.dataset.name,
  column: (hit) => hit.to?.column,
  job: (hit) => hit.job.name,
  line: (hit) => hit.edge && lineOf(hit.edge.evidence),
};

function hitItem({ effect, depth, job, to, edge }) {
  const target = to ? briefLink(to.dataset, to.column) : muted("a query");
  const distance = depth ? `step ${depth}, ` : "writes it, ";
  return element(
    "li",
    {},
    element("span", { class: `effect ${effect}` }, effect),
    element("div", {}, target, small(distance, edge ? lineLink(edge.evidence, true) : briefLink(job))),
  );
}

// A file that was not read touches no dataset, so no page would show its gap beside this list.
function unreadNotice() {
  const files = summary.counters.files_with_gap;
  if (!files && summary.status !== "PARTIAL") return null;
  const cause = files ? `${counted(files, "file")} could not be read` : "The scan was cut short";
  const link = element("a", { href: address({ list: "gaps" }) }, "See the gaps.");
  return element("p", { class: "notice" }, `${cause}, so there may be more. `, link);
}

export function impactPanel(place) {
  const change = Object.hasOwn(CHANGES, route().get("change")) ? route().get("change") : "rename";
  const hits = impactOf(place, change);
  const counts = EFFECTS.map((effect) => [hits.filter((hit) => hit.effect === effect).length, effect])
    .filter(([count]) => count)
    .map(([count, effect]) => `${effect} ${formatted(count)}`);
  const save = () => downloadCsv("impact", Object.entries(HIT_FIELDS), hits);
  return panel(
    "Impact",
    switcher(Object.entries(CHANGES).map(([key, title]) => [title, amended({ change: key }), key === change])),
    note(counts.join(" \u00b7 ") || "No scanned code is affected."),
    unreadNotice(),
    element("ul", { class: "hits" }, hits.slice(0, HITS_SHOWN).map(hitItem)),
    hits.length > 0 && element("button", { click: save }, `Download all ${formatted(hits.length)}`),
  );
}
