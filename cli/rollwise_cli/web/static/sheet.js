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

/**
 * What stands under one heading: a player's card, or one column of it.
 * @typedef {object} Strip
 * @property {Seat} seat
 * @property {Child} heading
 * @property {Row[]} boxes
 * @property {{upper: number | null, bonus: number | null, difference?: number | null,
 *   total: number | null}} sums
 */

/** @param {Game} game @param {Seat[]} seats */
export function sheet(game, seats) {
  if (game.columns?.length) return cardsWithColumns(game, seats);
  const strips = seats.map((seat) => {
    const sums = { ...seat.card, difference: seat.card.columns?.[0]?.difference };
    return { seat, heading: heading(seat), boxes: game.boxes ?? [], sums };
  });
  return grid(game, h("th", { scope: "col" }, h("span", game.name)), strips);
}

/**
 * Only one such card fits a phone. It is the mover's, and the others are folded below it.
 * @param {Game} game @param {Seat[]} seats
 */
function cardsWithColumns(game, seats) {
  const shown = seats.find((seat) => seat.isMover || seat.isWinner) ?? seats[0];
  /** @param {Seat} seat */
  const title = ({ name, card }) => _("{name}: {total}", { name, total: card.total ?? "?" });
  /** @param {Seat} seat */
  function cardOf(seat) {
    const { boxes = [], rows = [], columns = [] } = game;
    const strips = columns.map((name, n) => {
      const { upper = 0, upper_bonus = 0, difference, total = 0 } = seat.card.columns?.[n] ?? {};
      return {
        seat: { ...seat, isMover: false, isWinner: false },
        heading: h("th", { scope: "col", title: name }, h("span", name)),
        boxes: boxes.slice(n * rows.length, (n + 1) * rows.length),
        sums: { upper, bonus: upper_bonus, difference, total },
      };
    });
    const corner = heading({ ...seat, name: title(seat) });
    return h("div.in-columns", grid(game, corner, strips));
  }
  const others = seats.filter((seat) => seat !== shown);
  const folded = others.map((seat) =>
    h("details.other-card", { key: seat.name }, h("summary", title(seat)), cardOf(seat)),
  );
  return h("div", cardOf(shown), folded);
}

/** @param {Game} game @param {Child} corner @param {Strip[]} strips */
function grid(game, corner, strips) {
  const { rows = [], other_rows = [], bonus, uppers } = game;
  const mover = strips.find(({ seat }) => seat.isMover);
  /** @param {Child} label @param {(strip: Strip) => Child} content @param {string} [kind] */
  const row = (label, content, kind) =>
    h(
      "tr",
      { class: kind },
      h("th", { scope: "row" }, label),
      strips.map((strip) => h("td", { class: look(strip.seat) }, content(strip))),
    );
  /** @param {{name: string, face?: number | null}} shown @param {Row} [box] The mover's. */
  function rowName({ name, face }, box) {
    const label = [face ? die(game, face) : null, h("span", name)];
    const edit = mover?.seat.edit;
    return edit && box ? button(label, () => edit(box), { tabindex: -1 }) : h("div", label);
  }
  const boxRows = rows.map((shown, n) =>
    row(rowName(shown, mover?.boxes[n]), ({ seat, boxes }) => cell(seat, boxes[n], true)),
  );
  // These belong to the whole card, so with columns they stand in the first.
  const otherRows = other_rows.map((box) =>
    row(rowName(box, box), (strip) => {
      const isShown = !game.columns?.length || strip === strips[0];
      return isShown && cell(strip.seat, box, false);
    }),
  );
  /** @param {string} label @param {"upper" | "bonus" | "total"} key */
  const sumRow = (label, key, kind = "sum") => row(label, ({ sums }) => sums[key] ?? "?", kind);
  const difference = row(_("Difference"), ({ sums }) => sums.difference, "sum");
  const headings = strips.map(({ heading }) => heading);
  return h(
    "div.sheet",
    h(
      "table",
      { "aria-label": _("Score sheet") },
      h("thead", h("tr", corner, headings)),
      h(
        "tbody",
        boxRows.slice(0, uppers),
        bonus ? [sumRow(_("Sum"), "upper"), sumRow(bonus, "bonus")] : null,
      ),
      h("tbody", boxRows.slice(uppers), game.has_difference && difference, otherRows),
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
