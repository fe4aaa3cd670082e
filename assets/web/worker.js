// The service worker: keeps one build whole, and answers from it. page/offline.js is the other end.
// The build puts BUILD above: its version, each file's digest, and the runtime's version and host, if it has its own.

const SCOPE = registration.scope;
const PAGE = `${SCOPE}index.html`;
const CACHE = `jagsaw ${SCOPE}`; // other sites on this origin have their own
const AT_ONCE = 3; // downloads, which leaves room for a picture that the player waits for
const DIGESTS = new Map(Object.entries(BUILD.files).map(([path, digest]) => [SCOPE + path, digest]));

const fileOf = (url) => url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
const isKept = (file) => DIGESTS.has(file) || (BUILD.runtimeHost && file.startsWith(BUILD.runtimeHost));
// Builds share the cache, and so the files that have not changed.
const keyOf = (file) => `${file}?${encodeURIComponent(DIGESTS.get(file) ?? BUILD.runtimeVersion)}`;

// Rejects a file of another build. Hosts add to pages, so those cannot be told by their digests.
async function download(file, cache) {
  const isPage = file.endsWith(".html");
  const response = await fetch(file, { cache, integrity: isPage ? "" : (DIGESTS.get(file) ?? "") });
  if (!response.ok) throw new Error(`${file}: error ${response.status}`);
  if (!isPage) return response;
  const text = await response.text();
  if (file === PAGE && !text.includes(BUILD.version)) throw new Error("the page is of another build");
  return new Response(text, { headers: { "Content-Type": "text/html" } }); // and no longer a redirect's
}

// One after another, or two calls would download the same files.
let keeping = Promise.resolve();
const keep = (files) => (keeping = keeping.catch(() => {}).then(() => keepMissing(files)));

// What is already there stays, so an interrupted download goes on at the next visit.
async function keepMissing(files) {
  const cache = await caches.open(CACHE);
  const there = new Set((await cache.keys()).map((request) => request.url));
  const missing = files.filter((file) => !there.has(keyOf(file)));
  async function work() {
    for (let file; (file = missing.shift()); ) {
      await cache.put(keyOf(file), await download(file, "default").catch(() => download(file, "reload")));
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}

async function keepWith(used, page) {
  await keep([...new Set([...DIGESTS.keys(), ...used.filter(isKept)])]);
  page.postMessage("kept");
}

async function dropOtherBuilds() {
  const cache = await caches.open(CACHE);
  for (const { url } of await cache.keys()) {
    if (!isKept(fileOf(url)) || url !== keyOf(fileOf(url))) await cache.delete(url);
  }
}

async function answer(request, file) {
  const kept = await caches.match(keyOf(file), { cacheName: CACHE, ignoreVary: true }).catch(() => {});
  return kept ?? fetch(request);
}

// Another tab may be in mid-game, on the build before.
async function takeOverIfAlone(page) {
  const tabs = await clients.matchAll({ includeUncontrolled: true });
  if (tabs.some((tab) => tab.id !== page.id && fileOf(tab.url) === PAGE)) page.postMessage("not alone");
  else await skipWaiting();
}

addEventListener("install", (event) => event.waitUntil(keep([...DIGESTS.keys()])));
addEventListener("activate", (event) => event.waitUntil(dropOtherBuilds().then(() => clients.claim())));
addEventListener("fetch", (event) => {
  const file = fileOf(event.request.url);
  if (event.request.method === "GET" && isKept(file)) event.respondWith(answer(event.request, file));
});
addEventListener("message", (event) => {
  event.waitUntil(event.data === "take over" ? takeOverIfAlone(event.source) : keepWith(event.data, event.ports[0]));
});
