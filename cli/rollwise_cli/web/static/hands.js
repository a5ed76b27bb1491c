// Classic poker dice, which has hands where other games have a card.

import { button, houseFields, menu, panel, range } from "./controls.js";
import { askDice } from "./dialogs.js";
import { smallDice } from "./dice.js";
import { classes, h } from "./dom.js";

const MOST_PLAYERS = 10;
const numbers = (low, high) => range(low, high).map((n) => [n, String(n)]);

export function hands({ game, table }, act) {
  const row = ({ name, hand }, seat) => {
    const isMover = table.position && seat === table.seat;
    const edit = () =>
      askDice(game, `${name}'s hand`, (dice) => act.send({ hand: { seat, dice } }));
    const dice = hand && [smallDice(game, hand.dice), h("small", hand.name)];
    return h(
      "li",
      { class: classes({ mover: isMover, winner: table.winners?.includes(seat) }) },
      h("b", name),
      hand
        ? button(dice, edit, { off: !hand.stands, "aria-label": `${name}: ${hand.name}. Change` })
        : h("span.note", isMover ? "Rolling" : "Yet to roll"),
    );
  };
  return panel("Hands", h("ol.hands", table.players.map(row)));
}

/** For a position: what the player knows of the others. */
export function seatPanel({ game, entry, turn }, act) {
  const at = entry.state.position;
  const set = (part) => act.setPosition(part, { ...turn, held: null });
  const diceField = (label, key, given, cleared) => {
    const edit = () => askDice(game, label, (dice) => set({ [key]: dice, ...given }));
    return h(
      "div.field",
      h("span", label),
      h(
        "div.actions",
        button(at[key] ? smallDice(game, at[key]) : "Enter", edit, { "aria-label": label }),
        at[key] && button("×", () => set({ [key]: null, ...cleared }), { "aria-label": "Remove" }),
      ),
    );
  };
  const after = at.beat ? numbers(0, MOST_PLAYERS - 1 - at.tied) : numbers(1, MOST_PLAYERS - 1);
  const holders = numbers(1, MOST_PLAYERS - 1 - at.after);
  return [
    panel(
      "At the table",
      !at.facing && diceField("Hand to beat", "beat", !at.beat && { after: 0 }, { after: 1 }),
      at.in_the_open && !at.beat && diceField("The other's roll", "facing"),
      at.beat && menu("Players who hold it", holders, at.tied, (tied) => set({ tied })),
      at.beat &&
        at.leader_sets_rolls &&
        menu("Rolls the first took", numbers(1, at.rolls), at.took, (took) => set({ took })),
      !at.facing && menu("Players after you", after, at.after, (after) => set({ after })),
    ),
    panel("House rules", houseFields(game, at, set)),
  ];
}
