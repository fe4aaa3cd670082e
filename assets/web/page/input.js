// Mouse, touch and keyboard. SDL's own handlers double a touch as a click and swallow the browser's shortcuts.

import { runFrame } from "./frames.js";
import { send } from "./queue.js";
import { canvas } from "./screen.js";

const GAME_SHORTCUTS = new Set("azyos+-="); // with Ctrl or Cmd; the others stay the browser's
const WHEEL_STEPS = [100, 3, 1]; // one notch in pixels, lines and pages
const PINCH_STEP = 15; // a trackpad's pinch arrives as Ctrl and a few pixels of wheel
const cover = document.getElementById("cover");

const place = (event) => [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
const held = (event) => [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey];
const prevent = (event) => event.preventDefault();

// Mouse events, unlike pointer events, report a second button while the first is held.
const onMouse = (event) => cover.hidden && send(event.type, ...place(event), event.button, held(event));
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

const fingers = new Map();
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  canvas.addEventListener(type, (event) => {
    const finger = event.pointerId;
    if (event.pointerType === "mouse" || (type !== "pointerdown" && !fingers.has(finger))) return;
    event.preventDefault(); // no mouse event follows
    if (type === "pointerdown") canvas.setPointerCapture(finger);
    if (type !== "pointercancel") fingers.set(finger, place(event)); // a cancelled touch has no place
    const ended = type === "pointerup" || type === "pointercancel";
    send(ended ? "pointerup" : type, finger, ...fingers.get(finger), held(event));
    if (ended) fingers.delete(finger);
  });
}

// Safari allows the file picker, the clipboard and sound only while it handles a click or a tap.
for (const type of ["mouseup", "touchend"]) {
  addEventListener(type, () => {
    if (!cover.hidden) return;
    window.Module.SDL2?.audioContext?.resume();
    runFrame();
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
  send(event.type, name, event.key.length === 1 && !(command && /[a-z]/i.test(name)) ? event.key : "", held(event));
}
addEventListener("keydown", onKey, true);
addEventListener("keyup", onKey, true);
addEventListener("paste", (event) => send("paste", event.clipboardData.getData("text").slice(-1000)));
addEventListener("keypress", (event) => event.stopImmediatePropagation(), true);

addEventListener("contextmenu", (event) => cover.hidden && prevent(event));
addEventListener("gesturestart", prevent); // Safari's own pinch zoom
canvas.addEventListener("touchend", prevent); // and its zoom on a double tap
