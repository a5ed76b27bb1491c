// The tables that this browser has solved, for house rules. They are in a cache of their own,
// which no update clears.

import { HOME, openCache } from "./downloads.js";

/** Each try at a house rule leaves a table of some megabytes. */
const MOST_KEPT = 12;

const opened = () => openCache(`rollwise solved ${HOME}`);

/** The oldest first. */
export async function solvedNames() {
  const requests = await (await opened())?.keys().catch(() => []);
  return (requests ?? []).map(({ url }) => url.slice(HOME.length));
}

/** @param {string} name @param {Blob} table */
export async function keepSolved(name, table) {
  const cache = await opened();
  await cache?.put(HOME + name, new Response(table));
  for (const old of (await solvedNames()).slice(0, -MOST_KEPT)) await cache?.delete(HOME + old);
}

/**
 * Rejects if the table is gone or damaged.
 * @param {string} name
 */
export async function loadSolved(name) {
  const copy = await (await opened())?.match(HOME + name);
  if (!copy) throw new Error(`${name} is gone.`);
  const table = await copy.blob();
  // Unpacking tests gzip's checksum.
  await new Response(table.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return table;
}
