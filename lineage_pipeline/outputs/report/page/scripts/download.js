// Saves files that are made in the page.

import { element } from "./dom.js";

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// A spreadsheet would run a cell that starts like a formula, so such a cell gets a quote first.
function csvCell(value) {
  const text = [value ?? ""].flat().join("; ");
  const inert = /^\s*[=+\-@]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

export function downloadCsv(name, fields, records) {
  const rows = [fields.map(([title]) => title), ...records.map((record) => fields.map(([, value]) => value(record)))];
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  download(`${name}.csv`, new Blob(["\ufeff", lines.join("")], { type: "text/csv" }));
}
