// Buttons, fields and panels.

import { h } from "./dom.js";

export const range = (low, high) => Array.from({ length: high - low + 1 }, (_, n) => low + n);
export const capital = (words) => words[0].toUpperCase() + words.slice(1);

/** A button that is off keeps the focus, which a disabled one would drop. */
export function button(label, action, { off = false, ...props } = {}) {
  const onclick = off ? null : () => action();
  return h("button", { type: "button", "aria-disabled": off || null, onclick, ...props }, label);
}

export const panel = (title, ...content) =>
  h("section.panel", { "aria-label": title }, h("h2", title), content);

/** `choices` are [value, label] pairs, here and in `menu`. */
export function segments(label, choices, chosen, choose) {
  const one = ([value, words]) =>
    button(words, () => choose(value), { "aria-pressed": value === chosen });
  return h("div.segments", { role: "group", "aria-label": label }, choices.map(one));
}

export function menu(label, choices, chosen, choose) {
  const value = String(choices.findIndex(([value]) => value === chosen));
  const onchange = (event) => choose(choices[event.target.value][0]);
  const options = choices.map(([, words], n) => h("option", { value: String(n) }, words));
  const select = h("select", { "aria-label": label, value, onchange }, options);
  return h("label.field", h("span", label), select);
}

let offline = null;

/** `ids` are the games that need no network, or null where there is always a server. */
export function markOffline(ids) {
  offline = ids;
}

export const gameMenu = (games, chosen, choose) =>
  menu(
    "Game",
    games.map((game) => [game.id, game.name + (offline?.includes(game.id) ? " ✓ offline" : "")]),
    chosen,
    choose,
  );

export function toggle(label, checked, choose) {
  const onchange = (event) => choose(event.target.checked);
  const box = h("input", { type: "checkbox", role: "switch", checked, onchange });
  return h("label.field.switch", h("span", label), box);
}

export const rulesOf = (name, rules) =>
  h(
    "details.panel",
    h("summary", `Rules of ${name}`),
    rules.map((line) => h("p", line)),
  );

export const USUAL_HOUSE = {
  straights: "normal",
  wild: null,
  no_kickers: false,
  leader_sets_rolls: false,
  rolls: 3,
  in_the_open: false,
};

export const houseOf = (state) =>
  Object.fromEntries(Object.keys(USUAL_HOUSE).map((key) => [key, state[key]]));

export function houseFields(game, house, change) {
  const straights = [
    ["normal", "Below a full house"],
    ["high", "Above a full house"],
    ["none", "Do not count"],
  ];
  const wilds = [[null, "None"], ...game.faces.map((face, n) => [n + 1, face])];
  const rolls = range(1, 3).map((n) => [n, String(n)]);
  return [
    menu("Rolls each", rolls, house.rolls, (rolls) => change({ rolls })),
    toggle("Two players, in the open", house.in_the_open, (on) => change({ in_the_open: on })),
    menu("Straights", straights, house.straights, (straights) => change({ straights })),
    menu("Wild face", wilds, house.wild, (wild) => change({ wild })),
    toggle("Spare dice break ties", !house.no_kickers, (on) => change({ no_kickers: !on })),
    toggle("First player sets the rolls", house.leader_sets_rolls, (leader_sets_rolls) =>
      change({ leader_sets_rolls }),
    ),
  ];
}
