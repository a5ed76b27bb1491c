// The list of games. Each has a key of its own, so that writing one can never touch another.

import { readEntry, VERSION } from "./entries.js";
import { keys, read, recall, remember, write } from "./storage.js";
import { fingerprint, same } from "./values.js";
import { _ } from "./words.js";

const PREFIX = "game.";

/**
 * @param {string} id
 * @returns {Entry | Unread | null}
 */
export function load(id) {
  if (read(PREFIX + id) === null) return null;
  const stored = recall(PREFIX + id);
  const entry = readEntry(stored);
  return entry?.id === id ? entry : { id, isNewer: stored?.version > VERSION };
}

/** @param {Entry} entry */
export const save = (entry) => remember(PREFIX + entry.id, entry);
/** @param {string} id */
export const remove = (id) => write(PREFIX + id, null);
/** @param {string} id */
export const rawOf = (id) => read(PREFIX + id);
/** @param {string} id @param {string} text */
export const saveRaw = (id, text) => write(PREFIX + id, text);

/** The last changed first. */
export const all = () =>
  keys()
    .filter((key) => key.startsWith(PREFIX))
    .flatMap((key) => load(key.slice(PREFIX.length)) ?? [])
    .sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));

/** Those that can be opened. */
export const readable = () => all().filter((entry) => entry.state !== undefined);

/**
 * Adds a game, unless the same is there. It never replaces one.
 * @param {Entry} entry
 * @returns {string} The id that it has.
 */
export function add(entry) {
  const there = load(entry.id);
  if (there && same(there.state, entry.state)) return entry.id;
  if (there) return add({ ...entry, id: fingerprint([entry.id, entry.state]) });
  save(entry);
  return entry.id;
}

/** @param {{name: string, bot?: string | null}[]} players */
const peopleOf = (players) => players.filter(({ bot }) => !bot).map(({ name }) => name);

/**
 * A typed record counts in the trend once a review has shown that it is a whole game.
 * @param {string} id @param {string} text @param {Review} review
 */
export function noteReview(id, text, { game, finished, players }) {
  const entry = load(id);
  const reviewed = { game, finished, people: peopleOf(players) };
  if (entry?.state && entry.state.text === text && !same(reviewed, entry.reviewed)) {
    save({ ...entry, reviewed });
  }
}

/** The games and rounds that can be reviewed, the latest first. */
export const played = () =>
  readable()
    .sort((a, b) => b.created - a.created)
    .flatMap(recordsOf);

/**
 * @param {Entry} entry
 * @returns {{game: string, rules?: Rules | null, record: string, finished: boolean,
 *   people: string[]}[]}
 */
function recordsOf({ state, rules, seen, reviewed }) {
  if (state.text && reviewed) {
    return [{ ...reviewed, people: reviewed.people ?? [], record: state.text }];
  }
  if (!state.record || !seen) return [];
  const shared = { game: state.game, rules, people: peopleOf(seen.table.players) };
  const earlier = (state.rounds ?? []).map(({ record }) => ({ ...shared, record, finished: true }));
  const latest = { ...shared, record: state.record, finished: Boolean(seen.table.result) };
  return [latest, ...earlier.reverse()];
}

/** @param {Unread} entry */
export const whyUnread = ({ isNewer }) =>
  isNewer
    ? _("A newer Rollwise saved it. It is kept, and Export includes it.")
    : _("It is damaged. It is kept, and Export includes it.");
