// A position, and its link. Links keep their keys from release to release.

import { newEntry } from "./entries.js";
import { USUAL_HOUSE } from "./house.js";
import { heldOf, keepOf, NEW_TURN } from "./turn.js";
import { same } from "./values.js";
import { _ } from "./words.js";

const MOST_DICE = 6;
/** @type {Position} */
const BLANK = {
  card: "",
  vs: [],
  beat: null,
  facing: null,
  tied: 1,
  after: 1,
  took: 3,
  ...USUAL_HOUSE,
};
/** @type {Record<string, unknown>} What a link need not say. */
const USUAL = { ...BLANK, dice: [], spent: 0, goal: "points" };

/**
 * The keys by which a link names a game. It carries any rules that are not on offer.
 * @param {Pick<Game, "id" | "data">} game @param {Catalog} catalog
 */
export function gameInLink({ id, data }, { games }) {
  const isOffered = games.some((game) => game.id === id && same(game.data, data));
  return { game: id, rules: isOffered ? null : data };
}

/** @param {Rules} rules */
export const rulesLink = (rules) =>
  `#rules?${new URLSearchParams({ rules: JSON.stringify(rules) })}`;

/**
 * They are only data here. The engine holds them to the limits of a rule file.
 * @param {URLSearchParams} link @returns {Rules | null}
 */
export function rulesIn(link) {
  if (!link.has("rules")) return null;
  try {
    const rules = JSON.parse(link.get("rules") ?? "");
    if (rules.constructor === Object) return rules;
  } catch {
    // The message below says it all.
  }
  throw new Error(_("The rules in this link are damaged or cut short."));
}

/** @param {LinkKeys} keys */
export function linkTo(keys) {
  const link = new URLSearchParams();
  for (const [key, value] of Object.entries(keys)) {
    if (value == null || same(value, USUAL[key])) continue;
    if (key === "vs") for (const card of keys.vs ?? []) link.append(key, card);
    else if (key === "rules") link.set(key, JSON.stringify(value));
    else link.set(key, Array.isArray(value) ? value.join("") : String(value));
  }
  return `#advise?${link}`;
}

/** @param {Now} now */
export function linkOf({ game, catalog, table, entry, turn, dice, left, spent }) {
  const { goal, target } = entry.help;
  const position = entry.state.position ?? table?.position;
  const hold = turn.held && keepOf(dice, turn.held);
  const { announced } = turn;
  return linkTo({
    ...gameInLink(game, catalog),
    dice,
    left,
    spent,
    announced,
    hold,
    ...position,
    goal,
    target,
  });
}

/** @param {LinkKeys} keys @param {Rules | null} [rules] */
export function entryOf(keys, rules) {
  const {
    game,
    dice = [],
    left = null,
    spent,
    announced,
    hold,
    goal = "points",
    target,
    ...rest
  } = keys;
  const held = hold ? heldOf(dice, hold) : null;
  const position = { ...BLANK, ...rest };
  // The first release also stored a hand to beat that was half entered.
  if (position.beat && position.beat.length < 5) Object.assign(position, { beat: null, after: 1 });
  const state = { position, turn: { ...NEW_TURN, dice, left, held, spent, announced } };
  return newEntry({ id: game, data: rules }, state, { always: true, goal, target: target ?? null });
}

/** @param {URLSearchParams} link @param {Game[]} games */
export function readLink(link, games) {
  const id = link.get("game") ?? "";
  const own = rulesIn(link);
  const game = own ? { data: own, dice: MOST_DICE } : games.find((game) => game.id === id);
  if (!game)
    throw new Error(_('This link is for "{id}", a game that is not offered here.', { id }));
  /** @param {RegExp} pattern @param {(text: string) => unknown} read */
  const matching = (pattern, read) => (/** @type {string} */ key) => {
    const text = link.get(key) ?? "";
    if (pattern.test(text)) return read(text);
    throw new Error(_('This link is damaged: {key} cannot be "{text}".', { key, text }));
  };
  const dice = matching(new RegExp(`^[1-6]{0,${game.dice}}$`), (text) => [...text].map(Number));
  const number = matching(/^-?\d{1,6}$/, Number);
  const flag = matching(/^(true|false)$/, JSON.parse);
  const words = matching(/^/, String);
  const ofCards = {
    card: words,
    announced: words,
    goal: matching(/^(points|target|win|for:.+)$/, String),
    target: number,
    spent: matching(/^\d$/, Number),
    vs: () => link.getAll("vs"),
  };
  const ofPoker = {
    beat: dice,
    facing: dice,
    tied: number,
    after: number,
    took: number,
    rolls: number,
    straights: words,
    wild: number,
    no_kickers: flag,
    leader_sets_rolls: flag,
    in_the_open: flag,
  };
  const readers = { dice, hold: dice, left: number, ...(game.data ? ofCards : ofPoker) };
  const given = Object.entries(readers).filter(([key]) => link.has(key));
  const keys = Object.fromEntries(given.map(([key, read]) => [key, read(key)]));
  return entryOf({ game: id, ...keys }, game.data);
}
