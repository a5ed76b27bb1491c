// The score sheet.

import { button } from "./controls.js";
import { die } from "./dice.js";
import { classes, h } from "./dom.js";
import { _, number } from "./words.js";

/**
 * One player's part of the sheet.
 * @typedef {object} Seat
 * @property {string} name
 * @property {Card} card
 * @property {Offers} [offers] What the roll earns in each box.
 * @property {(box: string) => void} [score] Takes an offer.
 * @property {(box: Row) => void} [edit]
 * @property {() => void} [rename]
 * @property {string} [best] The box of the best move.
 * @property {string} [last] The box that was filled last.
 * @property {Write[]} [waiting] Points that the engine has yet to add up.
 * @property {boolean} [isMover]
 * @property {boolean} [isWinner]
 */

/** @param {Seat} seat */
const look = ({ isMover, isWinner }) => classes({ mover: isMover, winner: isWinner });

/** @param {Game} game @param {Seat[]} seats */
export function sheet(game, seats) {
  const { boxes = [], other_rows = [], bonus, uppers } = game;
  const edit = seats.find(({ isMover }) => isMover)?.edit;
  /** @param {Child} label @param {(seat: Seat) => Child} content @param {string} [kind] */
  const row = (label, content, kind) =>
    h(
      "tr",
      { class: kind },
      h("th", { scope: "row" }, label),
      seats.map((seat) => h("td", { class: look(seat) }, content(seat))),
    );
  /** @param {Row} box */
  function boxRow(box) {
    const label = [box.face ? die(game, box.face) : null, h("span", box.name)];
    const name = edit ? button(label, () => edit(box), { tabindex: -1 }) : h("div", label);
    return row(name, (seat) => cell(seat, box, boxes.includes(box)));
  }
  /** @param {string} label @param {"upper" | "bonus" | "total"} key */
  const sumRow = (label, key, kind = "sum") => row(label, ({ card }) => card[key] ?? "?", kind);
  return h(
    "div.sheet",
    h(
      "table",
      { "aria-label": _("Score sheet") },
      h("thead", h("tr", h("th", { scope: "col" }, h("span", game.name)), seats.map(heading))),
      h(
        "tbody",
        boxes.slice(0, uppers).map(boxRow),
        bonus ? [sumRow(_("Sum"), "upper"), sumRow(bonus, "bonus")] : null,
      ),
      h("tbody", boxes.slice(uppers).map(boxRow), other_rows.map(boxRow)),
      h("tfoot", sumRow(_("Total"), "total", "total")),
    ),
  );
}

/** @param {Seat} seat */
function heading(seat) {
  const name = h("span", seat.name);
  const onshow = seat.isMover && reveal;
  const props = { scope: "col", title: seat.name, class: look(seat), onshow };
  return h("th", props, seat.rename ? button(name, seat.rename) : name);
}

/**
 * At a wide table, brings the next player into view.
 * @param {HTMLElement} heading
 */
function reveal(heading) {
  const scroller = [".sheet", ".scroller"]
    .flatMap((selector) => heading.closest(selector) ?? [])
    .find((one) => one.scrollWidth > one.clientWidth && getComputedStyle(one).overflowX === "auto");
  if (scroller) scroller.scrollLeft = heading.offsetLeft - scroller.clientWidth / 2;
}

/** @param {Seat} seat @param {Row} box @param {boolean} isBox The other rows are never open. */
function cell(seat, box, isBox) {
  const { name, card, offers, edit, last, waiting } = seat;
  if (offers?.[box.id]) return offerButton(seat, box, offers[box.id]);
  const isFilled = isBox && !card.open.includes(box.id);
  const written = waiting?.findLast((one) => one.box === box.id);
  // A card in short form says that a box is filled, but not with what.
  const points = written ? written.points : (card.points[box.id] ?? (isFilled ? "✓" : null));
  const ink = h("span.ink", { class: classes({ last: isFilled && last === box.id }) }, points);
  if (!edit) return ink;
  const label =
    points === null
      ? _("{name}, {box}: open. Change", { name, box: box.name })
      : _("{name}, {box}: {points}. Change", { name, box: box.name, points });
  return button(ink, () => edit(box), { "aria-label": label });
}

/** @param {Seat} seat @param {Row} box @param {Offers[string]} offer */
function offerButton({ score, edit, best }, box, offer) {
  const bonus = offer.bonus ? number(offer.bonus, { signDisplay: "always" }) : "";
  const isBest = best === box.id;
  // A miss is as likely meant for an old score, so it asks first.
  const take = offer.missed && edit && !isBest ? () => edit(box) : () => score?.(box.id);
  const values = { points: number(offer.points) + bonus, box: box.name };
  return button(h("span", offer.points, h("small", bonus)), take, {
    class: classes({ offer: true, best: isBest, zero: offer.missed }),
    "aria-label": isBest
      ? _("Score {points} in {box}, the best move", values)
      : _("Score {points} in {box}", values),
  });
}
