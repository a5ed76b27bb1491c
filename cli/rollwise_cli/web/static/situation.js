// All that the table shows: the state, and what the engine says about the dice in it.

import { gameKeys } from "./entries.js";
import { rollOf } from "./facts.js";
import { lookUp } from "./shell.js";
import { heldOf, keepOf } from "./turn.js";
import { rotated, same } from "./values.js";

/**
 * @param {State} state @param {Game} game
 * @param {{catalog: Catalog, shown: Shown, isLink: boolean, isListed: boolean}} page
 */
export function situation(state, game, page) {
  const { entry } = state;
  const { table, turn, thrown, dice, left, spent, isFresh, isAdvised, canMove } = rollOf(state);
  const names = table ? rotated(table.players, table.seat).map(({ name }) => name) : [];
  const goal = { goal: entry.help.goal, target: entry.help.target, names: names.slice(1) };
  const before = { ...gameKeys(entry), position: table?.position };
  const rolled = { ...before, dice, left, spent, announced: turn.announced };

  const untold = !thrown && !turn.rolls.length;
  const scored = canMove && game.boxes ? lookUp("score", { ...rolled, untold }) : {};
  const asked = canMove && isAdvised ? lookUp("advise", { ...rolled, ...goal }) : {};
  const advice = asked.answer;
  const best = advice?.moves[0];
  // The dice to hold are chosen only after an announcement.
  const advised = best && best.action !== "announce" ? heldOf(dice, best.dice) : null;
  const roll = rollOf(state, advised);

  const { held } = roll;
  const isOwnHold = advice && held && !same(held, advised) && held.includes(false);
  const against = isOwnHold && { ...rolled, ...goal, hold: keepOf(dice, held) };
  const compared = against ? lookUp("advise", against, { line: "reasons" }) : {};
  const wantsOdds = page.shown.odds && isFresh && table?.position && game.boxes;
  return {
    ...page,
    ...roll,
    ...{ game, entry, advice, advised },
    /** The advice will choose the hold, so the next roll cannot be typed yet. */
    awaitsAdvice: isAdvised && !roll.turn.held && !(advice || asked.refusal || asked.failure),
    offers: scored.answer?.scores,
    mayAnnounce: scored.answer?.announce ?? [],
    announced: turn.announced ?? table?.players[table.seat].card?.announced,
    why: compared.answer ?? advice,
    refusal: asked.refusal ?? scored.refusal ?? table?.setback ?? advice?.setback,
    odds: wantsOdds ? lookUp("odds", { ...before, ...goal }, { isExtra: true }) : {},
  };
}

/**
 * The tap that holds this die, or lets it go.
 * @param {Now} now @param {number} place
 * @returns {Tap}
 */
export function flip({ dice, held }, place) {
  return { type: "hold", held: dice.map((_pips, n) => Boolean(held?.[n]) !== (n === place)) };
}
