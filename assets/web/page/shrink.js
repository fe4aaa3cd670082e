// Shrinks a picture with the bicubic filter that Pillow uses on the desktop.
// A canvas would be quicker, but its filter is the browser's choice, and leaves moiré on fine patterns.

const REACH = 2; // of the filter, in pixels of the result
const cubic = (x) => (x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < REACH ? ((2.5 - 0.5 * x) * x - 4) * x + 2 : 0);

// Takes rows of RGBA bytes one at a time, so that the large picture is never held twice. Returns all the new pixels.
function shrunk(rows, [width, height], [newWidth, newHeight]) {
  const result = new Uint8ClampedArray(4 * newWidth * newHeight);
  if (width === newWidth && height === newHeight) {
    for (let y = 0; y < height; y++) result.set(rows.next().value, 4 * width * y);
    return result;
  }
  const [across, down] = [filters(width, newWidth), filters(height, newHeight)];
  const sums = new Float32Array(4 * newWidth);
  const recent = Array.from({ length: down.taps }, () => new Float32Array(4 * newWidth)); // narrowed rows, in a ring
  for (let y = 0, taken = 0; y < newHeight; y++) {
    const first = down.firsts[y];
    for (; taken < first + down.taps; taken++) narrow(rows.next().value, across, recent[taken % down.taps]);
    sums.fill(0);
    for (let tap = 0; tap < down.taps; tap++) add(recent[(first + tap) % down.taps], down.weights[y * down.taps + tap], sums);
    write(sums, result.subarray(4 * newWidth * y));
  }
  return result;
}

// Along one side: for each new pixel, the first of the `taps` old ones that it draws on, and their weights.
function filters(length, newLength) {
  const step = length / newLength;
  const taps = Math.min(length, Math.ceil(2 * REACH * step));
  const [firsts, weights] = [new Int32Array(newLength), new Float32Array(newLength * taps)];
  for (let at = 0; at < newLength; at++) {
    const centre = (at + 0.5) * step - 0.5;
    firsts[at] = Math.max(0, Math.min(length - taps, Math.ceil(centre - REACH * step)));
    const own = Array.from({ length: taps }, (_, tap) => cubic(Math.abs(firsts[at] + tap - centre) / step));
    const total = own.reduce((sum, weight) => sum + weight);
    weights.set(own.map((weight) => weight / total), at * taps);
  }
  return { taps, firsts, weights };
}

// Colours are weighed by their alpha, or those of clear pixels would seep out.
function narrow(row, { taps, firsts, weights }, into) {
  for (let x = 0; x < firsts.length; x++) {
    let red = 0, green = 0, blue = 0, alpha = 0;
    for (let tap = 0, at = 4 * firsts[x]; tap < taps; tap++, at += 4) {
      const weight = weights[x * taps + tap] * row[at + 3];
      red += weight * row[at];
      green += weight * row[at + 1];
      blue += weight * row[at + 2];
      alpha += weight;
    }
    into[4 * x] = red;
    into[4 * x + 1] = green;
    into[4 * x + 2] = blue;
    into[4 * x + 3] = alpha;
  }
}

function add(row, weight, sums) {
  if (weight) for (let at = 0; at < sums.length; at++) sums[at] += weight * row[at];
}

function write(sums, row) {
  for (let at = 0; at < sums.length; at += 4) {
    const share = 1 / sums[at + 3];
    for (let channel = at; channel < at + 3; channel++) row[channel] = sums[channel] * share;
    row[at + 3] = sums[at + 3];
  }
}
