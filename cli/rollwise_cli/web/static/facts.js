// What follows from the state of an open game. Scores, bonuses and whose turn it is are not
// worked out here: they come from the library's match, as `entry.seen.table`.

import { gameKeys } from "./entries.js";
import { heldOf } from "./turn.js";
import { fingerprint, rotated } from "./values.js";

/** @param {Entry} entry */
const sourceOf = (entry) => {
  const { record, position } = entry.state;
  return { ...gameKeys(entry), record, position };
};

/** @param {Entry} entry */
export const keyOf = (entry) => fingerprint(sourceOf(entry));

/**
 * What the engine has to answer before the state is whole, if anything.
 * @param {State} state
 * @returns {{route: "game" | "start" | "table", request: object} | null}
 */
export function question({ entry, game, told, refusal }) {
  const [action] = entry.state.queue;
  const isTold = told === keyOf(entry);
  if (!game || entry.rules === undefined) {
    return isTold && refusal ? null : { route: "game", request: sourceOf(entry) };
  }
  if (action?.start) return { route: "start", request: { ...gameKeys(entry), ...action.start } };
  if (isTold && !action) return null;
  return { route: "table", request: { ...sourceOf(entry), ...action, coach: entry.help.coach } };
}

/**
 * The dice on the table, and what can be done with them.
 * @param {State} state
 * @param {boolean[] | null} [advised] The hold that the advice shows. It counts until the player
 *   chooses another.
 */
export function rollOf({ entry, game, told, refusal }, advised = null) {
  const { turn, queue } = entry.state;
  const table = entry.seen?.table;
  const isFresh = told === keyOf(entry) && !queue.length && !refusal;
  const thrown = table?.thrown;
  const dice = thrown?.dice ?? turn.dice;
  const isRolled = game !== undefined && dice.length >= game.dice;
  const isAdvised = entry.help.always || turn.asked;
  const rerolls = table?.rerolls ?? (game?.rolls ?? 1) - 1;
  // Dice that come with no word of their roll are final, unless there is a reason to follow each.
  const usualLeft = isAdvised || table?.needs_rolls ? rerolls : 0;
  const left = thrown?.left ?? Math.min(turn.left ?? usualLeft, rerolls);
  const spent = turn.spent ?? 0;
  const bonusRolls = Math.max((table?.bonus_rolls ?? 0) - spent, 0);
  const hasReroll = isRolled && (left > 0 || bonusRolls > 0) && !table?.shows_first;
  const usualHold = advised ?? (thrown ? heldOf(dice, thrown.kept) : null);
  const held = hasReroll ? (turn.held ?? usualHold) : null;
  const isSettled = thrown ? isFresh : !queue.length;
  const canReroll = hasReroll && isSettled && (!held || held.includes(false));
  const isIdle = isFresh && !table?.position;
  return {
    ...{ table, turn, thrown, dice, held, left, rerolls, spent, bonusRolls },
    ...{ isFresh, isRolled, isAdvised, canReroll },
    canHold: hasReroll || (isRolled && !thrown && turn.left === null && rerolls > 0),
    canMove: isFresh && isRolled && !isIdle && !table?.shows_first,
    // A slip of the finger must not spend a bonus roll, so that takes a button of its own.
    canType: !thrown && !isIdle && (!isRolled || (canReroll && left > 0)),
    canUndo: entry.past.length > 0 || (isFresh && Boolean(table?.can_undo)),
  };
}

/**
 * Whether a person has put anything on the table.
 * @param {Entry} entry
 */
export function isBegun({ state, seen }) {
  const people = seen?.table.players.filter(({ bot }) => !bot) ?? [];
  const hasPlayed = people.some(({ card, hand }) => hand || (card && card.turn > 1));
  return hasPlayed || state.queue.length > 0 || Boolean(state.rounds?.length);
}

/**
 * The same players for a new game, in which this seat starts.
 * @param {Table} table
 * @returns {Seating}
 */
export function seatingOf(table, first = 0) {
  const players = rotated(table.players, first);
  return {
    players: players.map(({ name }) => name),
    bots: players.map(({ bot }) => bot ?? null),
    own_dice: Boolean(table.own_dice),
    house: table.house ?? {},
  };
}

/** @param {Table} table */
export const winnersOf = ({ players, winners = [] }) => winners.map((seat) => players[seat].name);

/**
 * The rounds of poker dice that are over: how many each player won alone, and how many were tied.
 * @param {Entry} entry
 */
export function tallyOf({ state, seen }) {
  const results = (state.rounds ?? []).map(({ winners }) => winners);
  if (seen?.table.result && !state.queue.some(({ start }) => start)) {
    results.push(winnersOf(seen.table));
  }
  const won = results.filter((winners) => winners.length === 1).flat();
  const wins = (seen?.table.players ?? []).map(({ name }) => ({
    name,
    count: won.filter((winner) => winner === name).length,
  }));
  return { rounds: results.length, ties: results.length - won.length, wins };
}
