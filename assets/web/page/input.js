// Mouse, touch and keyboard. SDL's own handlers double a touch as a click and swallow the browser's shortcuts.

import { send } from "./queue.js";
import { canvas } from "./screen.js";

const GAME_SHORTCUTS = new Set("azysoc+-=0"); // with Ctrl or Cmd; the others stay the browser's
const WHEEL_STEPS = [100, 3, 1]; // one notch in pixels, lines and pages
const PINCH_STEP = 15; // a trackpad's pinch arrives as Ctrl and a few pixels of wheel
const cover = document.getElementById("cover");

const place = (event) => [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
const held = (event) => [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey];
const prevent = (event) => event.preventDefault();

// Mouse events, unlike pointer events, report a second button while the first is held.
const onMouse = (event) => cover.hidden && send(event.type, ...place(event), event.button, event.buttons, held(event));
canvas.addEventListener("mousedown", (event) => {
  if (event.button === 1) event.preventDefault(); // autoscroll
  onMouse(event);
});
addEventListener("mousemove", onMouse);
addEventListener("mouseup", onMouse);

function onWheel(event) {
  event.preventDefault();
  const pinch = event.ctrlKey && event.deltaMode === 0 && Math.abs(event.deltaY) < 50;
  const step = pinch ? PINCH_STEP : WHEEL_STEPS[event.deltaMode];
  send("wheel", event.deltaX / step, -event.deltaY / step, held(event));
}
canvas.addEventListener("wheel", onWheel, { passive: false });

for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  canvas.addEventListener(type, (event) => {
    if (event.pointerType === "mouse" || (type === "pointermove" && !event.buttons)) return;
    event.preventDefault(); // no mouse event follows
    if (type === "pointerdown") canvas.setPointerCapture(event.pointerId);
    send(type, event.pointerId, ...place(event));
  });
}

function onKey(event) {
  event.stopImmediatePropagation();
  if (!cover.hidden) return;
  // On a layout that is not Latin, shortcuts go by the key's place.
  const name = /^[^ -~]$/.test(event.key) && /^Key/.test(event.code) ? event.code[3] : event.key;
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  const browsers = command ? name.length === 1 && !GAME_SHORTCUTS.has(name.toLowerCase()) : /^F([2-9]|1\d)$/.test(name);
  if (browsers) return;
  if (!event.altKey) event.preventDefault();
  send(event.type, name, event.key.length === 1 && !command ? event.key : "", held(event));
}
addEventListener("keydown", onKey, true);
addEventListener("keyup", onKey, true);
addEventListener("keypress", (event) => event.stopImmediatePropagation(), true);

addEventListener("contextmenu", (event) => cover.hidden && prevent(event));
addEventListener("gesturestart", prevent); // Safari's own pinch zoom
canvas.addEventListener("touchend", prevent); // and its zoom on a double tap
