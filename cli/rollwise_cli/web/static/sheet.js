// The score sheet.

import { button } from "./controls.js";
import { die } from "./dice.js";
import { classes, h } from "./dom.js";

/**
 * A column is {name, card}, and may have: `offers`, what the roll earns in each box, with
 * `score(id)` to take one; `edit(box)` and `rename()`; the ids of the `best` box and the `last`
 * one filled; `waiting`, points that the engine has yet to add up; `isMover` and `isWinner`.
 */
export function sheet(game, columns) {
  const look = (column) => classes({ mover: column.isMover, winner: column.isWinner });
  const mover = columns.find((column) => column.isMover);
  const row = (label, content, kind) =>
    h(
      "tr",
      { class: kind },
      h("th", { scope: "row" }, label),
      columns.map((column) => h("td", { class: look(column) }, content(column))),
    );
  const boxRow = (box) => {
    const label = [box.face && die(game, box.face), h("span", box.name)];
    const name = mover ? button(label, () => mover.edit(box), { tabindex: -1 }) : h("div", label);
    return row(name, (column) => cell(column, box));
  };
  const sumRow = (label, key, kind = "sum") => row(label, ({ card }) => card[key] ?? "?", kind);
  const head = (column) => {
    const name = h("span", column.name);
    const onshow = column.isMover && reveal;
    const props = { scope: "col", title: column.name, class: look(column), onshow };
    return h("th", props, column.rename ? button(name, column.rename) : name);
  };
  const { bonus, other_rows, boxes, uppers } = game;
  return h(
    "div.sheet",
    h(
      "table",
      { "aria-label": "Score sheet" },
      h("thead", h("tr", h("th", { scope: "col" }, h("span", game.name)), columns.map(head))),
      h(
        "tbody",
        boxes.slice(0, uppers).map(boxRow),
        bonus ? [sumRow("Sum", "upper"), sumRow(bonus, "bonus")] : null,
      ),
      h(
        "tbody",
        boxes.slice(uppers).map(boxRow),
        other_rows.map((row) => boxRow({ ...row, isExtra: true })),
      ),
      h("tfoot", sumRow("Total", "total", "total")),
    ),
  );
}

/** At a wide table, brings the column of the next player into view. */
function reveal(heading) {
  const scroller = [".sheet", ".scroller"]
    .map((selector) => heading.closest(selector))
    .find(
      (one) => one?.scrollWidth > one?.clientWidth && getComputedStyle(one).overflowX === "auto",
    );
  if (scroller) scroller.scrollLeft = heading.offsetLeft - scroller.clientWidth / 2;
}

function cell({ name, card, offers, score, edit, best, last, waiting = [] }, box) {
  const offer = offers?.[box.id];
  if (offer) {
    const bonus = offer.bonus ? `${offer.bonus > 0 ? "+" : ""}${offer.bonus}` : "";
    const isBest = best === box.id;
    // A miss is as likely meant for an old score, so it asks first.
    const take = offer.missed && edit && !isBest ? () => edit(box) : () => score(box.id);
    return button(h("span", offer.points, h("small", bonus)), take, {
      class: classes({ offer: true, best: isBest, zero: offer.missed }),
      "aria-label": `Score ${offer.points}${bonus} in ${box.name}${isBest ? ", the best move" : ""}`,
    });
  }
  // A card in short form says that a box is filled, but not with what.
  const isFilled = !box.isExtra && !card.open.includes(box.id);
  const written = waiting.findLast((one) => one.box === box.id);
  const points = written ? (written.points ?? "") : (card.points[box.id] ?? (isFilled ? "✓" : ""));
  const ink = h("span.ink", { class: classes({ last: isFilled && last === box.id }) }, points);
  if (!edit) return ink;
  const label = `${name}, ${box.name}: ${points === "" ? "open" : points}. Change`;
  return button(ink, () => edit(box), { "aria-label": label });
}
