// The progress of loading, and the message that covers the page when loading or the game fails.

const cover = document.getElementById("cover");
const { bar, count, message, lost, detail, reload } = cover.children;
const PATIENCE_MS = 30_000; // after the last byte
const listeners = [];

let playing = false;
let failed = false;
let watchdog;

export const onUncover = (listener) => listeners.push(listener);

export function say(words) {
  if (!failed) message.textContent = words;
}

// `kept` bytes come from this device, and are no download.
export function showProgress(bytes, total, kept) {
  if (failed || playing) return;
  const percent = Math.round((100 * bytes) / total);
  if (bar.getAttribute("aria-valuenow") != percent) {
    bar.setAttribute("aria-valuenow", percent);
    bar.firstChild.style.width = `${percent}%`;
    count.textContent = kept ? "" : `${Math.round(bytes / 1e6)} of ${Math.round(total / 1e6)} MB`;
  }
  awaitProgress();
}

function awaitProgress() {
  reload.hidden = true;
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    count.textContent = "This is slow";
    reload.hidden = false;
  }, PATIENCE_MS);
}

export function uncover() {
  if (playing) return;
  playing = cover.hidden = true;
  failed = false;
  clearTimeout(watchdog);
  for (const listener of listeners) listener();
}

export function notLoaded(cause) {
  if (!playing) fail(lost.textContent, cause);
}

export function crashed(traceback) {
  console.error(traceback);
  fail(playing ? "Jagsaw stopped on an error. Reload to go on from the last save." : lost.textContent, traceback);
}

function fail(words, cause) {
  if (failed) return; // the first failure is the cause of the rest
  failed = bar.hidden = count.hidden = true;
  cover.hidden = detail.hidden = reload.hidden = false;
  cover.className = "failed";
  clearTimeout(watchdog);
  message.textContent = words;
  detail.textContent = cause;
  detail.scrollTop = detail.scrollHeight;
}

function onError(event) {
  event.stopImmediatePropagation(); // pygbag would show an alert
  if (event.target.matches?.("img, link")) return; // the game needs no thumbnail, and a script reports for itself
  const cause = event.reason ?? event.error ?? event.message ?? `${event.target.src} did not arrive`;
  // Once the game runs, only a broken interpreter stops it: not sound that was refused, nor an extension's slip.
  if (!playing || cause instanceof WebAssembly.RuntimeError) crashed(String(cause));
}

addEventListener("error", onError, true);
addEventListener("unhandledrejection", onError, true);
if (window.WebAssembly && window.OffscreenCanvas && window.DecompressionStream) awaitProgress();
else fail("Jagsaw needs a newer browser.", "WebAssembly, OffscreenCanvas or DecompressionStream is missing or turned off.");
