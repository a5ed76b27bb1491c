// The engine's files and the site's tables: which to fetch when, and which are on this device.

import contents from "./contents.js";
import { keptFiles, load } from "./downloads.js";
import { keepOffline } from "./offline.js";
import { remark, report, reportBytes, reportEnd, sizeOf } from "./status.js";
import { _ } from "./words.js";

/** @type {Map<SiteFile, Promise<Blob>>} */
const loads = new Map();
/** @type {Set<SiteTable>} Those that were fetched ahead of need, with or without success. */
const tried = new Set();
/** @type {Promise<boolean> | undefined} */
let installing;
let isInstalled = false;

/**
 * Loads a file once, or again after a failure.
 * @param {SiteFile} file @param {boolean} isShown
 */
function loaded(file, isShown = true) {
  const known = loads.get(file);
  if (known) return known;
  const loading = load(file, (bytes) => isShown && reportBytes(file, bytes));
  loads.set(file, loading);
  loading.catch(() => loads.delete(file)).then(() => reportEnd(file));
  return loading;
}

/** @returns {Promise<Record<string, Blob>>} */
export async function engineFiles() {
  const files = Object.entries(contents.engine).map(async ([name, file]) => [
    name,
    await loaded(file),
  ]);
  // A retry should not begin while other files of this try are still on their way.
  const ends = await Promise.allSettled(files);
  if (ends.some(({ status }) => status === "rejected")) throw cutOff();
  // Not sooner, or the service worker would download the same files alongside.
  install();
  return Object.fromEntries(await Promise.all(files));
}

export const cutOff = () =>
  new Error(_("Rollwise could not be downloaded whole. Check the connection and try again."));

async function install() {
  installing ??= keepOffline();
  isInstalled = await installing;
  if (!isInstalled) installing = undefined;
  await takeStock();
}

/** @param {SiteTable} table @param {boolean} [isShown] */
export async function loadTable(table, isShown) {
  const parts = await Promise.all(table.parts.map((part) => loaded(part, isShown)));
  await takeStock();
  return new Blob(parts);
}

/** @param {SiteTable} table @param {boolean} isShown */
function fetchAhead(table, isShown) {
  if (tried.has(table)) return;
  tried.add(table);
  loadTable(table, isShown).catch(console.warn);
}

/**
 * A game that is only scored today should be ready for advice tomorrow.
 * @param {unknown} game
 */
export function fetchTableOf(game) {
  const table = contents.tables.find(({ games }) => games.some((id) => id === game));
  if (table) fetchAhead(table, true);
}

/** The small tables, and any of which this device has only an older version. */
export async function stockUp() {
  if (!(await installing)) return;
  const kept = await keptFiles();
  const stemOf = (/** @type {string} */ url) => url.slice(0, url.lastIndexOf("-"));
  for (const table of contents.tables) {
    const wasKept = kept.map(stemOf).includes(stemOf(table.parts[0].url));
    if ((table.is_small || wasKept) && !areAmong(table.parts, kept)) fetchAhead(table, false);
  }
}

/** @param {SiteFile[]} files @param {string[]} kept */
const areAmong = (files, kept) => files.every(({ url }) => kept.includes(url));

async function takeStock() {
  const kept = await keptFiles();
  if (!isInstalled || !areAmong(Object.values(contents.engine), kept)) return;
  const missing = contents.tables.filter(({ parts }) => !areAmong(parts, kept));
  const ids = contents.catalog.games.map(({ id }) => id);
  const offline = ids.filter((id) => !missing.some(({ games }) => games.includes(id)));
  report({ offline, offers: missing.map(offerOf) });
}

/** @param {SiteTable} table @returns {Download} */
function offerOf(table) {
  const failed = () => remark(_("The download failed. Check the connection and try again."));
  const start = () => loadTable(table).catch(failed);
  return { games: table.games, size: sizeOf(table.parts), start };
}

addEventListener("online", () => tried.clear());
