// Classic poker dice, which has hands and rounds where other games have a card.

import { button, figure, menu, numbers, panel } from "./controls.js";
import { askDice } from "./dialogs.js";
import { smallDice } from "./dice.js";
import { classes, h } from "./dom.js";
import { tallyOf } from "./facts.js";
import { houseFields, MOST_PLAYERS } from "./house.js";
import { linkTo } from "./links.js";
import { _, ngettext } from "./words.js";

/** @param {Now} now @param {Table} table @param {Controls} act */
export function hands({ game, entry }, table, act) {
  const rows = table.players.map(({ name, hand }, seat) => {
    const isMover = table.position && seat === table.seat;
    const title = _("The hand of {name}", { name });
    const edit = () => askDice(game, title, (dice) => act.tap({ type: "hand", seat, dice }));
    const content = () => {
      if (!hand) return h("span.note", isMover ? _("Rolling") : _("Yet to roll"));
      const label = _("{name}: {hand}. Change", { name, hand: hand.name });
      const dice = [smallDice(game, hand.dice), h("small", hand.name)];
      return button(dice, edit, { off: !hand.stands, "aria-label": label });
    };
    const look = classes({ mover: isMover, winner: table.winners?.includes(seat) });
    return h("li", { class: look }, h("b", name), content());
  });
  return [panel(_("Hands"), h("ol.hands", rows), handToBeat(game, table)), tally(entry)];
}

/**
 * For someone who keeps no score, and only wants to answer a hand that stands.
 * @param {Game} game @param {Table} table
 */
function handToBeat(game, { own_dice, house, players }) {
  if (!own_dice || house?.in_the_open || players.some(({ hand }) => hand)) return null;
  /** @param {Dice} beat */
  const open = (beat) => location.assign(linkTo({ game: game.id, ...house, beat, after: 0 }));
  const ask = () => askDice(game, _("Hand to beat"), open);
  return h("div.actions", button(_("Enter a hand to beat"), ask));
}

/** @param {Entry} entry */
function tally(entry) {
  const { rounds, ties, wins } = tallyOf(entry);
  if (!rounds) return null;
  const tied = ngettext(
    "{count} round was tied, and counts for nobody.",
    "{count} rounds were tied, and count for nobody.",
    ties,
  );
  return panel(
    ngettext("Wins after {count} round", "Wins after {count} rounds", rounds),
    h(
      "dl.figures.shares",
      wins.map(({ name, count }) => figure(name, count)),
    ),
    ties > 0 && h("p.note", tied),
  );
}

/**
 * For a position: what the player knows of the others.
 * @param {Game} game @param {Position} at @param {Controls} act
 */
export function seatPanel(game, at, act) {
  /** @param {Partial<Position>} part */
  const set = (part) => act.tap({ type: "position", part });
  /**
   * @param {string} label @param {Dice | null} dice @param {(dice: Dice | null) => void} change
   */
  function diceField(label, dice, change) {
    const edit = () => askDice(game, label, change);
    return h(
      "div.field",
      h("span", label),
      h(
        "div.actions",
        button(dice ? smallDice(game, dice) : _("Enter"), edit, { "aria-label": label }),
        dice && button("×", () => change(null), { "aria-label": _("Remove") }),
      ),
    );
  }
  /** @param {Dice | null} beat */
  function setBeat(beat) {
    if (beat) set({ beat, after: at.beat ? at.after : 0 });
    else set({ beat, after: 1 });
  }
  const others = MOST_PLAYERS - 1;
  const after = at.beat ? numbers(0, others - at.tied) : numbers(1, others);
  const holders = numbers(1, others - at.after);
  return [
    panel(
      _("At the table"),
      !at.facing && diceField(_("Hand to beat"), at.beat, setBeat),
      at.in_the_open &&
        !at.beat &&
        diceField(_("The other's roll"), at.facing, (facing) => set({ facing })),
      at.beat && menu(_("Players who hold it"), holders, at.tied, (tied) => set({ tied })),
      at.beat &&
        at.leader_sets_rolls &&
        menu(_("Rolls the first took"), numbers(1, at.rolls), at.took, (took) => set({ took })),
      !at.facing && menu(_("Players after you"), after, at.after, (after) => set({ after })),
    ),
    panel(_("House rules"), houseFields(game, at, set)),
  ];
}
