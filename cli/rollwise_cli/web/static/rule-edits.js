// Changing a game's rules, as the keys of a rule file. The engine judges the result.

import { fingerprint } from "./values.js";

const USUAL_THRESHOLD = 63;

/** The columns on offer, by id. @type {Record<string, Keys>} */
export const COLUMNS = {
  down: { name: "Down", order: "forced" },
  free: { name: "Free" },
  up: { name: "Up", order: "upward" },
  announced: { name: "Announced", announce: true },
  first: { name: "First roll", rolls: 1 },
  x2: { name: "×2", times: 2 },
  x3: { name: "×3", times: 3 },
};

/** Equal rules have equal ids, so their games count together in a trend. @param {Rules} rules */
export const idOf = (rules) => `house-${fingerprint(rules)}`;

/** @param {Rules} rules @param {"boxes" | "columns"} key @returns {Record<string, Keys>} */
export const partsOf = (rules, key) => /** @type {Record<string, Keys>} */ (rules[key] ?? {});

/** @template Value @param {Record<string, Value>} keys @param {string} key */
const without = (keys, key) => Object.fromEntries(Object.entries(keys).filter(([k]) => k !== key));

/** @param {Rules} rules @param {string} id @param {Keys} keys @returns {Rules} */
export function withBox(rules, id, keys) {
  const boxes = partsOf(rules, "boxes");
  return { ...rules, boxes: { ...boxes, [id]: { ...boxes[id], ...keys } } };
}

/** @param {Rules} rules @param {string} id @returns {Rules} */
export const withoutBox = (rules, id) => ({
  ...rules,
  boxes: without(partsOf(rules, "boxes"), id),
});

/** A difference cannot do without any of its boxes. @param {Rules} rules @param {string} id */
export const isNeeded = (rules, id) => Object.values(rules.difference ?? {}).includes(id);

/**
 * The first column that is added goes beside the one that the card has anyway.
 * @param {Rules} rules @param {string} id @param {boolean} isOn @returns {Rules}
 */
export function withColumn(rules, id, isOn) {
  const before = rules.columns ? partsOf(rules, "columns") : { free: COLUMNS.free };
  const columns = isOn ? { ...before, [id]: COLUMNS[id] } : without(before, id);
  const isPlain = Object.keys(columns).every((id) => id === "free");
  return isPlain ? without(rules, "columns") : { ...rules, columns };
}

/** The lowest tier of the upper bonus. @param {Rules} rules */
export function bonusOf(rules) {
  const { tiers, threshold = 0, points = 0 } = /** @type {Keys} */ (rules["upper-bonus"] ?? {});
  return Array.isArray(tiers)
    ? { threshold: tiers[0]?.[0], points: tiers[0]?.[1] }
    : { threshold, points };
}

/** @param {Rules} rules @param {{threshold?: number, points?: number}} part @returns {Rules} */
export function withBonus(rules, part) {
  const bonus = /** @type {Keys} */ (rules["upper-bonus"] ?? {});
  const before = bonusOf(rules);
  const start =
    before.points || before.threshold ? before : { points: 0, threshold: USUAL_THRESHOLD };
  const { threshold, points } = { ...start, ...part };
  const { tiers } = bonus;
  const changed = Array.isArray(tiers)
    ? { tiers: tiers.with(0, [threshold, points]) }
    : { threshold, points };
  return { ...rules, "upper-bonus": { ...bonus, ...changed } };
}
