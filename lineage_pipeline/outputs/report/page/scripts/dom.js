// Builds elements. A string only ever becomes a text node, so scanned text cannot become markup.

export function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

export const muted = (text) => element("span", { class: "muted" }, text);
export const note = (...parts) => element("p", { class: "muted" }, parts);
export const small = (...parts) => element("small", {}, parts);
export const code = (text) => text && element("code", {}, text);
export const panel = (title, ...content) =>
  element("section", { class: "panel" }, title && element("h2", {}, title), content);

export const formatted = new Intl.NumberFormat("en-US").format;
export const counted = (number, noun) => `${formatted(number)} ${noun}${number === 1 ? "" : "s"}`;

// Links of which one is the current choice. Each is [text, address, is current].
export const switcher = (choices) =>
  element(
    "div",
    { class: "switcher" },
    choices.map(([text, href, isCurrent]) => element("a", { href, "aria-current": isCurrent && "true" }, text)),
  );
