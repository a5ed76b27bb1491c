// Files that leave the browser and come back: one game's record, or everything.

import { readEntry, VERSION } from "./entries.js";
import { add, all, rawOf, saveRaw } from "./library.js";
import { keys, read, recall, remember, write } from "./storage.js";
import { fingerprint } from "./values.js";
import { _ } from "./words.js";

const FORMAT = "rollwise-games";
const MOST_RECORD_BYTES = 64 * 1024;
const MOST_BYTES = 100 * 1024 * 1024;

/** @param {string} name @param {string} text @param {string} type */
function download(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const today = () => new Date().toLocaleDateString("sv");

/** @param {string} record */
export const saveRecord = (record) => download(`rollwise-${today()}.txt`, record, "text/plain");

/** @param {string} text */
export const saveRules = (text) => download("house-rules.toml", text, "application/toml");

/** @param {string[]} names @param {(name: string) => string | null} textOf */
const texts = (names, textOf) =>
  Object.fromEntries(names.map((name) => [name, textOf(name)]).filter(([, text]) => text));

export function exportAll() {
  const entries = all();
  const unread = entries.filter(({ state }) => !state).map(({ id }) => id);
  const others = keys().filter((key) => !key.startsWith("game."));
  const file = {
    format: FORMAT,
    version: VERSION,
    games: entries.filter(({ state }) => state),
    unread: texts(unread, rawOf),
    other: texts(others, read),
  };
  download(`rollwise-games-${today()}.json`, JSON.stringify(file), "application/json");
}

/**
 * Windows editors save as UTF-16, or in their own code page.
 * @param {Uint8Array} bytes
 */
function decode(bytes) {
  try {
    const encoding = { 255: "utf-16le", 254: "utf-16be" }[bytes[0]] ?? "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/**
 * Adds the games of an export. Other text may be a record, which only the engine can tell, so
 * that is returned instead.
 * @param {File} file
 */
export async function importFile(file) {
  const { name, size } = file;
  if (size > MOST_BYTES) throw new Error(_("{name} is too large: the limit is 100 MB.", { name }));
  const text = decode(new Uint8Array(await file.arrayBuffer())).trim();
  if (text.startsWith("{") || text.includes(`"${FORMAT}"`)) {
    importGames(name, text);
    return null;
  }
  if (!text || text.includes("\0") || size > MOST_RECORD_BYTES) {
    throw new Error(_("{name} is neither a game record nor a file from Export.", { name }));
  }
  return `${text}\n`;
}

/** @param {string} name @param {string} text */
function parsedExport(name, text) {
  try {
    return JSON.parse(text);
  } catch {
    throw new Error(_("{name} is damaged or cut short. Nothing was imported.", { name }));
  }
}

/** @param {string} name @param {string} text */
export function importGames(name, text) {
  const file = parsedExport(name, text);
  if (file?.format !== FORMAT) throw new Error(_("{name} is not a file from Export.", { name }));
  if (file.version > VERSION) {
    throw new Error(_("A newer Rollwise wrote {name}: open it there.", { name }));
  }
  if (!Array.isArray(file.games)) throw new Error(_("{name} is not a file from Export.", { name }));
  const unread = Object.entries(file.unread ?? {});
  for (const stored of file.games) {
    const entry = readEntry(stored);
    if (entry) add(entry);
    // What was once a game is kept as it is, since it may yet be mended.
    else if (stored?.state) unread.push(["", JSON.stringify(stored)]);
  }
  for (const [id, raw] of unread) {
    const isFree = id && [null, raw].includes(rawOf(id));
    saveRaw(isFree ? id : fingerprint(raw), String(raw));
  }
  if (typeof file.other?.practice === "string") importPractice(file.other.practice);
}

/**
 * Adds the positions that this browser's history lacks. What cannot be merged is kept beside it.
 * @param {string} text
 */
function importPractice(text) {
  if (read("practice") === null) return write("practice", text);
  /** @param {Record<string, unknown>} position */
  const nameOf = ({ game, card, dice, rolls_left }) => String([game, card, dice, rolls_left]);
  try {
    /** @type {{version: number, positions: Record<string, unknown>[]}[]} */
    const [here, there] = [recall("practice"), JSON.parse(text)];
    if (here.version !== 1 || there.version !== 1) throw new RangeError("Another version.");
    const known = new Set(here.positions.map(nameOf));
    const added = there.positions.filter((position) => !known.has(nameOf(position)));
    remember("practice", { ...here, positions: [...added, ...here.positions] });
  } catch {
    write(`practice.${fingerprint(text)}`, text);
  }
}
