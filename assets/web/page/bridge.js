// `window.jagsaw`: all that Python may call. game/host/bridge.py is the other end.
// Only strings, numbers and booleans cross, so structure goes as JSON and bytes go through a file.

import { crashed, reached } from "./cover.js";
import "./attention.js";
import "./input.js";
import { choose, copy, download, offer } from "./files.js";
import { decode } from "./pictures.js";
import { hasEvents, takeEvents } from "./queue.js";
import { nextPaint, openScreen } from "./screen.js";
import * as store from "./store.js";

// Slow requests. Each resolves to an optional `value` and optional `bytes`.
const SERVICES = { ...store, decode, download };
const answers = new Map();

// pygbag would read the query as its command line, and a reload should not deal the puzzle afresh.
const code = new URLSearchParams(location.search).get("puzzle");
const address = location.origin + location.pathname;
history.replaceState(null, "", address);

function ask(id, service, details) {
  const answer = (outcome) => answers.has(id) && answers.set(id, outcome);
  answers.set(id, undefined);
  SERVICES[service](...JSON.parse(details)).then(
    (outcome) => answer(outcome ?? {}),
    (error) => answer({ error: [error.name, error.message] }),
  );
}

// Empty until the answer is there.
function collect(id, path) {
  if (!answers.get(id)) return "";
  const { bytes, ...outcome } = answers.get(id);
  if (bytes) FS.writeFile(path, bytes, { canOwn: true });
  return JSON.stringify(outcome);
}

function facts() {
  const touch = matchMedia("(pointer: coarse)").matches;
  return JSON.stringify({ code, address, touch, camera: touch });
}

window.jagsaw = {
  facts, reached, crashed,
  openScreen, nextPaint, hasEvents, takeEvents,
  ask, collect, forget: (id) => answers.delete(id),
  choose, offer, copy: (text) => void copy(text),
};
