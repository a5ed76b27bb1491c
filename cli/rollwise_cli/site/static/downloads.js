// The large files, which are the engine and the tables: checked, and kept where that is possible.
//
// Nothing is ever deleted here. A read also fails when the page is being left, so a failure does
// not show that a copy is bad. A bad copy goes when a sound one is put in its place.

export const HOME = new URL("../../", import.meta.url).href;
/** Milliseconds without a byte, after which a download counts as cut off. */
const STALLED = 20_000;

/**
 * Without HTTPS there is no cache.
 * @param {string} name
 */
export const openCache = async (name) => globalThis.caches?.open(name).catch(() => undefined);

// The name is the one that the service worker uses.
const opened = () => openCache(`rollwise ${HOME}`);

/** The addresses of all that is kept, from the site's home. */
export async function keptFiles() {
  const requests = await (await opened())?.keys().catch(() => []);
  return (requests ?? []).map(({ url }) => url.slice(HOME.length));
}

/**
 * A file that has passed its checksum.
 * @param {SiteFile} file @param {(bytes: number) => void} onBytes Hears how far a download is.
 */
export async function load(file, onBytes) {
  const cache = await opened();
  try {
    const copy = await cache?.match(HOME + file.url);
    if (copy) return await checked(await copy.blob(), file);
  } catch (error) {
    console.warn(error);
  }
  const first = await download(file, "default", onBytes);
  // The browser's own cache may hold a damaged copy, so a second try passes it by.
  const again = async () => checked(await download(file, "reload", onBytes), file);
  const blob = await checked(first, file).catch(again);
  // With the storage full, the file still serves for this visit.
  await cache?.put(HOME + file.url, new Response(blob)).catch(console.warn);
  return blob;
}

/** @param {SiteFile} file @param {RequestCache} cache @param {(bytes: number) => void} onBytes */
async function download(file, cache, onBytes) {
  const call = new AbortController();
  const giveUpLater = () => setTimeout(() => call.abort(), STALLED);
  let timer = giveUpLater();
  try {
    onBytes(0);
    const response = await fetch(HOME + file.url, { cache, signal: call.signal });
    const reader = /** @type {ReadableStream} */ (response.body).getReader();
    const parts = [];
    let bytes = 0;
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      clearTimeout(timer);
      timer = giveUpLater();
      parts.push(part.value);
      bytes += part.value.length;
      onBytes(bytes);
    }
    return new Blob(parts);
  } finally {
    clearTimeout(timer);
  }
}

/**
 * Checked afterwards, since a fetch that checks shows no progress; and by fetch all the same, since
 * crypto.subtle needs HTTPS.
 * @param {Blob} blob @param {SiteFile} file
 */
async function checked(blob, { integrity }) {
  const url = URL.createObjectURL(blob);
  try {
    return await (await fetch(url, { integrity })).blob();
  } finally {
    URL.revokeObjectURL(url);
  }
}
