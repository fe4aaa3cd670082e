// The player's files on their way in and out. They only ever move within this device.

import { send } from "./queue.js";

const MAX_MEGABYTES = 500;
const cover = document.getElementById("cover");
let received = 0;

export function choose(camera) {
  document.getElementById(camera ? "camera" : "picker").click();
}

export function offer(name, path) {
  const href = URL.createObjectURL(new Blob([FS.readFile(path)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Unlike navigator.clipboard, this works in itch.io's frame and over plain HTTP, and tells at once whether it did.
export function copy(text) {
  const copied = Object.assign(document.getElementById("copied"), { value: text, hidden: false });
  copied.focus({ preventScroll: true });
  copied.setSelectionRange(0, text.length);
  const done = document.execCommand("copy");
  copied.blur();
  copied.hidden = true;
  return done;
}

export async function download(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`error ${response.status}`);
  return { bytes: new Uint8Array(await response.arrayBuffer()) };
}

export async function receive(files) {
  if (!cover.hidden) return;
  const arrived = [];
  for (const file of [...files]) {
    const path = `/tmp/upload-${received++}`;
    if (file.size > MAX_MEGABYTES * 1e6) {
      send("notice", `${file.name} is larger than the limit of ${MAX_MEGABYTES} MB`);
      continue;
    }
    try {
      FS.writeFile(path, new Uint8Array(await file.arrayBuffer()), { canOwn: true });
      arrived.push([file.name, path]);
    } catch {
      send("notice", `${file.name} cannot be opened: it is a folder, or has been moved`);
    }
  }
  if (arrived.length) send("files", arrived);
}

for (const input of document.querySelectorAll("input[type=file]")) {
  input.addEventListener("change", () => {
    receive(input.files);
    input.value = ""; // or the same file could not be chosen twice
  });
}
addEventListener("paste", (event) => receive(event.clipboardData.files));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  receive(event.dataTransfer.files);
});
