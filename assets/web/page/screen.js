// Copies the changed parts of the game's surface to the canvas, straight from Python's memory.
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

// Python names the changed rectangles, then writes all its pixels to this device.
// A device is handed the heap itself, so that write copies nothing.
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

export function nextPaint(description) {
  frame = JSON.parse(description);
}

function paint(memory, offset, { width, height, changed }) {
  if (canvas.width !== width || canvas.height !== height || canvas.dataset.scale != scale) {
    Object.assign(canvas, { width, height });
    Object.assign(canvas.style, { width: `${width / scale}px`, height: `${height / scale}px` });
    canvas.dataset.scale = scale;
    changed = [[0, 0, width, height]];
  }
  const pixels = new Int32Array(memory, offset, width * height);
  const image = new ImageData(new Uint8ClampedArray(memory, offset, 4 * width * height), width, height);
  for (const [x, y, w, h] of changed) {
    makeOpaque(pixels, y * width + x, w, h, width);
    context.putImageData(image, 0, 0, x, y, w, h);
  }
  uncover();
}

// SDL leaves any value in the fourth byte, which a canvas reads as alpha.
function makeOpaque(pixels, first, width, height, pitch) {
  for (let row = first; row < first + height * pitch; row += pitch) {
    for (let at = row, end = row + width; at < end; at++) pixels[at] |= OPAQUE;
  }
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
