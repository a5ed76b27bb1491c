// A table to play at without an engine. Its answers are written out by the tests.

import { newEntry } from "../../../../cli/rollwise_cli/web/static/entries.js";
import { next, opened } from "../../../../cli/rollwise_cli/web/static/play.js";

export { question, rollOf, tallyOf } from "../../../../cli/rollwise_cli/web/static/facts.js";
export { next, opened };

const boxes = ["fours", "straight", "chance"].map((id) => ({ id, name: id, holds: [] }));
export const PLAIN = { id: "plain", dice: 5, rolls: 3, boxes, data: { name: "Plain" } };
export const GENERALA = { ...PLAIN, has_first_roll_scores: true };
export const POKER = { id: "classic-poker", dice: 5, rolls: 3, data: null };

/** Any attempt to change it throws, so every test also holds `next` to being pure. */
function frozen(value) {
  if (value && typeof value === "object") Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export const play = (state, ...actions) =>
  actions.flat().reduce((before, action) => next(frozen(before), frozen(action)), state);

/** What the engine says of a game between Ann, Bob and Cy. */
export function answer(keys = {}) {
  const card = { turn: 1, open: boxes.map(({ id }) => id), points: {}, total: 0 };
  const players = ["Ann", "Bob", "Cy"].map((name) => ({ name, bot: null, turn: [], card }));
  const usual = { record: "start", players, seat: 0, position: {}, rerolls: 2, own_dice: true };
  return { type: "table", answer: { ...usual, ...keys } };
}

export function begun({ game = PLAIN, help = {}, ...keys } = {}) {
  return play(opened(newEntry(game, { record: "start" }, help), [game]), answer(keys));
}

export const dice = (faces, advised = null) =>
  [...faces].map((pips) => ({ type: "die", pips: Number(pips), advised }));
export const hold = (flags) => ({ type: "hold", held: [...flags].map((flag) => flag === "x") });
export const finish = (move) => ({ type: "finish", move });
export const named = (left) => ({ type: "name-roll", left });
export const write = (seat, box, points, offered) => ({
  type: "write",
  write: { seat, box, points },
  offered,
});
