// Fetches what Python will need while pygbag loads the interpreter, and counts every byte for the progress bar.

import { notLoaded, onUncover, showProgress } from "./cover.js";
import { isKept, keepOffline, mayStart } from "./offline.js";

const INDEX = new URL(build.index, location);

const plainFetch = window.fetch;
const { send: plainSend } = XMLHttpRequest.prototype;
const received = new Map(); // bytes, by address
const unpacked = new Map(); // files, by their archive's name
const unpacker = new Worker(new URL("unpacker.js", import.meta.url));
let archivesToCome = 4; // the game and three libraries
let interpreterArrived;

function count(address, bytes) {
  received.set(address, bytes);
  const sum = [...received.values()].reduce((sum, each) => sum + each);
  if (archivesToCome) showProgress(sum, Math.max(sum, build.bytes), isKept);
}

async function watch(address, answer) {
  const response = (await answer).clone();
  if (response.status >= 400) throw `error ${response.status}`;
  const reader = response.body?.getReader();
  for (let bytes = 0, part; (part = (await reader?.read())?.value); ) count(address, (bytes += part.length));
  if (address.endsWith(".wasm")) interpreterArrived();
}

// pygbag's start-up code ends by defining what the loader calls next, so a later definition replaces that.
// Its `apply_patches` compiles urllib and webbrowser, which the game never uses. main.py turns the collector on again.
async function withOurStart(response) {
  const theirs = (await response.text()).replace(/^( +)apply_patches\(\)$/m, "$1pass");
  return new Response(`import gc; gc.disable()\n${theirs}\n${document.getElementById("site").text}`);
}

window.fetch = (resource, options) => {
  const address = new URL(resource.url ?? resource, location).href;
  const answer = plainFetch(resource, options);
  watch(address, answer).catch((cause) => notLoaded(`${address}: ${cause}`)); // pygbag would wait for ever
  return address.endsWith("/cpythonrc.py") ? answer.then(withOurStart) : answer;
};
// The standard library comes this way.
XMLHttpRequest.prototype.send = function (body) {
  this.addEventListener("progress", (event) => count(this.responseURL, event.loaded));
  plainSend.call(this, body);
};

unpacker.onerror = () => notLoaded("page/unpacker.js did not arrive");
unpacker.onmessage = ({ data: { address, bytes, error, name, files } }) => {
  if (error) notLoaded(`${address}: ${error}`);
  else if (!files) count(address, bytes);
  else {
    unpacked.set(name, files);
    if (!--archivesToCome) showProgress(build.bytes, build.bytes, isKept); // scripts come uncounted
  }
};

// On a slow line, a byte of a library delays the interpreter's. So they come while that starts, in the order of their use.
async function downloadLibraries() {
  const interpreter = new Promise((resolve) => (interpreterArrived = resolve));
  const index = await (await fetch(INDEX)).json();
  const wheel = (name) => new URL(index[name].replaceAll("<abi>", build.abi).replaceAll("<api>", build.api), INDEX).href;
  await interpreter;
  unpacker.postMessage({ PIL: wheel("PIL"), numpy: wheel("numpy"), pygame: wheel("pygame") });
}

// The page has preloaded it, as the line is idle while the scripts come. A worker's fetch would not get that copy.
async function unpackGame() {
  const response = await plainFetch(`${config.archive}.apk`);
  if (!response.ok) throw `error ${response.status}`;
  const bytes = await response.arrayBuffer(); // in Chromium, blob() fails on a preload that is still arriving
  unpacker.postMessage({ game: URL.createObjectURL(new Blob([bytes])) });
}

// Whether an archive has arrived, in which case its files are now in the folder.
export function deliver(name, folder) {
  interpreterArrived();
  if (!mayStart()) return false;
  const files = unpacked.get(name) ?? [];
  for (const inner of new Set(files.map(([path]) => path.replace(/[^/]*$/, "")))) FS.mkdirTree(`${folder}/${inner}`);
  for (const [path, bytes] of files) FS.writeFile(`${folder}/${path}`, new Uint8Array(bytes), { canOwn: true });
  return unpacked.delete(name);
}

// pygbag would wait for its beep to decode, which iOS may not do before a touch.
window.custom_onload = () => (Module.noAudioDecoding = true);

downloadLibraries();
unpackGame().catch((cause) => notLoaded(`${config.archive}.apk: ${cause}`));
onUncover(() => {
  window.fetch = plainFetch;
  XMLHttpRequest.prototype.send = plainSend;
  unpacker.terminate();
  keepOffline([...received.keys(), ...performance.getEntriesByType("resource").map((entry) => entry.name)]);
});
