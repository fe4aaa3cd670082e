// The loading screen, and the message that replaces it when loading or the game fails.

const [cover, bar, message, detail, reload] = ["cover", "bar", "message", "detail", "reload"].map((id) =>
  document.getElementById(id),
);
const STAGES = {
  python: [0.45, "Loading Python…"],
  libraries: [0.8, "Loading the libraries…"],
  game: [1, "Setting out the table…"],
};
const PATIENCE_MS = 45_000;
const NOT_LOADED = "Jagsaw could not be loaded. Check your connection and try again.";

let playing = false;
let failed = false;
let watchdog;

export function reached(stage) {
  if (failed) return;
  const [fraction, words] = STAGES[stage];
  bar.setAttribute("aria-valuenow", Math.round(bar.offsetWidth && 100 * fraction)); // layout starts the transition
  bar.firstChild.style.transform = `scaleX(${fraction})`;
  message.textContent = words;
  reload.hidden = true;
  clearTimeout(watchdog);
  watchdog = setTimeout(() => {
    message.textContent = "This is slow. A first visit has much to download: keep waiting, or try again.";
    reload.hidden = false;
  }, PATIENCE_MS);
}

export function uncover() {
  if (playing) return;
  playing = cover.hidden = true;
  failed = false;
  clearTimeout(watchdog);
}

export function crashed(traceback) {
  console.error(traceback);
  fail(playing ? "Jagsaw stopped on an error. Reload to go on from the last save." : NOT_LOADED, traceback);
}

function fail(words, cause) {
  if (failed) return; // the first failure is the cause of the rest
  failed = bar.hidden = true;
  cover.hidden = detail.hidden = reload.hidden = false;
  clearTimeout(watchdog);
  message.textContent = words;
  detail.textContent = cause;
  detail.scrollTop = detail.scrollHeight;
}

function onError(event) {
  event.stopImmediatePropagation(); // pygbag would show an alert
  const cause = event.reason ?? event.error ?? event.message ?? `${event.target.src} did not arrive`;
  // Once the game runs, only a broken interpreter stops it: not sound that was refused, nor an extension's slip.
  if (!playing || cause instanceof WebAssembly.RuntimeError) crashed(String(cause));
}

// pygbag waits for ever on a download that failed.
const plainFetch = window.fetch;
window.fetch = (resource, options) => {
  const report = (cause) => playing || fail(NOT_LOADED, `${resource.url ?? resource}: ${cause}`);
  const answer = plainFetch(resource, options);
  answer.then((response) => response.status >= 400 && report(`error ${response.status}`), report);
  return answer;
};

addEventListener("error", onError, true);
addEventListener("unhandledrejection", onError, true);
reload.addEventListener("click", () => location.reload());
if (window.WebAssembly && window.OffscreenCanvas) reached("python");
else fail("Jagsaw needs a newer browser.", "WebAssembly or OffscreenCanvas is missing or turned off.");
