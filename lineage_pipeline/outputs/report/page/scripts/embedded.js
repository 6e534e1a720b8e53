// Reads the embedded views.json, plain or as packing.py laid it out, into tables that are kept by field.

const NOTHING = -1;

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));

function bytesOf(binary) {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function inflated(base64) {
  const bytes = Uint8Array.fromBase64?.(base64) ?? bytesOf(atob(base64));
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
}

function addUp(steps) {
  let sum = 0;
  for (let at = 0; at < steps.length; at++) {
    sum += steps[at];
    steps[at] = sum === NOTHING ? null : sum;
  }
  return steps;
}

// A string is cut from the text when it is first wanted. Most never are.
function stringsIn({ text, lengths }) {
  const ends = addUp(lengths);
  const known = new Array(ends.length);
  const at = (number) => {
    known[number] ??= text.slice(number && ends[number - 1], ends[number]);
    return known[number];
  };
  return { length: ends.length, at };
}

const fromPlain = (views) => ({
  ...views,
  tables: mapValues(views.tables, ({ fields, rows }) => ({
    fields,
    columns: Object.keys(fields).map((_, at) => rows.map((cells) => cells[at])),
  })),
});

const fromPacked = (views) => ({
  ...views,
  tables: mapValues(views.tables, ({ fields, columns }) => ({
    fields,
    columns: columns.map(({ cells, steps }) => cells ?? addUp(steps)),
  })),
  strings: stringsIn(views.strings),
});

export async function embeddedViews() {
  const { type, textContent } = document.getElementById("views");
  return type === "application/json" ? fromPlain(JSON.parse(textContent)) : fromPacked(await inflated(textContent));
}

export const asViewsJson = (views) =>
  JSON.stringify({
    ...views,
    tables: mapValues(views.tables, ({ fields, columns }) => ({
      fields,
      rows: columns[0].map((_, row) => columns.map((cells) => cells[row])),
    })),
    strings: Array.from({ length: views.strings.length }, (_, number) => views.strings.at(number)),
  });
