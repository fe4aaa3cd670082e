// Draws a line that the game's font lacks letters for. The browser finds other fonts, joins letters and orders them.

const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
const families = new Map(); // by the path of a font's file

// Writes RGBA pixels to a file, and returns their width.
export function drawText(details, path) {
  const [text, fontPath, size, bold, colour, height, baseline] = JSON.parse(details);
  if (!families.has(fontPath)) {
    families.set(fontPath, `game${families.size}`);
    document.fonts.add(new FontFace(families.get(fontPath), FS.readFile(fontPath), { weight: bold ? "600" : "400" }));
  }
  const font = `${bold ? 600 : 400} ${size}px ${families.get(fontPath)}, system-ui, sans-serif`;
  context.font = font;
  const width = Math.max(1, Math.ceil(context.measureText(text).width));
  Object.assign(context.canvas, { width, height }); // which also resets the context
  Object.assign(context, { font, fillStyle: `rgb(${colour})` });
  context.fillText(text, 0, baseline);
  FS.writeFile(path, new Uint8Array(context.getImageData(0, 0, width, height).data.buffer));
  return width;
}
