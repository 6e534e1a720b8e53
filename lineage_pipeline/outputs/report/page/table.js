// A table that sorts, filters and shows its rows a page at a time.
// A column has a `title`, a `value` to sort and filter by, and may have a `cell` to show and a `style`.

import { element, fill, formatted, note } from "./dom.js";

const FILTER_FROM_ROWS = 16;
const collator = new Intl.Collator("en", { numeric: true });

export function table(columns, records, { pageSize = 25, empty = "None." } = {}) {
  if (!records.length) return note(empty);
  const state = { filter: "", sortBy: null, descending: false, shown: pageSize };
  const body = element("tbody", {});
  const footer = element("div", {});
  const headings = columns.map((column) =>
    element("th", { class: column.style }, element("button", { click: () => sortBy(column) }, column.title)),
  );

  function sortBy(column) {
    update({ sortBy: column, descending: state.sortBy === column ? !state.descending : column.style === "number" });
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[columns.indexOf(column)].setAttribute("aria-sort", state.descending ? "descending" : "ascending");
  }

  function update(changes) {
    Object.assign(state, changes);
    const rows = arranged(columns, records, state);
    fill(
      body,
      rows.slice(0, state.shown).map((record) => tableRow(columns, record)),
    );
    const left = rows.length - state.shown;
    const showMore = () => update({ shown: state.shown + pageSize * 4 });
    fill(footer, [
      left > 0 && element("button", { class: "more", click: showMore }, `Show more (${formatted(left)} left)`),
      !rows.length && note("No row matches."),
    ]);
  }

  const filter = element("input", {
    class: "filter",
    type: "search",
    placeholder: `Filter ${formatted(records.length)} rows`,
    "aria-label": "Filter rows",
    input: () => update({ filter: filter.value.trim().toLowerCase(), shown: pageSize }),
  });
  update({});
  const grid = element("table", {}, element("thead", {}, element("tr", {}, headings)), body);
  return [records.length >= FILTER_FROM_ROWS && filter, grid, footer];
}

function arranged(columns, records, { filter, sortBy, descending }) {
  const matches = (record) =>
    columns.some((column) =>
      String(column.value(record) ?? "")
        .toLowerCase()
        .includes(filter),
    );
  const rows = filter ? records.filter(matches) : [...records];
  if (!sortBy) return rows;
  const sign = descending ? -1 : 1;
  return rows.sort((a, b) => sign * collator.compare(sortBy.value(a) ?? "", sortBy.value(b) ?? ""));
}

function tableRow(columns, record) {
  const cells = columns.map(({ value, cell = value, style }) => {
    const content = cell(record);
    return element("td", { class: style }, typeof content === "number" ? formatted(content) : content);
  });
  return element("tr", {}, cells);
}
