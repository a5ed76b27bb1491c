// Buttons, fields and panels.

import { h } from "./dom.js";
import { range } from "./values.js";
import { _, megabytes, number } from "./words.js";

/**
 * A button that is off keeps the focus, which a disabled one would drop.
 * @param {Child} label @param {() => unknown} action @param {Props} [more]
 */
export function button(label, action, { off = false, ...props } = {}) {
  const onclick = off ? null : () => action();
  return h("button", { type: "button", "aria-disabled": off || null, onclick, ...props }, label);
}

/**
 * A button that may be tapped again and again, with lines on a square of 24 for its face.
 * @param {string} lines @param {string} label @param {() => void} action @param {boolean} off
 */
export function iconButton(lines, label, action, off) {
  const icon = h("svg", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: lines }));
  const props = { class: "icon", off, title: label, "aria-label": label, "data-repeats": true };
  return button(icon, action, props);
}

/** @param {string} title @param {Child[]} content */
export const panel = (title, ...content) =>
  h("section.panel", { "aria-label": title }, h("h2", title), content);

/**
 * The handler of a field's event, from what to do with the field.
 * @param {(field: HTMLInputElement) => unknown} action
 */
export const withField = (action) => (/** @type {Event} */ event) =>
  action(/** @type {HTMLInputElement} */ (event.target));

/** @param {number} low @param {number} high @returns {Choice<number>[]} */
export const numbers = (low, high) => range(low, high).map((n) => [n, number(n)]);

/**
 * @template Value
 * @param {string} label @param {Choice<Value>[]} choices @param {NoInfer<Value>} chosen
 * @param {(value: Value) => void} choose
 */
export function segments(label, choices, chosen, choose) {
  const buttons = choices.map(([value, words]) =>
    button(words, () => choose(value), { "aria-pressed": value === chosen }),
  );
  return h("div.segments", { role: "group", "aria-label": label }, buttons);
}

/** @type {typeof segments} */
export function menu(label, choices, chosen, choose) {
  const value = String(choices.findIndex(([value]) => value === chosen));
  const onchange = withField((field) => choose(choices[Number(field.value)][0]));
  const options = choices.map(([, words], n) => h("option", { value: String(n) }, words));
  const select = h("select", { "aria-label": label, value, onchange }, options);
  return h("label.field", h("span", label), select);
}

/** @type {Pick<EngineStatus, "offline" | "offers">} */
let device = { offline: [], offers: [] };

/** @param {typeof device} status Which games need no network. With a server, it names none. */
export function markOffline(status) {
  device = status;
}

/** @param {Pick<Game, "id" | "name">} game */
function nameInMenu({ id, name }) {
  const offer = device.offers.find(({ games }) => games.includes(id));
  if (offer) return `${name} ↓ ${megabytes(offer.size)}`;
  return device.offline.includes(id) ? _("{game} ✓ offline", { game: name }) : name;
}

/** @param {Game[]} offered */
export function downloadsPanel(offered) {
  const rows = offered.flatMap(({ id, name }) => {
    const offer = device.offers.find(({ games }) => games.includes(id));
    if (!offer) return [];
    const size = megabytes(offer.size);
    const props = { "aria-label": _("Download {game}, {size}", { game: name, size }) };
    return h("div.field", { key: id }, h("span", name), button(`↓ ${size}`, offer.start, props));
  });
  const note = _("Without a network, these games keep the score but have no advice, bot or coach.");
  return rows.length > 0 && panel(_("Download for offline play"), h("p.note", note), rows);
}

/**
 * @param {Pick<Game, "id" | "name">[]} offered
 * @param {Pick<Game, "id" | "name">} chosen It may have rules that are no longer offered.
 * @param {(id: string) => void} choose
 */
export function gameMenu(offered, chosen, choose) {
  const games = offered.some(({ id }) => id === chosen.id) ? offered : [chosen, ...offered];
  /** @type {Choice<string>[]} */
  const choices = games.map((game) => [game.id, nameInMenu(game)]);
  return menu(_("Game"), choices, chosen.id, choose);
}

/** @param {string} label @param {boolean} checked @param {(isOn: boolean) => void} choose */
export function toggle(label, checked, choose) {
  const onchange = withField((field) => choose(field.checked));
  const box = h("input", { type: "checkbox", role: "switch", checked, onchange });
  return h("label.field.switch", h("span", label), box);
}

/** @param {string} label @param {Child} value @param {string} [look] */
export const figure = (label, value, look) =>
  h("div", { class: look }, h("dt", label), h("dd", value));
