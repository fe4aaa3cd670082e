// Tells the game when the player leaves, and gives it frames to save in: a hidden or closing tab gets none.

import { runFrame } from "./frames.js";
import { send } from "./queue.js";

const AT_ONCE_MS = 150; // a closing tab runs no timers, so this much happens inside the event
const AFTERWARDS_MS = 5000;
let lastChance;

function leave() {
  send("focus", false);
  const start = performance.now();
  for (let frames = 0; frames < 30 && performance.now() < start + AT_ONCE_MS; frames++) runFrame();
  clearInterval(lastChance);
  lastChance = setInterval(() => {
    if (document.hidden && performance.now() < start + AFTERWARDS_MS) runFrame();
    else clearInterval(lastChance);
  }, 20);
}

const warn = (event) => event.preventDefault();

export function guardLeaving(on) {
  if (on) addEventListener("beforeunload", warn);
  else removeEventListener("beforeunload", warn);
}

let awake;

// A browser drops the lock when the tab is hidden, and may refuse it to save power.
export function keepAwake(on) {
  awake?.then((lock) => lock?.release());
  awake = on ? navigator.wakeLock?.request("screen").catch(() => {}) : undefined;
}

addEventListener("blur", () => send("focus", false));
addEventListener("focus", () => send("focus", true));
addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", () => (document.hidden ? leave() : send("focus", true)));
document.addEventListener("visibilitychange", () => awake && !document.hidden && keepAwake(true));
