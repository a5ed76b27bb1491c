// Dice: pips, or the faces of poker dice for a game that lists its own.

import { button, range } from "./controls.js";
import { classes, h } from "./dom.js";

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

export const faceName = (game, pips) => game.faces?.[pips - 1] ?? String(pips);
export const diceNames = (game, dice) => dice.map((pips) => faceName(game, pips)).join(" ");

export function die(game, pips) {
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

/** Small dice in a line of text. With `held`, the others are dimmed. */
export function smallDice(game, dice, held) {
  const one = (pips, n) => h("span", { class: held && !held[n] ? "dim" : null }, die(game, pips));
  return h("span.small-dice", { role: "img", "aria-label": diceNames(game, dice) }, dice.map(one));
}

/** For each die, whether it is one of those kept. Without a keep, all of them stay. */
export function heldOf(dice, keep = dice) {
  const left = [...keep];
  return dice.map((pips) => left.includes(pips) && Boolean(left.splice(left.indexOf(pips), 1)));
}

/** The roll, with an empty place for each die to come. `thrown` changes with every throw. */
export function tray(game, dice, { held = [], flip, thrown, word = "Hold" } = {}) {
  const place = (n) => {
    if (n >= dice.length) return h("span.place.empty", { class: n === dice.length ? "next" : "" });
    const face = [h("span.tumble", { key: thrown?.[n] }, die(game, dice[n]))];
    return button([face, h("span.tag", { "aria-hidden": true }, word)], () => flip(n), {
      off: !flip,
      class: classes({ place: true, held: held[n] }),
      "aria-label": `Die ${n + 1}: ${faceName(game, dice[n])}`,
      "aria-pressed": Boolean(held[n]),
      "data-repeats": true,
    });
  };
  const props = { role: "group", "aria-label": "Dice", class: dice.length ? null : "bare" };
  return h("div.tray", props, range(0, game.dice - 1).map(place));
}

export function keypad(game, type, off = false) {
  const key = (pips) =>
    button(die(game, pips), () => type(pips), {
      off,
      "aria-label": `Add ${faceName(game, pips)}`,
      "data-repeats": true,
      "data-home": pips === 1,
    });
  return h("div.keys", { role: "group", "aria-label": "Enter the dice" }, range(1, 6).map(key));
}

/** The face that a key of the keyboard stands for, or 0. A ten is T or 1. */
export const pipsOfKey = (game, key) =>
  [...(game.faces ? "9TJQKA" : "123456")].indexOf(game.faces && key === "1" ? "T" : key) + 1;
