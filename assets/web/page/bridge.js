// `window.jagsaw`: all that Python may call. game/host/bridge.py is the other end.
// Only strings, numbers and booleans cross, so structure goes as JSON and bytes go through a file.

import { crashed } from "./cover.js";
import { deliver } from "./runtime.js";
import { handOver } from "./gallery.js";
import { guardLeaving, keepAwake } from "./attention.js";
import { offerBack } from "./history.js"; // before input.js, which lets no later listener hear a key
import "./input.js";
import { fillField, hideField, showField } from "./field.js";
import { choose, copy, download, offer } from "./files.js";
import { askToKeep, install } from "./keeping.js";
import { drawText } from "./lettering.js";
import { code, forgetLink, linkTo } from "./link.js";
import { decode } from "./pictures.js";
import { hasEvents, takeEvents } from "./queue.js";
import { announce, showTitle } from "./reader.js";
import { openScreen, sizeScreen, toggleFullScreen } from "./screen.js";
import * as store from "./store.js";

// Slow requests. Each resolves to an optional `value` and optional `bytes`.
const SERVICES = { ...store, decode, download };
const answers = new Map();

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
  return JSON.stringify({ code, touch, camera: touch, fullScreen: !!document.fullscreenEnabled });
}

window.jagsaw = {
  facts, deliver, handOver, crashed,
  openScreen, sizeScreen, toggleFullScreen, hasEvents, takeEvents,
  ask, collect, forget: (id) => answers.delete(id),
  choose, offer, copy,
  showField, fillField, hideField,
  offerBack, showTitle, announce, askToKeep, install, drawText,
  guardLeaving, keepAwake, forgetLink, linkTo,
};
