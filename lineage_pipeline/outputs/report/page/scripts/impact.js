// What a change to a column does downstream, by the rules of `lineage impact`. A test holds the two together.

import {
  columnEdgesOfJob,
  edgesInto,
  edgesOf,
  edgesOutOf,
  flowsFrom,
  placeAt,
  relationsOf,
  waypointsOf,
} from "./graph.js";

export const EFFECTS = ["fails", "passes", "changes"];
const ROUTINES = ["procedure", "function", "trigger"];

const writesOf = (job) => edgesOf(job).filter((edge) => edge.kind === "writes");
const callsOf = (job) => relationsOf(job).filter(({ kind, object }) => kind === "executes" && object === job);
const passesThrough = (edge, job) => waypointsOf(edge).some((waypoint) => waypoint.job === job.name);

function isStoppedBy({ subject: job, object: called, evidence: at }, write) {
  const edges = columnEdgesOfJob(job).filter((edge) => edge.dst === write.dataset);
  if (edges.some((edge) => passesThrough(edge, called))) return true;
  if (write.dataset.kind === "view") return false;
  if (job.kind !== "script" || !at.file.toLowerCase().endsWith(".sql")) return true;
  return [write, ...edges].some(({ evidence }) => evidence.file !== at.file || evidence.line >= at.line);
}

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

  failCallers() {
    const byJob = new Map([...this.hits].map(([job, ofJob]) => [job, [...ofJob.values()]]));
    const failing = [];
    const fail = (job, depth) => {
      failing[depth] ??= [];
      failing[depth].push(job);
    };
    for (const { job, effect, depth } of [...byJob.values()].flat()) if (effect === "fails") fail(job, depth);
    const seen = new Set();
    for (let depth = 0; depth < failing.length; depth++) {
      for (const job of failing[depth] ?? []) {
        if (seen.has(job)) continue;
        seen.add(job);
        if (ROUTINES.includes(job.kind)) this.stopRoutine(job, byJob.get(job) ?? [], depth);
        for (const call of callsOf(job)) {
          this.failCaller(call, byJob.get(call.subject) ?? [], depth + 1);
          fail(call.subject, depth + 1);
        }
      }
    }
  }

  stopRoutine(job, own, depth) {
    for (const edge of writesOf(job)) {
      const isListed = own.some(({ effect, to }) => effect === "fails" && to?.dataset === edge.dataset);
      if (!isListed) this.reach("changes", { job, to: placeAt(edge.dataset), edge }, depth);
    }
  }

  failCaller(call, own, depth) {
    const { subject: job, object: called } = call;
    const throughCall = own.filter(({ edge }) => edge && passesThrough(edge, called));
    for (const hit of throughCall) if (hit.effect !== "fails") this.reach("fails", hit, hit.depth);
    const listed = own.filter((hit) => hit.effect === "fails" || throughCall.includes(hit));
    const outputs = writesOf(job)
      .filter((write) => !listed.some(({ to }) => to?.dataset === write.dataset) && isStoppedBy(call, write))
      .map((write) => write.dataset);
    for (const output of outputs.length || listed.length ? outputs : [null]) {
      this.reach("fails", { job, to: placeAt(output), edge: call }, depth);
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
  search.failCallers();
  search.spreadValues();
  return [...search.hits.values()].flatMap((ofJob) => [...ofJob.values()]).sort(byUrgency);
}
