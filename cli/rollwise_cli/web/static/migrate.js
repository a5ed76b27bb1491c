// Version 1 of the storage had one slot for each view. Their games join the list, and the slots
// stay as they are.

import { add, isSound, newEntry, stepped } from "./library.js";
import { entryOf } from "./links.js";
import { fingerprint, hasUnsaved, read, recall, remember } from "./storage.js";
import { NEW_TURN } from "./turn.js";

/** The history of Advise ran on from game to game, so it may hold several. */
function fromAdvise(history) {
  const games = [];
  let last;
  for (const at of history.filter((at) => at?.game)) {
    const entry = entryOf(at);
    if (!isSound(entry)) continue;
    if (at.game !== last?.game || (last.card && !at.card)) games.push(entry);
    else games.push({ ...stepped(games.pop(), entry.state), help: entry.help });
    last = at;
  }
  return games.filter(
    ({ past, state }) => past.length || state.position.card || state.turn.dice[0],
  );
}

const gameIn = (record) => record.match(/^game: (.*)/m)?.[1] ?? "";

function fromPlay(record) {
  const saved = recall("held");
  const turn = { ...NEW_TURN, held: (saved?.record === record && saved.held) || null };
  const help = { coach: recall("setup")?.coach !== false };
  return [newEntry({ game: gameIn(record), record, turn }, help)];
}

function fromReview({ text, record }) {
  const texts = [...new Set([record, text])].filter((one) => one?.trim?.());
  return texts.map((text) => newEntry({ game: "", text }));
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
  const games = found.filter(isSound);
  games.forEach((entry, n) => add({ ...entry, changed: entry.changed - games.length + n }));
  // If storage is full, a game is only in memory, and must be migrated again next time.
  if (games.length && !hasUnsaved()) remember("migrated", { version: 2, slots: done });
}
