// The start screen's likeness, in which the player chooses while the game loads; or the picture of a link.

import { onUncover, say } from "./cover.js";
import { receive } from "./files.js";
import { code, partsOf } from "./link.js";

const [gallery, link, picker] = ["gallery", "link", "picker"].map((id) => document.getElementById(id));
const cards = [...gallery.querySelectorAll(".card")];
const shelves = [...gallery.querySelectorAll("section")];
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const OWN = "Your own"; // the card whose choice is files
let chosen;
let files;
let lingers = false;

const isUnfolded = (fold) => fold.getAttribute("aria-expanded") === "true";

function choose(card) {
  chosen = card;
  for (const each of cards) each.setAttribute("aria-pressed", each === card);
  say(card ? `${card.querySelector("b").textContent} opens next` : "Choose while it loads");
}

function chooseFiles(list) {
  if (code || gallery.inert || !list.length) return;
  files = [...list];
  choose(cards.find((card) => card.value === OWN));
}

function showLink() {
  const [name, pieces] = partsOf(code);
  const card = cards.find((each) => each.value === name);
  if (!card) return; // the game will say what is wrong with it
  link.append(...card.cloneNode(true).children);
  link.querySelector("b").append(` · ${Number(pieces).toLocaleString("en")} pieces`);
}

function offerFolding() {
  for (const shelf of shelves) {
    const fold = shelf.querySelector(".fold");
    if (fold) fold.hidden = !isUnfolded(fold) && !!shelf.querySelector(".card:last-child").offsetParent;
  }
}

// The choice, the scroll and the unfolded shelves. With saved games to show, the start screen is laid out otherwise.
export function handOver(hasSaves) {
  const name = chosen && chosen.value !== OWN ? chosen.value : "";
  const unfolded = shelves.filter((shelf) => shelf.querySelector("[aria-expanded=true]"));
  lingers = !chosen && !hasSaves;
  gallery.inert = true;
  return JSON.stringify([name, gallery.scrollTop, unfolded.map((shelf) => shelf.dataset.heading)]);
}

// It lingers over the game while that makes its own pictures, unless the player acts.
function leave() {
  gallery.inert = true;
  const remove = () => gallery.remove();
  if (chosen?.value === OWN) receive(files);
  if (!lingers) return remove();
  gallery.className = "leaving";
  for (const type of ["animationend", "pointerdown", "wheel"]) addEventListener(type, remove, { once: true });
}

function onKey({ key }) {
  if (!gallery.isConnected) return;
  if (gallery.inert) return gallery.remove();
  if (key === "Escape" && !code) choose(undefined);
  const shown = cards.filter((card) => card.offsetParent);
  if (key in STEPS) shown[shown.indexOf(document.activeElement) + STEPS[key]]?.focus();
}

gallery.addEventListener("click", ({ target }) => {
  const [card, fold] = [target.closest(".card"), target.closest(".fold")];
  if (fold) fold.setAttribute("aria-expanded", !isUnfolded(fold));
  else if (card?.value === OWN) picker.click();
  else if (card) choose(card);
});
picker.addEventListener("change", () => chooseFiles(picker.files), true); // before files.js empties it
gallery.addEventListener("drop", (event) => chooseFiles(event.dataTransfer.files));
addEventListener("keydown", onKey, true);
addEventListener("resize", offerFolding);
onUncover(leave);

document.documentElement.classList.toggle("linked", !!code);
if (code) showLink();
else choose(undefined);
offerFolding();
