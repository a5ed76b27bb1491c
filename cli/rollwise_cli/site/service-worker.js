// Keeps one whole version of the site, and serves the page from it. The build writes VERSION above.
//
// A new version installs beside the old, and only if every file of it arrives sound. The page
// itself reads the engine and the tables from the same cache: see downloads.js.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const HOME = worker.registration.scope;
// An origin's caches are common to all its sites, so ours is named after our own address.
const CACHE = `rollwise ${HOME}`;

/** @param {SiteFile} file */
const address = (file) => new URL(file.url, HOME).href;
/** @param {string} url */
const stemOf = (url) => url.slice(0, url.lastIndexOf("-"));

async function keptAddresses() {
  const cache = await caches.open(CACHE);
  return (await cache.keys()).map(({ url }) => url);
}

/** @param {SiteFile} file */
async function kept(file) {
  const cache = await caches.open(CACHE);
  const copy = await cache.match(address(file));
  if (copy) return copy;
  /** @param {RequestCache} way */
  const add = (way) =>
    cache.add(new Request(address(file), { integrity: file.integrity, cache: way }));
  // The browser has most likely just fetched this for the page, but its copy may be damaged.
  await add("force-cache").catch(() => add("reload"));
  return /** @type {Response} */ (await cache.match(address(file)));
}

/**
 * The parts of this version's table, if the address is of any version of it.
 * @param {string} url
 */
const tableAt = (url) =>
  VERSION.tables.find((parts) => parts.some((part) => stemOf(address(part)) === stemOf(url))) ?? [];

async function install() {
  const tablesInUse = (await keptAddresses()).flatMap(tableAt);
  await Promise.all([...new Set([...VERSION.shell, ...VERSION.engine, ...tablesInUse])].map(kept));
}

/** The old version may have fetched another table since this one was installed. */
async function takeOver() {
  await install();
  await worker.skipWaiting();
}

async function dropOtherVersions() {
  const current = [...VERSION.shell, ...VERSION.engine, ...VERSION.tables.flat()].map(address);
  const [cache, urls] = [await caches.open(CACHE), await keptAddresses()];
  // A still newer version has files here too, and will clear up when its turn comes.
  if (worker.registration.installing || worker.registration.waiting) return;
  for (const url of urls) {
    const isReplaced = tableAt(url).every((part) => urls.includes(address(part)));
    if (!current.includes(url) && isReplaced) await cache.delete(url);
  }
}

async function startPage() {
  const copy = await kept(VERSION.start);
  return new Response(copy.body, { headers: { "Content-Type": "text/html; charset=utf-8" } });
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => {
  event.waitUntil(worker.clients.claim().then(dropOtherVersions));
});
worker.addEventListener("message", (event) => {
  if (event.data === "take over") event.waitUntil(takeOver());
});

// Any other address is left alone: it may belong to another site further down the path.
worker.addEventListener("fetch", (event) => {
  const url = event.request.url.replace(/[?#].*/, "");
  const file = VERSION.shell.find((file) => address(file) === url);
  if (file || url === HOME || url === `${HOME}index.html`) {
    event.respondWith((file ? kept(file) : startPage()).catch(() => fetch(event.request)));
  }
});
