// The worker behind pictures.js: one picture in, its pixels out.

importScripts("shrink.js");

// By EXIF orientation: the matrix that sets a picture upright about its centre.
const UPRIGHT = {
  1: [1, 0, 0, 1], 2: [-1, 0, 0, 1], 3: [-1, 0, 0, -1], 4: [1, 0, 0, -1],
  5: [0, 1, 1, 0], 6: [0, 1, -1, 0], 7: [0, -1, -1, 0], 8: [0, -1, 1, 0],
};
const ORIENTATION_TAG = 0x0112;
const HDR_TRANSFERS = [16, 18]; // PQ and HLG
const SRGB = [0, 1, 0, 13]; // its primaries and transfer, in two bytes each
const STRIP_PIXELS = 4_000_000; // an iPhone allows no canvas over 16 million

onmessage = async ({ data: { blob, longest } }) => {
  try {
    const file = await blob.arrayBuffer();
    const matrix = UPRIGHT[takeWebpOrientation(file)] ?? UPRIGHT[1];
    const hdr = takeAvifHdr(file);
    const picture = await createImageBitmap(new Blob([file]));
    const whole = matrix[0] ? [picture.width, picture.height] : [picture.height, picture.width];
    const shrink = Math.min(1, longest / Math.max(...whole));
    const size = whole.map((side) => Math.max(1, Math.round(side * shrink)));
    const bytes = new Uint8Array(shrunk(rowsOf(picture, matrix, whole), whole, size).buffer);
    picture.close();
    postMessage({ value: [...size, isOpaque(bytes), hdr], bytes }, [bytes.buffer]);
  } catch {
    postMessage({});
  }
};

// The upright picture's rows of RGBA bytes, from the top.
function* rowsOf(picture, matrix, [width, height]) {
  const rows = Math.min(height, Math.ceil(STRIP_PIXELS / width));
  const context = new OffscreenCanvas(width, rows).getContext("2d", { willReadFrequently: true });
  context.globalCompositeOperation = "copy";
  for (let top = 0; top < height; top += rows) {
    context.setTransform(...matrix, width / 2, height / 2 - top);
    context.drawImage(picture, -picture.width / 2, -picture.height / 2);
    const { data } = context.getImageData(0, 0, width, Math.min(rows, height - top));
    for (let at = 0; at < data.length; at += 4 * width) yield data.subarray(at, at + 4 * width);
  }
}

function isOpaque(bytes) {
  for (let at = 3; at < bytes.length; at += 4) if (bytes[at] < 255) return false;
  return true;
}

// Chromium draws HDR at half its brightness. This returns an HDR AVIF's [primaries, transfer] and retags it as sRGB,
// so that its signal reaches Python untouched. One with several tags, as with a gain map, is left to the browser.
function takeAvifHdr(file) {
  const head = new Uint8Array(file).subarray(0, 4096);
  const text = String.fromCharCode(...head);
  const tags = [...text.matchAll(/colrnclx/g)].map((match) => match.index + 8);
  if (text.slice(4, 11) !== "ftypavi" || tags.length !== 1) return null;
  const [primaries, transfer] = [head[tags[0] + 1], head[tags[0] + 3]];
  if (!HDR_TRANSFERS.includes(transfer)) return null;
  head.set(SRGB, tags[0]);
  return [primaries, transfer];
}

// Browsers differ on whether they turn a WebP. This returns its orientation and resets it, so that none does.
function takeWebpOrientation(file) {
  const view = new DataView(file);
  const word = (at) => String.fromCharCode(...new Uint8Array(file, at, 4));
  try {
    if (word(8) !== "WEBP") return 1;
    let chunk = 12;
    while (word(chunk) !== "EXIF") chunk += 8 + 2 * Math.ceil(view.getUint32(chunk + 4, true) / 2);
    const tiff = chunk + (word(chunk + 8) === "Exif" ? 14 : 8);
    const little = word(tiff).startsWith("II");
    const directory = tiff + view.getUint32(tiff + 4, little);
    for (let entry = 0; entry < view.getUint16(directory, little); entry++) {
      const at = directory + 2 + 12 * entry;
      if (view.getUint16(at, little) !== ORIENTATION_TAG) continue;
      const orientation = view.getUint16(at + 8, little);
      view.setUint16(at + 8, 1, little);
      return orientation;
    }
  } catch {
    // We read past the end: there is no EXIF, or it is broken.
  }
  return 1;
}
