// Shows the page that the address names.

import { datasetPage } from "./dataset_page.js";
import { element, fill, note } from "./dom.js";
import { graph } from "./graph.js";
import { jobPage } from "./job_page.js";
import { datasetsPage, gapsPage, jobsPage } from "./list_pages.js";
import { overviewPage } from "./overview_page.js";
import { startSearch } from "./search.js";

const main = document.querySelector("main");
let shownDataset;

function pageAt(route) {
  const named = (nodes, name) => nodes.find((node) => node.name === name && node.namespace === route.get("in"));
  const missing = (name) => [
    element("h1", {}, name),
    note("This report has nothing of that name. Try the search box."),
  ];
  if (route.has("dataset")) {
    const dataset = named(graph.datasets, route.get("dataset"));
    return dataset ? datasetPage(dataset, route.get("column")) : missing(route.get("dataset"));
  }
  if (route.has("job")) {
    const job = named(graph.jobs, route.get("job"));
    return job ? jobPage(job) : missing(route.get("job"));
  }
  if (route.get("list") === "datasets") return datasetsPage();
  if (route.get("list") === "jobs") return jobsPage();
  if (route.get("list") === "gaps") return gapsPage(route.get("code"));
  return overviewPage();
}

function showPage() {
  const route = new URLSearchParams(location.hash.slice(1));
  const dataset = route.has("dataset") && `${route.get("in")} ${route.get("dataset")}`;
  // Picking another column of the same dataset must not move the page under the pointer.
  const kept = dataset && dataset === shownDataset ? [scrollY, main.querySelector(".columns")?.scrollTop] : null;
  shownDataset = dataset;
  fill(main, pageAt(route));
  scrollTo(0, kept?.[0] ?? 0);
  const columns = main.querySelector(".columns");
  if (columns) columns.scrollTop = kept?.[1] ?? (columns.querySelector("[aria-current]")?.offsetTop ?? 0) - 100;

  document.title = `${main.querySelector("h1").textContent} \u00b7 Lineage`;
  const section = route.has("list") ? `#list=${route.get("list")}` : location.hash;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === section ? "page" : null;
}

addEventListener("hashchange", showPage);
startSearch();
showPage();
