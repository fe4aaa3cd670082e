// Decodes a picture with the browser's own codecs, off the page's thread.

// Resolves to upright RGBA pixels with no side over `longest`, and [width, height, opaque, hdr].
// They are sRGB, unless `hdr` names their primaries and transfer.
export async function decode(path, longest, maxPixels) {
  const blob = new Blob([FS.readFile(path)]);
  if ((await pixelCount(blob)) > maxPixels) throw new RangeError();
  const worker = new Worker(new URL("decoder.js", import.meta.url));
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => (data.bytes ? resolve(data) : reject(new Error("not decoded")));
    worker.onerror = () => reject(new DOMException("the decoder did not load", "NetworkError"));
    worker.postMessage({ blob, longest });
  }).finally(() => worker.terminate());
}

// An image that is never drawn reads only its header.
function pixelCount(blob) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(blob) });
  return new Promise((resolve, reject) => {
    image.onload = () => resolve(image.naturalWidth * image.naturalHeight);
    image.onerror = () => reject(new Error("not decoded"));
  }).finally(() => URL.revokeObjectURL(image.src));
}
