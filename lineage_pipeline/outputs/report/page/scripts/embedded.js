// Reads the embedded views.json, plain or in the parts of parts.py, into tables that are kept by field.

const NOTHING = -1;

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

function bytesOf(binary) {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

async function inflatedLines(base64) {
  const bytes = Uint8Array.fromBase64?.(base64) ?? bytesOf(atob(base64));
  const text = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate-raw"))).text();
  return text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
}

const fromPlain = (views) => ({
  ...views,
  tables: mapValues(views.tables, ({ fields, rows }) => ({
    fields,
    columns: Object.keys(fields).map((_, at) => rows.map((cells) => cells[at])),
  })),
});

// A list leaves out the nodes that are missing.
function renumberedList(cell, position) {
  if (!cell.length) return cell;
  return cell
    .map((inner) => (Array.isArray(inner) ? renumberedList(inner, position) : position(inner)))
    .filter((found) => found !== null);
}

function addedUp(steps) {
  let sum = 0;
  for (let at = 0; at < steps.length; at++) {
    sum += steps[at];
    steps[at] = sum === NOTHING ? null : sum;
  }
  return steps;
}

// A part counts its strings and rows from 0. It refers to the rows of other parts through its links.
function appendCells(column, cells, links, offset) {
  const position = (cell) => (links ? links[cell] : cell + offset);
  if (Array.isArray(cells[0])) for (const cell of cells) column.push(renumberedList(cell, position));
  else for (const cell of addedUp(cells)) column.push(cell === null ? null : position(cell));
}

function fromParts(parts) {
  const { head, fields, links } = parts.pop();
  const tables = mapValues(fields, (named) => ({ fields: named, columns: Object.keys(named).map(() => []) }));
  const strings = [];
  parts.forEach((part, number) => {
    const offsets = { ...mapValues(tables, ({ columns }) => columns[0].length), strings: strings.length };
    const linked = mapValues(links[number], addedUp);
    for (const [name, columns] of Object.entries(part.tables))
      Object.values(fields[name]).forEach((refersTo, at) => {
        const column = tables[name].columns[at];
        if (refersTo === "value") for (const cell of columns[at]) column.push(cell);
        else appendCells(column, columns[at], linked[refersTo], offsets[refersTo]);
      });
    for (const text of part.strings) strings.push(text);
  });
  return { ...head, tables, strings };
}

export async function embeddedViews() {
  const { type, textContent } = document.getElementById("views");
  return type === "application/json" ? fromPlain(JSON.parse(textContent)) : fromParts(await inflatedLines(textContent));
}

export const asViewsJson = (views) =>
  JSON.stringify({
    ...views,
    tables: mapValues(views.tables, ({ fields, columns }) => ({
      fields,
      rows: columns[0].map((_, row) => columns.map((cells) => cells[row])),
    })),
  });
