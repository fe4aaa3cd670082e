// Tells the game when the player leaves, and gives it the frames that it needs to save.
// pygbag runs Python in animation frames, and a hidden or closing tab gets none.

import { send } from "./queue.js";

const AT_ONCE_MS = 150; // a closing tab runs no timers, so this much happens inside the event
const AFTERWARDS_MS = 5000;
const waiting = new Map();
let lastChance;

const { requestAnimationFrame: request, cancelAnimationFrame: cancel } = window;
window.requestAnimationFrame = (callback) => {
  const id = request((time) => waiting.delete(id) && callback(time));
  waiting.set(id, callback);
  return id;
};
window.cancelAnimationFrame = (id) => {
  waiting.delete(id);
  cancel(id);
};

function runFrame() {
  for (const [id, callback] of [...waiting]) {
    cancelAnimationFrame(id);
    callback(performance.now());
  }
}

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

addEventListener("blur", () => send("focus", false));
addEventListener("focus", () => send("focus", true));
addEventListener("pagehide", leave);
document.addEventListener("visibilitychange", () => (document.hidden ? leave() : send("focus", true)));
