// A worker that downloads zip archives and unpacks them, while the page's thread is busy with the interpreter.

const NEVER_USED = /\/(tests|f2py|include|examples|docs)\/|\.(pyi|pxd|a)$|\/_(?!multiarray)\w+_tests\.|\/$/;
const END_OF_DIRECTORY = 0x06054b50;
const LEAD = 300_000; // bytes that a line carries while the next request is on its way

// Archives come by name, one after another.
onmessage = async ({ data: archives }) => {
  for (const [name, address] of Object.entries(archives)) await new Promise((next) => bring(name, address, next));
};

async function bring(name, address, next) {
  try {
    const files = await unpack(await download(address, next).finally(next));
    postMessage({ name, files }, files.map(([, bytes]) => bytes));
  } catch (error) {
    postMessage({ address, error: error.message });
  }
}

async function unpack(zip) {
  const files = [];
  for (const [path, packed, size, deflated] of members(zip)) {
    if (!NEVER_USED.test(path)) files.push([path, deflated ? await inflate(packed, size) : packed]);
  }
  return files;
}

async function download(address, nearlyDone) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`error ${response.status}`);
  let bytes = 0;
  const counter = new TransformStream({
    transform(part, stream) {
      postMessage({ address, bytes: (bytes += part.length) });
      if (bytes + LEAD > response.headers.get("Content-Length")) nearlyDone();
      stream.enqueue(part);
    },
  });
  return new Response(response.body.pipeThrough(counter)).arrayBuffer();
}

// Each file's path, its packed bytes, its size, and whether they are deflated. The offsets are those of PKWARE's APPNOTE, 4.3.
function* members(zip) {
  const view = new DataView(zip);
  const [short, long] = [(at) => view.getUint16(at, true), (at) => view.getUint32(at, true)];
  let end = zip.byteLength - 22;
  while (long(end) !== END_OF_DIRECTORY) end--;
  for (let at = long(end + 16), left = short(end + 10); left > 0; left--) {
    const header = long(at + 42);
    const start = header + 30 + short(header + 26) + short(header + 28);
    const path = new TextDecoder().decode(zip.slice(at + 46, at + 46 + short(at + 28)));
    yield [path, zip.slice(start, start + long(at + 20)), long(at + 24), short(at + 10) !== 0];
    at += 46 + short(at + 28) + short(at + 30) + short(at + 32);
  }
}

// A Response round the stream would be shorter, and take several times as long for a small file.
async function inflate(packed, size) {
  const { readable, writable } = new DecompressionStream("deflate-raw");
  const [reader, writer, bytes] = [readable.getReader(), writable.getWriter(), new Uint8Array(size)];
  writer.write(packed).catch(() => {}); // the reader hears of any failure
  writer.close().catch(() => {});
  for (let at = 0, part; (part = (await reader.read()).value); at += part.length) bytes.set(part, at);
  return bytes.buffer;
}
