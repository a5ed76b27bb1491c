// The turn that is being entered. It belongs to the page until it ends, so no tap waits, and
// nothing of it outlasts its end.
//
//   dice   the roll, as far as it has been tapped
//   held   for each die, whether the player holds it; null until they choose
//   left   the free rerolls left; null until the player says or shows which roll this is
//   rolls  the turn's earlier rolls: {dice, keep}, where the keep is null if it was never said
//   asked  whether advice was asked for
//   spent  the bonus rolls that it has used
//   announced  the box that was announced after its first roll

/** @type {Turn} */
export const NEW_TURN = { dice: [], held: null, left: null, rolls: [], asked: false };

/** @param {unknown} dice */
const isDice = (dice) => Array.isArray(dice) && dice.every((pips) => /^[1-6]$/.test(pips));

/** @param {Turn | undefined} turn */
export const isTurn = (turn) =>
  isDice(turn?.dice) &&
  (turn?.held === null || Array.isArray(turn?.held)) &&
  Array.isArray(turn.rolls) &&
  turn.rolls.every((roll) => isDice(roll?.dice) && isDice(roll.keep ?? []));

/** @param {Dice} dice @param {boolean[]} held */
export const keepOf = (dice, held) => dice.filter((_pips, n) => held[n]);

/**
 * For each die, whether it is one of those kept. Without a keep, all of them stay.
 * @param {Dice} dice
 */
export function heldOf(dice, keep = dice) {
  const wanted = [...keep];
  return dice.map((pips) => {
    const place = wanted.indexOf(pips);
    if (place >= 0) wanted.splice(place, 1);
    return place >= 0;
  });
}

/**
 * The turn at its next roll, with only the held dice on the table.
 * @param {Turn} turn @param {boolean[] | null} held @param {number} left
 * @returns {Turn}
 */
export function rerolled(turn, held, left) {
  const keep = held && keepOf(turn.dice, held);
  const rolls = [...turn.rolls, { dice: turn.dice, keep }];
  const budget = left ? { left: left - 1 } : { left, spent: (turn.spent ?? 0) + 1 };
  return { ...turn, dice: keep ?? [], held: null, rolls, ...budget };
}

/**
 * The turn without its last die. Without the first of a reroll, it is the roll before.
 * @param {Turn} turn
 * @returns {Turn}
 */
export function erased(turn) {
  const last = turn.rolls.at(-1);
  if (!last || turn.dice.length > (last.keep?.length ?? 0) + 1) {
    const announced = last ? turn.announced : undefined;
    return { ...turn, dice: turn.dice.slice(0, -1), held: null, announced };
  }
  const held = last.keep && heldOf(last.dice, last.keep);
  const budget = turn.spent ? { spent: turn.spent - 1 } : { left: (turn.left ?? 0) + 1 };
  return { ...turn, dice: last.dice, held, rolls: turn.rolls.slice(0, -1), ...budget };
}
