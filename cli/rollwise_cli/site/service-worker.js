// Keeps one whole version of the site, and serves the page from it. The build writes VERSION above.
//
// A new version installs beside the old, and only if every file of it arrives sound. The page
// itself reads the engine and the tables from the same cache: see downloads.js.

const HOME = registration.scope;
// An origin's caches are common to all its sites, so ours is named after our own address.
const CACHE = `rollwise ${HOME}`;

const address = (file) => new URL(file.url, HOME).href;
const stemOf = (url) => url.slice(0, url.lastIndexOf("-"));

async function kept(file) {
  const cache = await caches.open(CACHE);
  if (!(await cache.match(address(file)))) {
    await cache.add(new Request(address(file), { integrity: file.integrity, cache: "reload" }));
  }
  return cache.match(address(file));
}

async function install() {
  const stems = (await (await caches.open(CACHE)).keys()).map(({ url }) => stemOf(url));
  const tablesInUse = VERSION.tables.filter((table) => stems.includes(stemOf(address(table))));
  await Promise.all([...VERSION.shell, ...VERSION.engine, ...tablesInUse].map(kept));
}

async function dropOtherVersions() {
  // A still newer version has files here too, and will clear up when its turn comes.
  if (registration.installing || registration.waiting) return;
  const current = [...VERSION.shell, ...VERSION.engine, ...VERSION.tables].map(address);
  const cache = await caches.open(CACHE);
  for (const request of await cache.keys()) {
    if (!current.includes(request.url)) await cache.delete(request);
  }
}

async function startPage() {
  const copy = await kept(VERSION.shell.find((file) => file.url === VERSION.start));
  return new Response(copy.body, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(clients.claim().then(dropOtherVersions)));
addEventListener("message", (event) => event.data === "take over" && skipWaiting());

// Any other address is left alone: it may belong to another site further down the path.
addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  const file = VERSION.shell.find((file) => address(file) === url);
  if (file || url === HOME || url === `${HOME}index.html`) {
    event.respondWith((file ? kept(file) : startPage()).catch(() => fetch(event.request)));
  }
});
