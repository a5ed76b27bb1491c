// A position, and its link. Links keep their keys from release to release.

import { USUAL_HOUSE } from "./controls.js";
import { heldOf } from "./dice.js";
import { newEntry } from "./library.js";
import { NEW_TURN } from "./turn.js";

export const BLANK = {
  card: "",
  vs: [],
  beat: null,
  facing: null,
  tied: 1,
  after: 1,
  took: 3,
  ...USUAL_HOUSE,
};
const USUAL = { ...BLANK, dice: [], goal: "points" };

/** `keys` are those of a position, and `game`, `dice`, `left`, `hold`, `goal` and `target`. */
export function linkTo(keys) {
  const link = new URLSearchParams();
  for (const [key, value] of Object.entries(keys)) {
    if (value == null || JSON.stringify(value) === JSON.stringify(USUAL[key])) continue;
    if (key === "vs") value.forEach((card) => link.append(key, card));
    else link.set(key, Array.isArray(value) ? value.join("") : value);
  }
  return `#advise?${link}`;
}

export function entryOf(keys) {
  const { game, dice = [], left = null, hold, goal = "points", target = null, ...rest } = keys;
  const held = hold ? heldOf(dice, hold) : null;
  const position = { ...BLANK, ...rest };
  // The first release also stored a hand to beat that was half entered.
  if (position.beat?.length < 5) Object.assign(position, { beat: null, after: 1 });
  const state = { game, position, turn: { ...NEW_TURN, dice, left, held } };
  return newEntry(state, { always: true, goal, target });
}

export function readLink(link, games) {
  const id = link.get("game") ?? "";
  const game = games.find((game) => game.id === id);
  if (!game) throw new Error(`This link is for "${id}", a game that is not offered here.`);
  const matching = (pattern, read) => (text, key) => {
    if (!pattern.test(text)) throw new Error(`This link is damaged: ${key} cannot be "${text}".`);
    return read(text);
  };
  const dice = matching(new RegExp(`^[1-6]{0,${game.dice}}$`), (text) => [...text].map(Number));
  const number = matching(/^-?\d{1,6}$/, Number);
  const flag = matching(/^(true|false)$/, JSON.parse);
  const ofCards = {
    card: String,
    goal: matching(/^(points|target|win|for:.+)$/, String),
    target: number,
    vs: () => link.getAll("vs"),
  };
  const ofPoker = {
    beat: dice,
    facing: dice,
    tied: number,
    after: number,
    took: number,
    rolls: number,
    straights: String,
    wild: number,
    no_kickers: flag,
    leader_sets_rolls: flag,
    in_the_open: flag,
  };
  const readers = Object.entries({
    dice,
    hold: dice,
    left: number,
    ...(game.boxes ? ofCards : ofPoker),
  });
  const given = readers.filter(([key]) => link.has(key));
  const keys = Object.fromEntries(given.map(([key, read]) => [key, read(link.get(key), key)]));
  return entryOf({ game: id, ...keys });
}
