// Version 1 of the storage had one slot for each view. Their games join the list, and the slots
// stay as they are. A game of version 2 gains its rules when it is opened: see `play.js`.

import { newEntry, readEntry, stepped, typedEntry } from "./entries.js";
import { add } from "./library.js";
import { entryOf } from "./links.js";
import { hasUnsaved, read, recall, remember } from "./storage.js";
import { NEW_TURN } from "./turn.js";
import { fingerprint } from "./values.js";

/**
 * The history of Advise ran on from game to game, so it may hold several.
 * @param {LinkKeys[]} history
 */
function fromAdvise(history) {
  /** @type {Entry[]} */
  const games = [];
  /** @type {LinkKeys | undefined} */
  let last;
  for (const at of history.filter((at) => at?.game)) {
    const entry = readEntry(entryOf(at));
    if (!entry) continue;
    const goesOn = at.game === last?.game && (at.card || !last.card);
    const earlier = goesOn && games.pop();
    games.push(earlier ? { ...stepped(earlier, entry.state), help: entry.help } : entry);
    last = at;
  }
  return games.filter(
    ({ past, state }) => past.length || state.position?.card || state.turn.dice.length,
  );
}

/** @param {string} record */
function fromPlay(record) {
  const saved = recall("held");
  const turn = { ...NEW_TURN, held: (saved?.record === record && saved.held) || null };
  const help = { coach: recall("setup")?.coach !== false };
  const id = record.match(/^game: (.*)/m)?.[1] ?? "";
  return [newEntry({ id }, { record, turn }, help)];
}

/** @param {{text: string, record: string}} slot */
function fromReview({ text, record }) {
  const texts = [...new Set([record, text])].filter((one) => one?.trim?.());
  return texts.map((text) => typedEntry(text));
}

export function migrate() {
  const slots = { review: fromReview, advise: fromAdvise, match: fromPlay };
  const done = [recall("migrated")?.slots ?? []].flat();
  const found = [];
  for (const [key, entriesOf] of Object.entries(slots)) {
    const mark = fingerprint([key, read(key)]);
    if (read(key) === null || done.includes(mark)) continue;
    try {
      // Two tabs that start together give the same ids, and so make each game once.
      found.push(...entriesOf(recall(key)).map((entry, n) => ({ ...entry, id: `${mark}-${n}` })));
      done.push(mark);
    } catch {
      // A damaged slot stays where it is, and Export includes it.
    }
  }
  const games = found.filter(readEntry);
  for (const [n, entry] of games.entries()) {
    add({ ...entry, changed: entry.changed - games.length + n });
  }
  // If storage is full, a game is only in memory, and must be migrated again next time.
  if (games.length && !hasUnsaved()) remember("migrated", { version: 2, slots: done });
}
