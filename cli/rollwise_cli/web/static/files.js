// Files that leave the browser and come back: one game's record, or everything.

import { VERSION, add, all, isSound, newEntry, rawOf, saveRaw } from "./library.js";
import { fingerprint, keys, read, recall, remember, write } from "./storage.js";

const FORMAT = "rollwise-games";
const MOST_RECORD_BYTES = 64 * 1024;
const MOST_BYTES = 100 * 1024 * 1024;

function download(name, text, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const today = () => new Date().toLocaleDateString("sv");

export const saveRecord = (record) => download(`rollwise-${today()}.txt`, record, "text/plain");

export function exportAll() {
  const entries = all();
  const texts = (names, textOf) =>
    Object.fromEntries(names.map((name) => [name, textOf(name)]).filter(([, text]) => text));
  const unread = entries.filter((entry) => entry.unread).map((entry) => entry.id);
  const file = {
    format: FORMAT,
    version: VERSION,
    games: entries.filter((entry) => !entry.unread),
    unread: texts(unread, rawOf),
    other: texts(
      keys().filter((key) => !key.startsWith("game.")),
      read,
    ),
  };
  download(`rollwise-games-${today()}.json`, JSON.stringify(file), "application/json");
}

// Windows editors save as UTF-16, or in their own code page.
function decode(bytes) {
  try {
    const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

/** Adds the games of an export, or a record. Returns the record's id, if it was one. */
export async function importFile(file) {
  if (file.size > MOST_BYTES) throw new Error(`${file.name} is too large: the limit is 100 MB.`);
  const text = decode(new Uint8Array(await file.arrayBuffer())).trim();
  if (text.startsWith("{") || text.includes(`"${FORMAT}"`)) return importGames(file.name, text);
  if (!text || text.includes("\0") || file.size > MOST_RECORD_BYTES) {
    throw new Error(`${file.name} is neither a game record nor a file from Export.`);
  }
  return add(newEntry({ game: "", text: `${text}\n` }, {}, fingerprint(text)));
}

function importGames(name, text) {
  let file;
  try {
    file = JSON.parse(text);
  } catch {
    throw new Error(`${name} is damaged or cut short. Nothing was imported.`);
  }
  if (file.version > VERSION) throw new Error(`A newer Rollwise wrote ${name}: open it there.`);
  if (file.format !== FORMAT || !Array.isArray(file.games)) {
    throw new Error(`${name} is not a file from Export.`);
  }
  const isGame = (entry) => entry?.state && isSound(entry);
  file.games.filter(isGame).forEach((entry) => add(entry));
  const damaged = file.games.filter((one) => !isGame(one)).map((one) => [0, JSON.stringify(one)]);
  for (const [id, raw] of [...Object.entries(file.unread ?? {}), ...damaged]) {
    const isFree = id && [null, raw].includes(rawOf(id));
    saveRaw(isFree ? id : fingerprint(raw), String(raw));
  }
  if (typeof file.other?.practice === "string") importPractice(file.other.practice);
}

/** Adds the positions that this browser's history lacks. What cannot be merged is kept beside it. */
function importPractice(text) {
  if (read("practice") === null) return write("practice", text);
  const nameOf = ({ game, card, dice, rolls_left }) => String([game, card, dice, rolls_left]);
  try {
    const [here, there] = [recall("practice"), JSON.parse(text)];
    if (here.version !== 1 || there.version !== 1) throw new RangeError("Another version.");
    const known = new Set(here.positions.map(nameOf));
    const added = there.positions.filter((position) => !known.has(nameOf(position)));
    remember("practice", { ...here, positions: [...added, ...here.positions] });
  } catch {
    write(`practice.${fingerprint(text)}`, text);
  }
}
