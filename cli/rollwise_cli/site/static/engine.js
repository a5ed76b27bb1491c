// Where a static site's questions go: to Python in a worker. This takes the place of the server's
// engine.js, which describes the two exports.

import contents from "./contents.js";
import { takeNewVersion } from "./offline.js";
import { Python } from "./python.js";
import { loadSolved, solvedNames } from "./solved.js";
import { reportArrival } from "./status.js";
import { fetchTableOf, loadTable, stockUp } from "./stock.js";
import { worded } from "./words.js";

export { watch } from "./status.js";

const python = new Python();
/** @type {Set<string>} The tables that could not be had when they were last wanted. */
const lacking = new Set();
let hasAnswered = false;

/**
 * @param {Route} route @param {{game?: string, [key: string]: unknown}} request
 * @param {{signal?: AbortSignal, onProgress?: (step: Work) => void}} [options]
 */
export async function ask(route, request, { signal, onProgress } = {}) {
  if (route === "games") return structuredClone(contents.catalog);
  fetchTableOf(request.game);
  const solved = new Set(await solvedNames());
  for (;;) {
    const names = [...contents.tables.map(({ name }) => name), ...solved];
    const question = { route, request, names, signal, onProgress };
    const { answer, wants } = await (route === "build"
      ? python.askAside(question)
      : python.ask(question));
    if (!hasAnswered) stockUp();
    hasAnswered = true;
    if (!wants) return answer;
    const table = contents.tables.find(({ name }) => name === wants);
    if (!table) {
      // If the copy is bad, Python is not told of it again, and offers to solve the game anew.
      solved.delete(wants);
      await loadSolved(wants).then((blob) => python.addTable(wants, blob), console.warn);
    } else if (lacking.has(wants) && !answer.error) {
      // The score pad must not wait for a bad connection at every move.
      add(table);
      return answer;
    } else if (!(await add(table))) {
      if (answer.error) throw new Error(worded(answer.error));
      return answer;
    }
  }
}

/**
 * Whether the table could be given to Python.
 * @param {SiteTable} table
 */
async function add(table) {
  try {
    python.addTable(table.name, await loadTable(table));
  } catch {
    lacking.add(table.name);
    return false;
  }
  if (lacking.delete(table.name)) reportArrival();
  return true;
}

addEventListener("online", () => {
  stockUp();
  for (const table of contents.tables) if (lacking.has(table.name)) add(table);
});
takeNewVersion();
python.start();
fetchTableOf(contents.catalog.default);
