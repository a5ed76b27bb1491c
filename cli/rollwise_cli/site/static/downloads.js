// The large files, which are the engine and the tables: checked, and kept where that is possible.

export const HOME = new URL("../../", import.meta.url).href;
/** Milliseconds without a byte, after which a download counts as cut off. */
const STALLED = 30_000;

// Without HTTPS there is no cache. The name is the one that the service worker uses.
const opened = async () => globalThis.caches?.open(`rollwise ${HOME}`).catch(() => undefined);
const stored = async (file) => (await opened())?.match(HOME + file.url);

export const isKept = async (file) => Boolean(await stored(file).catch(() => false));

/** A file as a Blob that has passed its checksum. `onBytes` hears how much a download has got. */
export async function load(file, onBytes) {
  const cache = await opened();
  try {
    return await checked(await (await stored(file)).blob(), file);
  } catch {
    await cache?.delete(HOME + file.url).catch(console.warn);
  }
  // The second try passes by the browser's own cache, which may hold a damaged copy.
  const blob = await download(file, "default", onBytes).catch(() => download(file, "reload", onBytes));
  // With the storage full, the file still serves for this visit.
  await cache?.put(HOME + file.url, new Response(blob)).catch(console.warn);
  return blob;
}

async function download(file, cache, onBytes) {
  const call = new AbortController();
  let timer;
  const stillAlive = () => {
    clearTimeout(timer);
    timer = setTimeout(() => call.abort(), STALLED);
  };
  try {
    stillAlive();
    onBytes(0);
    const response = await fetch(HOME + file.url, { cache, signal: call.signal });
    const reader = response.body.getReader();
    const parts = [];
    for (let bytes = 0, part; !(part = await reader.read()).done; ) {
      parts.push(part.value);
      stillAlive();
      onBytes((bytes += part.value.length));
    }
    return await checked(new Blob(parts), file);
  } finally {
    clearTimeout(timer);
  }
}

// Checked afterwards, since a fetch that checks shows no progress; and by fetch all the same, since
// crypto.subtle needs HTTPS.
async function checked(blob, { integrity }) {
  const url = URL.createObjectURL(blob);
  try {
    return await (await fetch(url, { integrity })).blob();
  } finally {
    URL.revokeObjectURL(url);
  }
}
