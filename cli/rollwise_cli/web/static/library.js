// The list of games. Each has a key of its own, so that writing one can never touch another.
//
// An entry is {version, id, created, changed, state, help, past, seen}:
//   state  the game's id and one of `record`, `position` and `text` (a record being typed), with
//          the `turn` being entered and the `queue` of actions that the engine has yet to apply
//   help   what the player wants to be told
//   past   the earlier states, for Undo
//   seen   the engine's last picture of the table, to draw before the engine is there
// A typed record has `reviewed` in place of that: its game, its people, and whether it
// is finished.

import { fingerprint, keys, read, recall, remember, write } from "./storage.js";
import { NEW_TURN, isTurn } from "./turn.js";

export const VERSION = 2;
const PREFIX = "game.";
const MOST_UNDOS = 300;
/** A finished game needs few, and hundreds of games have to fit. */
const UNDOS_WHEN_OVER = 20;
const USUAL_HELP = { always: false, coach: false, goal: "points", target: null, eachRoll: false };

export function newId() {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return Date.now().toString(36) + random.toString(36);
}

export const newEntry = (state, help = {}, id = newId()) => ({
  version: VERSION,
  id,
  created: Date.now(),
  changed: Date.now(),
  state: { queue: [], turn: NEW_TURN, ...state },
  help: { ...USUAL_HELP, ...help },
  past: [],
});

export const sourceOf = ({ game, record, position }) => ({ game, record, position });

export function isSound(entry) {
  const state = entry?.state;
  const source = state?.record ?? state?.text ?? state?.position?.card;
  return (
    entry?.version === VERSION &&
    /^[\w-]+$/.test(entry.id) &&
    [entry.id, source, state.game, entry.help?.goal].every((one) => typeof one === "string") &&
    [entry.created, entry.changed].every((time) => !Number.isNaN(new Date(time).getTime())) &&
    [entry.past, state.queue, state.position?.vs ?? []].every(Array.isArray) &&
    isTurn(state.turn)
  );
}

const isPicture = (table) =>
  Array.isArray(table?.players) && table.players.every((player) => Array.isArray(player?.turn));

/** The entry; or {id, unread}, with the reason, for one that must be left as it is; or null. */
export function load(id) {
  if (read(PREFIX + id) === null) return null;
  const entry = recall(PREFIX + id);
  if (entry?.state && isSound(entry) && entry.id === id) {
    return isPicture(entry.seen?.table) ? entry : { ...entry, seen: undefined };
  }
  const cause = entry?.version > VERSION ? "A newer Rollwise saved it." : "It is damaged.";
  return { id, unread: `This game cannot be opened. ${cause} It is kept, and Export includes it.` };
}

export const save = (entry) => remember(PREFIX + entry.id, entry);
export const remove = (id) => write(PREFIX + id, null);
export const rawOf = (id) => read(PREFIX + id);
export const saveRaw = (id, text) => write(PREFIX + id, text);

/** The last changed first. */
export const all = () =>
  keys()
    .filter((key) => key.startsWith(PREFIX))
    .map((key) => load(key.slice(PREFIX.length)))
    .filter(Boolean)
    .sort((a, b) => (b.changed ?? 0) - (a.changed ?? 0));

/** Adds a game, unless the same is there. It never replaces one. Returns the id that it has. */
export function add(entry) {
  const there = load(entry.id);
  if (there && fingerprint(there.state ?? null) === fingerprint(entry.state)) return entry.id;
  if (there) return add({ ...entry, id: fingerprint([entry.id, entry.state]) });
  save(entry);
  return entry.id;
}

export function noteReview(entry, { game, finished, players }) {
  const reviewed = { game, finished, people: peopleOf(players) };
  if (fingerprint(reviewed) !== fingerprint(entry.reviewed ?? null)) save({ ...entry, reviewed });
}

const peopleOf = (players) => players.filter(({ bot }) => !bot).map(({ name }) => name);

/** The games that can be reviewed, the latest first: {game, record, finished, people}. */
export function played() {
  const summary = ({ state, seen, reviewed }) => {
    if (state.text && reviewed) return { people: [], ...reviewed, record: state.text };
    if (!state.record || !seen) return null;
    const { result, players } = seen.table;
    return {
      game: state.game,
      record: state.record,
      finished: Boolean(result),
      people: peopleOf(players),
    };
  };
  const entries = all().filter((entry) => entry.state);
  return entries
    .sort((a, b) => b.created - a.created)
    .map(summary)
    .filter(Boolean);
}

// A state differs little from the next, so the past holds only the text that differs: with the
// lengths of the start and the end that they share.
function difference(from, to) {
  const [a, b] = [JSON.stringify(from), JSON.stringify(to)];
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [start, end, b.slice(start, b.length - end)];
}

/** The entry in a new state, from which Undo leads back to this one. */
export const stepped = (entry, state) => ({
  ...entry,
  state,
  past: [...entry.past, difference(state, entry.state)].slice(-MOST_UNDOS),
});

/** The entry one step back, or null if there is no such step. */
export function undone(entry) {
  try {
    const [start, end, middle] = entry.past.at(-1);
    const text = JSON.stringify(entry.state);
    const state = JSON.parse(text.slice(0, start) + middle + text.slice(text.length - end));
    const before = { ...entry, state, past: entry.past.slice(0, -1) };
    return isSound(before) ? before : null;
  } catch {
    return null;
  }
}

/** The entry in a new state that is part of the last step. */
export function amended(entry, state) {
  const before = undone(entry);
  return { ...entry, state, past: before ? stepped(before, state).past : [] };
}

export const trimmed = (entry) => ({ ...entry, past: entry.past.slice(-UNDOS_WHEN_OVER) });
