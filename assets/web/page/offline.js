// Starts the service worker once the game runs, and moves to a new build before it does. ../worker.js is the other end.

import { address } from "./link.js";
import { send } from "./queue.js";

const WORKER = new URL("worker.js", location).href;
const PATIENCE_MS = 5000; // a new build that keeps Python waiting longer is left for the next visit
const workers = address && navigator.serviceWorker; // none in a frame, or over plain HTTP

export const isKept = workers?.controller?.scriptURL === WORKER;

let registration;
let deadline;
let move; // to a new build: "asked", or "refused" for another tab's sake

// Whether this build is the one to play. Once a newer one has been asked for, the page is about to reload.
export function mayStart() {
  deadline ??= performance.now() + PATIENCE_MS;
  if (registration?.installing && performance.now() < deadline) return false;
  if (registration?.waiting && !move) {
    move = "asked";
    workers.oncontrollerchange = () => move === "asked" && location.reload();
    workers.onmessage = () => (move = "refused");
    registration.waiting.postMessage("take over");
  }
  return move !== "asked";
}

// Only the page knows which files it took from a runtime on another host. `data-kept` says that all are kept.
export async function keepOffline(used) {
  if (move) send("notice", "There is a new version of Jagsaw. To get it, close its other tabs and reload.");
  registration = await workers?.register(WORKER).catch(() => {}); // refused, as in a private window
  const { port1: answer, port2 } = new MessageChannel();
  answer.onmessage = () => (document.documentElement.dataset.kept = "");
  (registration?.active ?? registration?.installing)?.postMessage(used, [port2]);
}

if (isKept) workers.getRegistration().then((found) => (registration = found).update()).catch(() => {}); // offline
