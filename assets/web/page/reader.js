// What a screen reader learns of the game, which is otherwise only pixels. All of it goes in as text, never as markup.

import { canvas } from "./screen.js";

const MOST_KEPT = 3; // a reader may still be busy with the earlier ones
const log = document.body.appendChild(Object.assign(document.createElement("div"), { id: "spoken" }));
log.setAttribute("role", "log");
log.setAttribute("aria-live", "polite");

export function showTitle(json) {
  document.title = JSON.parse(json);
  canvas.setAttribute("aria-label", document.title);
}

// Chromium puts the title that a history entry last had on the tab, until the page's own changes.
addEventListener("popstate", () => {
  const { title } = document;
  document.title = "";
  document.title = title;
});

export function announce(json) {
  log.append(Object.assign(document.createElement("p"), { textContent: JSON.parse(json) }));
  if (log.children.length > MOST_KEPT) log.firstChild.remove();
}
