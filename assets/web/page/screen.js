// Copies the game's surface to the canvas, straight from Python's memory.
// SDL would copy the whole frame twice.

import { uncover } from "./cover.js";
import { send } from "./queue.js";

export const canvas = document.getElementById("screen");
const context = canvas.getContext("2d", { alpha: false });
const OPAQUE = 0xff000000 | 0;
let frame;
let scale;

export function measure() {
  scale = devicePixelRatio;
  const pixels = (length) => Math.max(1, Math.ceil(length * scale));
  send("size", pixels(innerWidth), pixels(innerHeight), scale);
}

// Python writes all its pixels to this device. A device is handed the heap itself, so that write copies nothing.
export function openScreen(path) {
  const device = FS.makedev(200, 0);
  FS.registerDevice(device, {
    write(stream, heap, offset, length) {
      paint(heap.buffer, offset >>> 0, frame);
      return length;
    },
  });
  FS.mkdev(path, device);
  watchPixelRatio();
}

// The size of the frames to come. The canvas follows only with the first of them, as resizing clears it.
export function sizeScreen(width, height) {
  frame = { width, height };
}

function paint(memory, offset, { width, height }) {
  if (canvas.width !== width || canvas.height !== height || canvas.dataset.scale != scale) {
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${width / scale}px`, height: `${height / scale}px` });
    canvas.dataset.scale = scale;
  }
  makeOpaque(new Int32Array(memory, offset, width * height));
  context.putImageData(new ImageData(new Uint8ClampedArray(memory, offset, 4 * width * height), width, height), 0, 0);
  uncover();
}

// SDL leaves any value in the fourth byte, which a canvas reads as alpha.
function makeOpaque(pixels) {
  for (let at = 0; at < pixels.length; at++) pixels[at] |= OPAQUE;
}

// Moving the window to another monitor can change the ratio without a resize.
function watchPixelRatio() {
  measure();
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchPixelRatio, { once: true });
}

addEventListener("resize", measure);

// pygame.mouse.set_cursor styles SDL's hidden canvas.
const hidden = document.getElementById("canvas");
new MutationObserver(() => (canvas.style.cursor = hidden.style.cursor)).observe(hidden, { attributeFilter: ["style"] });

export function toggleFullScreen() {
  const page = document.documentElement;
  const change = document.fullscreenElement ? document.exitFullscreen() : page.requestFullscreen();
  change.catch(() => send("notice", "This browser did not allow full screen."));
}
