// Light or dark: as the system has it, until the reader chooses.

import { element } from "./dom.js";

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export function colour(name) {
  const probe = element("span", {});
  probe.style.color = `var(--${name})`;
  document.body.append(probe);
  const resolved = getComputedStyle(probe).color;
  probe.remove();
  return resolved;
}

export function startTheme(onChange) {
  const { style } = document.documentElement;
  document.getElementById("theme").addEventListener("click", () => {
    const isDark = style.colorScheme ? style.colorScheme === "dark" : prefersDark.matches;
    style.colorScheme = isDark ? "light" : "dark";
    onChange();
  });
  prefersDark.addEventListener("change", onChange);
}
