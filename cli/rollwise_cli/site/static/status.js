// What the engine tells the page of itself: the status line, and which games are ready offline.

import { _, megabytes } from "./words.js";

/** Milliseconds for which a remark stays in the status line. */
const REMARK = 10_000;

/** @type {((status: EngineStatus) => void)[]} */
const listeners = [];
/** @type {Map<SiteFile, number>} The bytes that have come of each download that is shown. */
const downloads = new Map();
const state = {
  work: /** @type {Work | null} */ (null),
  remark: /** @type {string | null} */ (null),
  offline: /** @type {string[]} */ ([]),
  offers: /** @type {Download[]} */ ([]),
  arrivals: 0,
};
let told = "";

/** @param {(status: EngineStatus) => void} listener */
export function watch(listener) {
  listeners.push(listener);
  listener(status());
}

/** @param {Partial<typeof state>} change */
export function report(change) {
  Object.assign(state, change);
  // The page is drawn anew for each report, and a download has hundreds of parts.
  const news = JSON.stringify(status());
  if (news === told) return;
  told = news;
  for (const listener of listeners) listener(status());
}

/** @param {string} words */
export function remark(words) {
  report({ remark: words });
  setTimeout(() => state.remark === words && report({ remark: null }), REMARK);
}

/** A table has come that an answer had to do without. */
export const reportArrival = () => report({ arrivals: state.arrivals + 1 });

/** @param {SiteFile} file @param {number} bytes */
export function reportBytes(file, bytes) {
  downloads.set(file, bytes);
  report({});
}

/**
 * Files that have ended stay in the count until all have, so that the bar never goes back.
 * @param {SiteFile} file
 */
export function reportEnd(file) {
  if (downloads.has(file)) downloads.set(file, file.size);
  if ([...downloads].every(([file, bytes]) => bytes >= file.size)) downloads.clear();
  report({});
}

/** @param {SiteFile[]} files */
export const sizeOf = (files) => files.reduce((sum, file) => sum + file.size, 0);

/** @returns {EngineStatus} */
function status() {
  const { offline, offers, arrivals } = state;
  return { ...statusLine(), offline, offers, arrivals };
}

function statusLine() {
  const { work, remark } = state;
  if (downloads.size) {
    const size = sizeOf([...downloads.keys()]);
    const bytes = [...downloads.values()].reduce((sum, some) => sum + some);
    const share = Math.min(Math.floor((100 * bytes) / size) / 100, 1);
    return { status: _("Downloading {size}…", { size: megabytes(size) }), share };
  }
  if (work && !remark) return { status: `${work.task}…`, share: work.share };
  return { status: remark, share: null };
}
