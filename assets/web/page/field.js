// A real text input, laid over the game's own field: only that brings up a phone's keyboard, and its Paste.

import { send } from "./queue.js";

export const field = document.getElementById("field");

// `box` is [left, top, width, height] in device pixels, or null for an input that takes keys unseen.
export function showField(box) {
  const [left, top, width, height] = (JSON.parse(box) ?? [0, 0, 0, 0]).map((each) => `${each / devicePixelRatio}px`);
  Object.assign(field.style, { left, top, width, height, opacity: box === "null" ? 0 : 1 });
  if (!field.hidden) return;
  field.hidden = false;
  field.focus({ preventScroll: true });
}

export function fillField(text) {
  field.value = JSON.parse(text);
}

export function hideField() {
  field.blur();
  field.hidden = true;
  scrollTo(0, 0); // a phone shifts the page to make room for its keyboard
}

field.addEventListener("input", () => send("text", field.value));
