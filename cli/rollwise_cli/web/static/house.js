// The house rules of classic poker dice, and the limit on seats that every game shares.

import { menu, numbers, toggle } from "./controls.js";
import { _ } from "./words.js";

export const MOST_PLAYERS = 10;

/** @type {House} */
export const USUAL_HOUSE = {
  straights: "normal",
  wild: null,
  no_kickers: false,
  leader_sets_rolls: false,
  rolls: 3,
  in_the_open: false,
};

/** @param {House} keys @returns {House} */
export function houseOf({ straights, wild, no_kickers, leader_sets_rolls, rolls, in_the_open }) {
  return { straights, wild, no_kickers, leader_sets_rolls, rolls, in_the_open };
}

/** @param {Game} game @param {House} house @param {(part: Partial<House>) => void} change */
export function houseFields(game, house, change) {
  /** @type {Choice<string>[]} */
  const straights = [
    ["normal", _("Below a full house")],
    ["high", _("Above a full house")],
    ["none", _("Do not count")],
  ];
  /** @type {Choice<number | null>[]} */
  const faces = (game.faces ?? []).map((face, n) => [n + 1, face]);
  return [
    menu(_("Rolls each"), numbers(1, 3), house.rolls, (rolls) => change({ rolls })),
    toggle(_("Two players, in the open"), house.in_the_open, (on) => change({ in_the_open: on })),
    menu(_("Straights"), straights, house.straights, (straights) => change({ straights })),
    menu(_("Wild face"), [[null, _("None")], ...faces], house.wild, (wild) => change({ wild })),
    toggle(_("Spare dice break ties"), !house.no_kickers, (on) => change({ no_kickers: !on })),
    toggle(_("First player sets the rolls"), house.leader_sets_rolls, (on) =>
      change({ leader_sets_rolls: on }),
    ),
  ];
}
