// The turn that is being entered. It belongs to the page until it ends, so no tap waits.
//
//   dice   the roll, as far as it has been tapped
//   held   for each die, whether the player holds it; null until they choose
//   left   the rerolls left; null for what is usual at the start of a turn
//   rolls  the turn's earlier rolls: {dice, keep}, where the keep is null if it was never said
//   asked  whether advice was asked for

import { heldOf } from "./dice.js";

export const NEW_TURN = { dice: [], held: null, left: null, rolls: [], asked: false };

const isDice = (dice) => Array.isArray(dice) && dice.every((pips) => /^[1-6]$/.test(pips));

export const isTurn = (turn) =>
  isDice(turn?.dice) &&
  (turn.held === null || Array.isArray(turn.held)) &&
  Array.isArray(turn.rolls) &&
  turn.rolls.every((roll) => isDice(roll?.dice) && isDice(roll.keep ?? []));

export const keepOf = (dice, held) => dice.filter((_, n) => held[n]);

/** The turn after the first die of the next roll. */
export function rerolled(turn, pips, held, left) {
  const keep = held && keepOf(turn.dice, held);
  const rolls = [...turn.rolls, { dice: turn.dice, keep }];
  return { ...turn, dice: [...(keep ?? []), pips], held: null, left: left - 1, rolls };
}

/** The turn without its last die. Without the first of a reroll, it is the roll before. */
export function erased(turn) {
  const last = turn.rolls.at(-1);
  if (!last || turn.dice.length > (last.keep?.length ?? 0) + 1) {
    return { ...turn, dice: turn.dice.slice(0, -1), held: null };
  }
  const held = last.keep && heldOf(last.dice, last.keep);
  return { ...turn, dice: last.dice, held, left: turn.left + 1, rolls: turn.rolls.slice(0, -1) };
}
