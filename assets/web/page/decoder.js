// The worker behind pictures.js: one picture in, its pixels out.

onmessage = async ({ data: { blob, longest } }) => {
  try {
    const picture = await createImageBitmap(blob);
    const shrink = Math.min(1, longest / Math.max(picture.width, picture.height));
    const size = [picture.width, picture.height].map((side) => Math.max(1, Math.round(side * shrink)));
    const context = new OffscreenCanvas(...size).getContext("2d", { willReadFrequently: true });
    context.fillStyle = "white";
    context.fillRect(0, 0, ...size);
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, ...size);
    picture.close();
    const { buffer } = context.getImageData(0, 0, ...size).data;
    postMessage({ value: size, bytes: new Uint8Array(buffer) }, [buffer]);
  } catch {
    postMessage({});
  }
};
