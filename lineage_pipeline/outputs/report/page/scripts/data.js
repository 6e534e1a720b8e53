// Reads the embedded views.json. A record looks its cells up when asked, which keeps opening quick.

async function embeddedViews() {
  const { type, textContent } = document.getElementById("views");
  if (type === "application/json") return JSON.parse(textContent);
  const bytes = Uint8Array.fromBase64?.(textContent) ?? bytesOf(atob(textContent));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function bytesOf(binary) {
  const bytes = new Uint8Array(binary.length);
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at);
  return bytes;
}

function decodeTables({ tables, strings }) {
  const decoded = { strings };
  for (const [name, { fields, rows }] of Object.entries(tables)) {
    class Row {
      constructor(cells) {
        this.cells = cells;
      }
    }
    Object.entries(fields).forEach(([field, refersTo], position) => {
      const isPlain = refersTo === "value";
      let targets;
      const resolve = (cell) => {
        if (cell === null || isPlain) return cell;
        targets ??= decoded[refersTo];
        return typeof cell === "number" ? targets[cell] : cell.map(resolve);
      };
      Object.defineProperty(Row.prototype, field, {
        get() {
          return resolve(this.cells[position]);
        },
      });
    });
    decoded[name] = rows.map((cells) => new Row(cells));
  }
  return decoded;
}

export const views = await embeddedViews();
export const summary = views.summary;
export const graph = decodeTables(views);
