// Where a static site's questions go: to Python in a worker. This takes the place of the server's
// engine.js, which describes the two exports.

import contents from "./contents.js";
import { isKept, load } from "./downloads.js";
import { keepOffline, takeNewVersion } from "./offline.js";
import { Python } from "./python.js";

/** Milliseconds for which a remark stays in the status line. */
const REMARK = 10_000;

const listeners = [];
const loads = new Map();
const downloads = new Map();
const prefetched = new Set();
const state = { work: null, isInstalled: false, remark: null, offline: [] };
const python = new Python(engineFiles, report);
let installing, told;

export async function ask(route, request, { signal, onProgress } = {}) {
  if (route === "games") return structuredClone(contents.catalog);
  // A game that is only scored today should be ready for advice tomorrow.
  prefetch(request.game);
  for (;;) {
    const { answer, wants } = await python.ask({ route, request, signal, onProgress });
    if (!wants) return answer;
    const table = contents.tables.find((table) => table.name === wants);
    python.addTable(wants, await tableFile(table, request.game));
  }
}

export function watch(listener) {
  listeners.push(listener);
  listener(status());
}

function report(change) {
  Object.assign(state, change);
  // The page is drawn anew for each report, and a download has hundreds of parts.
  const news = JSON.stringify(status());
  if (news !== told) listeners.forEach((listener) => listener(status()));
  told = news;
}

function status() {
  const { work, offline } = state;
  if (downloads.size) {
    const sum = (numbers) => [...numbers].reduce((a, b) => a + b);
    const size = sum([...downloads.keys()].map((file) => file.size));
    const share = Math.min(Math.floor((100 * sum(downloads.values())) / size) / 100, 1);
    return { status: `Downloading ${Math.max(size / 1e6, 0.1).toFixed(1)} MB…`, share, offline };
  }
  if (work && !state.remark) return { status: `${work.task}…`, share: work.share, offline };
  return { status: state.remark, share: null, offline };
}

function remark(words) {
  report({ remark: words });
  setTimeout(() => state.remark === words && report({ remark: null }), REMARK);
}

/** Loads a file once, or again after a failure. */
function loaded(file) {
  if (!loads.has(file)) {
    const loading = load(file, (bytes) => report(void downloads.set(file, bytes)));
    loads.set(file, loading);
    loading.catch(() => loads.delete(file)).then(() => afterLoad(file));
  }
  return loads.get(file);
}

function afterLoad(file) {
  // Files that are done stay in the count until all are, so that the bar never goes back.
  if (downloads.has(file)) downloads.set(file, file.size);
  if ([...downloads].every(([file, bytes]) => bytes === file.size)) downloads.clear();
  return findReadyGames();
}

async function engineFiles() {
  const results = await Promise.allSettled(Object.values(contents.engine).map(loaded));
  if (results.some((result) => result.status === "rejected")) {
    throw new Error("Rollwise could not be downloaded whole. Check the connection and try again.");
  }
  // Not sooner, or the service worker would download the same files alongside.
  installing ??= keepOffline(remark).then((isInstalled) => {
    if (!isInstalled) installing = undefined;
    state.isInstalled = isInstalled;
    return findReadyGames();
  });
  return Object.fromEntries(Object.keys(contents.engine).map((name, n) => [name, results[n].value]));
}

async function tableFile(table, asked) {
  try {
    return await loaded(table);
  } catch {
    const id = table.games.includes(asked) ? asked : table.games[0];
    const { name } = contents.catalog.games.find((game) => game.id === id);
    throw new Error(
      `${name} is not on this device yet, and could not be downloaded. ` +
        "Check the connection and try again, or reload the page.",
    );
  }
}

function prefetch(game) {
  const table = contents.tables.find((table) => table.games.includes(game));
  if (!table || prefetched.has(table)) return;
  prefetched.add(table);
  loaded(table);
}

async function findReadyGames() {
  const offline = [];
  const hasEngine = (await Promise.all(Object.values(contents.engine).map(isKept))).every(Boolean);
  for (const { id } of state.isInstalled && hasEngine ? contents.catalog.games : []) {
    const table = contents.tables.find((table) => table.games.includes(id));
    if (!table || (await isKept(table))) offline.push(id);
  }
  report({ offline });
}

addEventListener("online", () => prefetched.clear());
takeNewVersion();
python.start();
prefetch(contents.catalog.default);
