// A position of the Advise view, and its link.

import { USUAL_HOUSE } from "./controls.js";

export const blank = (game) => ({
  game: game.id,
  dice: [],
  left: game.rolls - 1,
  card: "",
  goal: "points",
  target: null,
  vs: [],
  beat: null,
  tied: 1,
  after: 1,
  took: game.rolls,
  ...USUAL_HOUSE,
});

/** The rolls that this player has in a turn. */
export const rollsOf = (game, at) => (at.beat && at.leader_sets_rolls ? at.took : game.rolls);

/** A link with the keys of `position`, but for those that say what `usual` does. */
export function linkTo(position, usual = {}) {
  const keys = new URLSearchParams();
  for (const [key, value] of Object.entries(position)) {
    if (key !== "game" && JSON.stringify(value) === JSON.stringify(usual[key])) continue;
    if (key === "vs") value.forEach((card) => keys.append(key, card));
    else if (value !== null) keys.set(key, Array.isArray(value) ? value.join("") : value);
  }
  return `#advise?${keys}`;
}

export function readLink(keys, games) {
  const game = games.find(({ id }) => id === keys.get("game"));
  if (!game)
    throw new Error(`This link is for "${keys.get("game")}", a game that is not served here.`);
  const matching = (pattern, read) => (text, key) => {
    if (!pattern.test(text)) throw new Error(`This link is damaged: ${key} cannot be "${text}".`);
    return read(text);
  };
  const dice = matching(new RegExp(`^[1-6]{0,${game.dice}}$`), (text) => [...text].map(Number));
  const number = matching(/^\d{1,6}$/, Number);
  const flag = matching(/^(true|false)$/, JSON.parse);
  const readers = {
    dice,
    left: number,
    ...(game.boxes
      ? {
          card: String,
          goal: matching(/^(points|target|win)$/, String),
          target: number,
          vs: () => keys.getAll("vs"),
        }
      : {
          beat: dice,
          tied: number,
          after: number,
          took: matching(/^[1-3]$/, Number),
          straights: String,
          wild: number,
          no_kickers: flag,
          leader_sets_rolls: flag,
        }),
  };
  const position = blank(game);
  for (const [key, read] of Object.entries(readers)) {
    if (keys.has(key)) position[key] = read(keys.get(key), key);
  }
  return position;
}
