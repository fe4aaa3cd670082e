// Back and Forward. The game takes two history entries at most: an outer one for its start screen, and an inner one
// for whatever it can go back from.

import { runFrame } from "./frames.js";
import { send } from "./queue.js";

const isInner = () => !!history.state?.inner;
let wantsInner; // unknown until the game has said
let travelling = false; // by our own doing
let cameBack = false; // by the player's, and the game has yet to say where that led

export function offerBack(possible) {
  wantsInner = possible;
  follow();
}

function follow() {
  if (travelling || wantsInner === undefined) return;
  if (wantsInner !== isInner()) {
    // Browsers skip entries that were added with no press since the last Back, so the old one is used again.
    if (!wantsInner || cameBack) {
      travelling = true;
      history.go(wantsInner ? 1 : -1);
    } else if (navigator.userActivation?.hasBeenActive ?? true) history.pushState({ inner: true }, "");
  }
  cameBack = false;
}

addEventListener("popstate", () => {
  if (travelling) {
    travelling = false;
    return follow();
  }
  [cameBack, wantsInner] = [!isInner(), undefined];
  send(cameBack ? "back" : "forward");
  runFrame(); // a second Back may follow at once
});

for (const type of ["pointerup", "keyup"]) addEventListener(type, follow, true);
