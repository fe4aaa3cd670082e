// Mouse, touch and keyboard. SDL's own handlers double a touch as a click and swallow the browser's shortcuts.

import { field } from "./field.js";
import { runFrame } from "./frames.js";
import { send } from "./queue.js";
import { canvas } from "./screen.js";

const GAME_SHORTCUTS = new Set("azyos+-="); // with Ctrl or Cmd; the others stay the browser's
const WHEEL_STEPS = [100, 3, 1]; // one notch in pixels, lines and pages
const PINCH_STEP = 15; // a trackpad's pinch arrives as Ctrl and a few pixels of wheel
const LEGACY_NOTCH = 120; // one notch in wheelDeltaY
const MAC_NOTCH = 4.000244140625; // macOS scrolls a mouse's wheel by multiples of this many pixels
const FIELD_PASSES = new Set(["Enter", "Escape", "Tab"]); // the keys that reach the game during text entry
const cover = document.getElementById("cover");

const place = (event) => [event.clientX * devicePixelRatio, event.clientY * devicePixelRatio];
const held = (event) => [event.shiftKey, event.ctrlKey, event.altKey, event.metaKey];
const prevent = (event) => event.preventDefault();

// Mouse events, unlike pointer events, report a second button while the first is held.
const onMouse = (event) => cover.hidden && send(event.type, ...place(event), event.button, held(event));
canvas.addEventListener("mousedown", (event) => {
  if (event.button === 1 || !field.hidden) event.preventDefault(); // autoscroll, or the field losing the keys
  onMouse(event);
});
addEventListener("mousemove", onMouse);
addEventListener("mouseup", onMouse);

// Whether a wheel event is a whole number of notches. Firefox tells so only if deltaMode is read first.
function isNotched({ deltaMode, deltaY, wheelDeltaY }) {
  const whole = (notches) => Math.abs(notches) > 0.5 && Math.abs(notches - Math.round(notches)) < 0.03;
  const notches = wheelDeltaY / LEGACY_NOTCH; // which Chromium may have divided by the pixel ratio
  return deltaMode !== 0 || whole(notches) || whole(notches * devicePixelRatio) || deltaY % MAC_NOTCH === 0;
}

function onWheel(event) {
  event.preventDefault();
  const notched = isNotched(event);
  const pinch = event.ctrlKey && event.deltaMode === 0 && Math.abs(event.deltaY) < 50;
  const step = pinch ? PINCH_STEP : WHEEL_STEPS[event.deltaMode];
  const pixels = (-devicePixelRatio * WHEEL_STEPS[0]) / WHEEL_STEPS[event.deltaMode];
  const { deltaX: x, deltaY: y } = event;
  send("wheel", x / step, -y / step, x * pixels, y * pixels, notched, held(event));
}
canvas.addEventListener("wheel", onWheel, { passive: false });

const fingers = new Set();
for (const type of ["pointerdown", "pointermove", "pointerup", "pointercancel"]) {
  canvas.addEventListener(type, (event) => {
    const finger = event.pointerId;
    if (event.pointerType === "mouse" || (type !== "pointerdown" && !fingers.has(finger))) return;
    event.preventDefault(); // no mouse event follows
    if (type === "pointerdown") {
      canvas.setPointerCapture(finger);
      fingers.add(finger);
    } else if (type !== "pointermove") fingers.delete(finger);
    send(type, finger, ...place(event), held(event));
  });
}

// Safari reports a trackpad's pinch as a gesture, which we pass on as the other browsers report it.
let pinched;
addEventListener("gesturestart", (event) => {
  event.preventDefault();
  pinched = 1;
});
addEventListener("gesturechange", (event) => {
  event.preventDefault();
  const notches = (WHEEL_STEPS[0] * Math.log(event.scale / pinched)) / PINCH_STEP;
  if (!fingers.size) send("wheel", 0, notches, 0, 0, false, [false, true, false, false]);
  pinched = event.scale;
});

// Safari allows the file picker, the clipboard, the keyboard and sound only while it handles a click or a tap.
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
  if (!field.hidden && (event.isComposing || !FIELD_PASSES.has(event.key))) return field.focus();
  // On a layout that is not Latin, shortcuts go by the key's place.
  const name = /^[^ -~]$/.test(event.key) && /^Key/.test(event.code) ? event.code[3] : event.key;
  const command = (event.ctrlKey || event.metaKey) && !event.altKey;
  const browsers = command ? name.length === 1 && !GAME_SHORTCUTS.has(name.toLowerCase()) : /^F([2-9]|1\d)$/.test(name);
  if (browsers || (event.altKey && /^Arrow(Left|Right)$/.test(name))) return; // the last are Back and Forward
  if (!event.altKey) event.preventDefault();
  send(event.type, name, event.key.length === 1 && !(command && /[a-z]/i.test(name)) ? event.key : "", held(event));
}
addEventListener("keydown", onKey, true);
addEventListener("keyup", onKey, true);
addEventListener("paste", (event) => field.hidden && send("paste", event.clipboardData.getData("text").slice(-1000)));
addEventListener("keypress", (event) => event.stopImmediatePropagation(), true);

addEventListener("contextmenu", (event) => cover.hidden && event.target !== field && prevent(event));
canvas.addEventListener("touchend", prevent); // Safari's zoom on a double tap
