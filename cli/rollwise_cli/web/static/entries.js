// A game as it is stored, and its way back for Undo. Nothing here touches the storage.
//
//   rules     the game's own rules, as a rule file's keys; null for classic poker dice
//   state     the game's id and one of `record`, `position` and `text` (a record being typed), with
//             the `turn` being entered, the `queue` of actions that the engine has yet to apply,
//             and the earlier `rounds` of poker dice
//   help      what the player wants to be told
//   past      the earlier states
//   seen      the engine's last picture of the table, to draw before the engine is there
//   reviewed  for a typed record: its game, its people, and whether it is finished

import { isTurn, NEW_TURN } from "./turn.js";

export const VERSION = 3;
/** It had no `rules`, which a game then takes from the engine when it is first opened. */
const VERSION_WITHOUT_RULES = 2;
const MOST_UNDOS = 300;
/** A finished game needs few, and hundreds of games have to fit. */
const UNDOS_WHEN_OVER = 20;
/** @type {Help} */
const USUAL_HELP = { always: false, coach: false, goal: "points", target: null };

function newId() {
  const [random] = crypto.getRandomValues(new Uint32Array(1));
  return Date.now().toString(36) + random.toString(36);
}

/**
 * @param {{id: string, data?: Rules | null}} game
 * @param {Partial<Progress>} state @param {Partial<Help>} [help]
 * @returns {Entry}
 */
export const newEntry = (game, state, help = {}, id = newId()) => ({
  version: VERSION,
  id,
  created: Date.now(),
  changed: Date.now(),
  rules: game.data,
  state: { queue: [], turn: NEW_TURN, game: game.id, ...state },
  help: { ...USUAL_HELP, ...help },
  past: [],
});

/** @param {string} text @param {string} [id] */
export const typedEntry = (text, id) => newEntry({ id: "" }, { text }, {}, id);

/**
 * The keys by which a request names this game.
 * @param {Entry} entry
 */
export const gameKeys = ({ state, rules }) => ({ game: state.game, rules });

/** @param {unknown} value */
const isText = (value) => typeof value === "string";

/** @param {Entry} entry Whatever was stored. */
function isSound(entry) {
  const { state, help, rules } = entry;
  const source = state?.record ?? state?.text ?? state?.position?.card;
  return (
    [entry.id, source, state?.game, help?.goal].every(isText) &&
    /^[\w-]+$/.test(entry.id) &&
    [entry.created, entry.changed].every((time) => !Number.isNaN(new Date(time).getTime())) &&
    [entry.past, state.queue, state.position?.vs ?? [], state.rounds ?? []].every(Array.isArray) &&
    state.queue.every(Boolean) &&
    (state.rounds ?? []).every((round) => isText(round?.record) && Array.isArray(round.winners)) &&
    (rules === undefined || typeof rules === "object") &&
    isTurn(state.turn)
  );
}

/** @param {Table | undefined} table */
const isPicture = (table) =>
  Array.isArray(table?.players) &&
  table.seat in table.players &&
  table.players.every(
    (player) =>
      Array.isArray(player?.turn) &&
      (!player.card || (Array.isArray(player.card.open) && player.card.points)),
  );

/**
 * The entry, or null if it is damaged or from a newer one.
 * @param {Entry | null | undefined} stored Whatever was stored.
 * @returns {Entry | null}
 */
export function readEntry(stored) {
  if (!stored || ![VERSION_WITHOUT_RULES, VERSION].includes(stored.version)) return null;
  if (!isSound(stored)) return null;
  const seen = stored.seen && isPicture(stored.seen.table) ? stored.seen : undefined;
  return { ...stored, seen };
}

/**
 * A state differs little from the next, so the past holds only the text that differs: with the
 * lengths of the start and the end that they share.
 * @param {Progress} from @param {Progress} to
 * @returns {Difference}
 */
function difference(from, to) {
  const [a, b] = [JSON.stringify(from), JSON.stringify(to)];
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [start, end, b.slice(start, b.length - end)];
}

/**
 * The entry in a new state, from which Undo leads back to this one.
 * @param {Entry} entry @param {Partial<Progress>} part
 * @returns {Entry}
 */
export function stepped(entry, part) {
  const state = { ...entry.state, ...part };
  const past = [...entry.past, difference(state, entry.state)];
  return { ...entry, state, past: past.slice(-MOST_UNDOS) };
}

/**
 * The entry one step back, or null if there is no such step.
 * @param {Entry} entry
 * @returns {Entry | null}
 */
export function undone(entry) {
  try {
    const [start, end, middle] = entry.past[entry.past.length - 1];
    const text = JSON.stringify(entry.state);
    const state = JSON.parse(text.slice(0, start) + middle + text.slice(text.length - end));
    const before = { ...entry, state, past: entry.past.slice(0, -1) };
    return isSound(before) ? before : null;
  } catch {
    return null;
  }
}

/**
 * The entry in a new state that is part of the last step.
 * @param {Entry} entry @param {Partial<Progress>} part
 * @returns {Entry}
 */
export function amended(entry, part) {
  const [before, state] = [undone(entry), { ...entry.state, ...part }];
  return { ...entry, state, past: before ? [...before.past, difference(state, before.state)] : [] };
}

/** @param {Entry} entry @returns {Entry} */
export const trimmed = (entry) => ({ ...entry, past: entry.past.slice(-UNDOS_WHEN_OVER) });
