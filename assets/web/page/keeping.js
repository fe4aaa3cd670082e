// Asks the browser never to clear the saved games, and knows what else would keep them.

import { send } from "./queue.js";

let invitation; // to install the site, from a browser that makes one

export async function askToKeep() {
  if (await navigator.storage?.persist?.().catch(() => false)) return;
  const hasHomeScreen = navigator.standalone === false && navigator.maxTouchPoints > 0 && window.top === window; // iOS
  send("unkept", invitation ? "install" : hasHomeScreen ? "home screen" : "file");
}

export function install() {
  invitation?.prompt();
  invitation = undefined;
}

addEventListener("beforeinstallprompt", (event) => {
  event.preventDefault(); // the browser's own banner would come before the first piece
  invitation = event;
});
addEventListener("appinstalled", () => navigator.storage.persist());
