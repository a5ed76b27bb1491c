// Dice: pips, or the faces of poker dice for a game that lists its own.

import { button, iconButton } from "./controls.js";
import { classes, h } from "./dom.js";
import { range } from "./values.js";
import { _ } from "./words.js";

// Places on a grid of three by three.
const PIPS = [[4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const EMBLEMS = {
  club: "M50 60a6 6 0 0 1 5 9a6 6 0 1 1-3 9l2 8h-8l2-8a6 6 0 1 1-3-9a6 6 0 0 1 5-9z",
  diamond: "M50 61l11 13-11 13-11-13z",
  shield: "M39 63h22v10q0 9-11 14q-11-5-11-14z",
  tiara: "M36 84l-3-14 10 6 7-13 7 13 10-6-3 14z",
  crown: "M33 85v-20l9 9 8-11 8 11 9-9v20z",
  spade: "M50 60c5 7 13 10 13 16a6 6 0 0 1-11 3l2 8h-8l2-8a6 6 0 0 1-11-3c0-6 8-9 13-16z",
};
const ERASE_ICON = "M9 5h12v14H9l-6-7zM12 9l6 6M18 9l-6 6";

/** @param {Game} game @param {number} pips */
const faceName = (game, pips) => game.faces?.[pips - 1] ?? String(pips);

/** @param {Game} game @param {Dice} dice */
export const diceNames = (game, dice) => dice.map((pips) => faceName(game, pips)).join(" ");

/** @param {Game} game @param {number} pips */
export function die(game, pips) {
  /** @param {number} place */
  const pip = (place) =>
    h("circle", { cx: 27 + 23 * (place % 3), cy: 27 + 23 * Math.floor(place / 3), r: 9 });
  const marks = game.faces
    ? [
        h("text", { x: 50, y: 53 }, faceName(game, pips)),
        h("path", { d: Object.values(EMBLEMS)[pips - 1] }),
      ]
    : PIPS[pips - 1].map(pip);
  const look = game.faces ? `poker face-${pips}` : null;
  return h("svg.die", { class: look, viewBox: "0 0 100 100", "aria-hidden": true }, marks);
}

/**
 * Small dice in a line of text. With `held`, the others are dimmed.
 * @param {Game} game @param {Dice} dice @param {boolean[]} [held]
 */
export function smallDice(game, dice, held) {
  const faces = dice.map((pips, n) =>
    h("span", { class: held && !held[n] ? "dim" : null }, die(game, pips)),
  );
  return h("span.small-dice", { role: "img", "aria-label": diceNames(game, dice) }, faces);
}

/**
 * The roll, with an empty place for each die to come. A die tumbles when its `throws` changes.
 * @param {Game} game @param {Dice} dice
 * @param {{held?: boolean[] | null, flip?: ((place: number) => void) | null, throws?: unknown[],
 *   word?: string}} [options]
 */
export function tray(game, dice, { held, flip, throws, word = _("Hold") } = {}) {
  const places = range(0, game.dice - 1).map((n) => {
    if (n >= dice.length) return h("span.place.empty", { class: n === dice.length ? "next" : "" });
    const face = h("span.tumble", { key: throws?.[n] }, die(game, dice[n]));
    return button([face, h("span.tag", { "aria-hidden": true }, word)], () => flip?.(n), {
      off: !flip,
      class: classes({ place: true, held: held?.[n] }),
      "aria-label": _("Die {place}: {face}", { place: n + 1, face: faceName(game, dice[n]) }),
      "aria-pressed": Boolean(held?.[n]),
      "data-repeats": true,
    });
  });
  const props = { role: "group", "aria-label": _("Dice"), class: dice.length ? null : "bare" };
  return h("div.tray", props, places);
}

/**
 * @param {Game} game @param {(pips: number) => void} type @param {() => void} erase
 * @param {{canType: boolean, canErase: boolean}} can
 */
export function keypad(game, type, erase, { canType, canErase }) {
  const faces = range(1, 6).map((pips) =>
    button(die(game, pips), () => type(pips), {
      off: !canType,
      "aria-label": _("Add {face}", { face: faceName(game, pips) }),
      "data-repeats": true,
      "data-home": pips === 1,
    }),
  );
  const back = iconButton(ERASE_ICON, _("Erase"), erase, !canErase);
  return h("div.keys", { role: "group", "aria-label": _("Enter the dice") }, faces, back);
}

/**
 * The face that a key of the keyboard stands for, or 0. A ten is T or 1.
 * @param {string} key @param {boolean} isPoker
 */
export function pipsOfKey(key, isPoker) {
  const faces = isPoker ? "9TJQKA" : "123456";
  return [...faces].indexOf(isPoker && key === "1" ? "T" : key) + 1;
}
