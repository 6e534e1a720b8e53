// What a change to a column does downstream, by the rules of `lineage impact`. A test holds the two together.

import { columnEdgesOfJob, edgesInto, edgesOf, edgesOutOf, flowsFrom, placeAt } from "./graph.js";

export const EFFECTS = ["fails", "passes", "changes"];

function onward(place) {
  if (place.column) {
    return edgesOutOf(place).map((edge) => ({ job: edge.job, to: placeAt(edge.dst, edge.dst_column), edge }));
  }
  return flowsFrom(place.dataset).flatMap(({ job, outputs }) =>
    (outputs.length ? outputs : [null]).map((output) => ({ job, to: placeAt(output) })),
  );
}

function verdict({ named, position, role }, change) {
  if (named || (change === "drop" && position !== "ignored")) return "fails";
  if (role === "REFERENCE" || position === "decides") return "";
  if (role === "IDENTITY") return "passes";
  return change === "drop" || !["GROUP_BY", "SORT"].includes(role) ? "changes" : "";
}

class ImpactSearch {
  hits = new Map();
  changed = [];

  note(hit) {
    if (!this.hits.has(hit.job)) this.hits.set(hit.job, new Map());
    const known = this.hits.get(hit.job).get(hit.to);
    if (!known || byUrgency(hit, known) < 0) this.hits.get(hit.job).set(hit.to, hit);
  }

  valuesChange(place, depth) {
    this.changed[depth] ??= [];
    this.changed[depth].push(place);
  }

  reach(effect, hop, depth) {
    this.note({ ...hop, effect, depth });
    if (hop.to && effect !== "passes" && hop.edge?.role !== "REFERENCE") this.valuesChange(hop.to, depth);
  }

  reachDashboards({ dataset }, depth) {
    for (const hop of onward(placeAt(dataset)).filter(({ to }) => to?.dataset.kind === "dashboard")) {
      const fieldsKnown = columnEdgesOfJob(hop.job).some(({ src, dst }) => src === dataset && dst === hop.to.dataset);
      if (!fieldsKnown) this.reach("changes", hop, depth);
    }
  }

  loseColumn(start, change) {
    for (const write of edgesOf(start.dataset).filter((edge) => edge.kind === "writes")) {
      if (write.names.includes(start.column) || (write.by_position && change === "drop")) {
        const edge = edgesInto(start).find(({ job }) => job === write.job) ?? write;
        this.note({ job: write.job, to: start, edge, effect: "fails", depth: 0 });
      }
    }
    const depths = new Map([[start, 0]]);
    for (const [place, depth] of depths) {
      const uses = onward(place).map((hop) => ({ hop, effect: verdict(hop.edge, change) }));
      const failing = uses.filter(({ effect }) => effect === "fails").map(({ hop }) => hop.edge);
      for (const { hop, effect } of uses.filter((use) => use.effect)) {
        if (effect === "passes" && hop.to && !depths.has(hop.to)) depths.set(hop.to, depth + 1);
        const failsAnyway = failing.some(({ job, dst }) => job === hop.job && dst === hop.edge.dst);
        this.reach(failsAnyway ? "fails" : effect, hop, depth + 1);
      }
      this.reachDashboards(place, depth + 1);
    }
  }

  spreadValues() {
    const seen = new Set();
    for (let depth = 0; depth < this.changed.length; depth++) {
      for (const place of this.changed[depth] ?? []) {
        if (seen.has(place)) continue;
        seen.add(place);
        for (const hop of onward(place)) if (hop.edge?.role !== "REFERENCE") this.reach("changes", hop, depth + 1);
        if (place.column) this.reachDashboards(place, depth + 1);
      }
    }
  }
}

const byUrgency = (a, b) => EFFECTS.indexOf(a.effect) - EFFECTS.indexOf(b.effect) || a.depth - b.depth;

export function impactOf(place, change) {
  const search = new ImpactSearch();
  if (change === "values") search.valuesChange(place, 0);
  else search.loseColumn(place, change);
  search.spreadValues();
  return [...search.hits.values()].flatMap((ofJob) => [...ofJob.values()]).sort(byUrgency);
}
