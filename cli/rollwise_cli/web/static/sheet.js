// The score sheet, and the dialog that corrects a box.

import { button } from "./controls.js";
import { die } from "./dice.js";
import { classes, h } from "./dom.js";
import { closeDialog, openDialog } from "./shell.js";

/**
 * A column is {name, card}, and may have: `scores`, what the roll earns in each box, with
 * `score(id)` to take it; `edit(box)`; and the ids of the `best` box and the `last` one filled.
 */
export function sheet(game, columns) {
  const row = (label, cells, look) =>
    h("tr", { class: look }, h("th", { scope: "row" }, label), cells);
  const boxRow = (box) =>
    row(
      [box.face && die(game, box.face), h("span", { title: box.words }, box.name)],
      columns.map((column) => h("td", cell(column, box))),
    );
  const sumRow = (label, key, look = "sum") =>
    row(
      label,
      columns.map(({ card }) => h("td", card[key] ?? "?")),
      look,
    );
  const { bonus, extra, boxes, uppers } = game;
  const heads = columns.map(({ name }) => h("th", { scope: "col", title: name }, name));
  return h(
    "div.sheet",
    h(
      "table",
      { "aria-label": "Score sheet" },
      h("thead", h("tr", h("th", { scope: "col" }, game.name), heads)),
      h(
        "tbody",
        boxes.slice(0, uppers).map(boxRow),
        bonus ? sumRow("Sum", "upper") : null,
        bonus ? sumRow(`Bonus of ${bonus.points} at ${bonus.at}`, "bonus") : null,
      ),
      h("tbody", boxes.slice(uppers).map(boxRow), extra ? boxRow(extra) : null),
      h("tfoot", sumRow("Total", "total", "total")),
    ),
  );
}

function cell({ name, card, scores, score, edit, best, last }, box) {
  const offer = scores?.[box.id];
  if (offer) {
    const bonus = offer.bonus ? `+${offer.bonus}` : "";
    const isBest = best === box.id;
    return button(h("span", offer.points, h("small", bonus)), () => score(box.id), {
      class: classes({ offer: true, best: isBest, zero: !offer.points }),
      "aria-label": `Score ${offer.points}${bonus} in ${box.name}${isBest ? ", the best move" : ""}`,
    });
  }
  // A card in short form says that a box is filled, but not with what.
  const isFilled = box.id !== "extra-bonus" && !card.open.includes(box.id);
  const points = card.points[box.id] ?? (isFilled ? "✓" : "");
  const ink = h("span.ink", { class: last === box.id ? "last" : null }, points);
  if (!edit) return ink;
  const label = `${name}, ${box.name}: ${points === "" ? "open" : points}. Change`;
  return button(ink, () => edit(box), { "aria-label": label });
}

/** Offers all that the box can hold. `write` gets the points, or null to empty it. */
export function askPoints(name, box, now, write) {
  const choice = (label, points) =>
    button(label, () => (closeDialog(), write(points)), { "aria-pressed": points === now });
  openDialog(
    `${name}: ${box.name}`,
    box.words && h("p.note", box.words),
    h(
      "div.choices",
      box.holds.map((points) => choice(points, points)),
    ),
    h("div.actions", choice("Leave it open", null)),
  );
}
