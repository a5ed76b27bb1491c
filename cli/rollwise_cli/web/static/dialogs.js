// Small questions: a box's points, a hand, a name, and whether to delete.

import { button, menu, range } from "./controls.js";
import { keypad, tray } from "./dice.js";
import { h } from "./dom.js";
import { closeDialog, closing, openDialog } from "./shell.js";

/**
 * Offers all that the box can hold. `write` gets the points, or null to empty it. With an `offer`,
 * what the dice on the table make here, `take` scores that instead. With `rerolls`, the most that
 * the turn can have left over, it asks for those too.
 */
export function askPoints({ name, card }, box, write, { offer, take, rerolls }) {
  let left = 0;
  const lefts = range(0, rerolls ?? 0).map((n) => [n, String(n)]);
  const now = card.points[box.id] ?? null;
  const choice = (points) =>
    button(points, () => closing(write)(points, left), { "aria-pressed": points === now });
  const isFilled = now !== null || !(box.isExtra || card.open.includes(box.id));
  openDialog(
    `${name}: ${box.name}`,
    box.words && h("p.note", box.words),
    offer && button(`Score these dice for ${offer.points}`, closing(take), { class: "main" }),
    offer && h("p.note", "Or write the points of an earlier turn:"),
    rerolls > 0 &&
      card.open.includes(box.id) &&
      menu("Rerolls left over", lefts, 0, (n) => (left = n)),
    h("div.choices", box.holds.map(choice)),
    isFilled && button("Empty this box", () => closing(write)(null)),
  );
}

export function askDice(game, title, done, dice = []) {
  if (dice.length === game.dice) return closing(done)(dice);
  const erase = () => askDice(game, title, done, dice.slice(0, -1));
  openDialog(
    title,
    h(
      "div.felt",
      tray(game, dice),
      h("div.actions", button("Erase", erase, { off: !dice.length, "data-repeats": true })),
      keypad(game, (pips) => askDice(game, title, done, [...dice, pips])),
    ),
  );
}

export function askName(title, name, done, note) {
  const onsubmit = (event) => {
    event.preventDefault();
    closing(done)(event.target.elements[0].value);
  };
  const field = { "aria-label": "Name", value: name, required: true, maxlength: 40 };
  const ok = h("button.main", { type: "submit" }, "OK");
  openDialog(
    title,
    h("form.tools", { onsubmit }, h("input", { ...field, autofocus: true }), ok),
    note && h("p.note", note),
  );
}

export function confirmDelete(words, remove) {
  const keep = button("Keep it", closeDialog, { autofocus: true });
  const yes = button("Delete for good", closing(remove), { class: "danger" });
  openDialog("Delete this game?", h("p", words), h("div.actions", yes, keep));
}

export function showLink(hash, label = "Copy") {
  // Without TLS a page has no clipboard object, but it may still copy what is selected.
  const copy = () => {
    document.querySelector("dialog textarea").select();
    showLink(hash, document.execCommand("copy") ? "Copied" : "Copy it by hand");
  };
  const value = new URL(hash, location.href).href;
  openDialog(
    "Link to this position",
    h("textarea", { rows: 4, readonly: true, "aria-label": "Link", value }),
    button(label, copy, { class: "main", autofocus: true }),
  );
}
