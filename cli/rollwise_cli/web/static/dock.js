// The felt: whose turn it is, the dice, what to do next, and the keys.

import { details } from "./advice.js";
import { button, menu, range, segments } from "./controls.js";
import { heldOf, keypad, tray } from "./dice.js";
import { classes, h } from "./dom.js";
import { openDialog, setback } from "./shell.js";
import { NEW_TURN, keepOf } from "./turn.js";

const counted = (count, one, many) => `${count} ${count === 1 ? one : many}`;
const gold = (label, action, off) => button(label, action, { class: "gold", off });

export function dock(now, act) {
  const { game, table, advice, refusal, shown } = now;
  const trouble = refusal ?? advice?.setback;
  const isIdle = table && !table.position;
  return h(
    "div.dock",
    { class: classes({ open: shown.details }) },
    h("section.felt", { "aria-label": "This turn" }, isIdle ? ending(now, act) : playing(now, act)),
    trouble && setback(game.id, trouble),
    advice && details(now, act),
  );
}

const undo = (now, act) => button("Undo", act.undo, { off: !now.canUndo, "data-repeats": true });

function coach({ table, entry }) {
  if (!entry.help.coach || !table?.coach) return null;
  const { words, good, reasons } = table.coach;
  const explain = () => openDialog("The coach", h("p", words), h("p", reasons.join(" ")));
  const why = reasons?.length > 0 && button("Why?", explain, { "aria-label": "Why, coach?" });
  return h("p.coach", { class: good ? "good" : "bad" }, words, " ", why);
}

function ending(now, act) {
  const { game, table, entry } = now;
  const isRecord = Boolean(entry.state.record);
  return [
    h("h2.headline", table.result ?? table.note),
    coach(now),
    h(
      "div.actions",
      undo(now, act),
      table.result && button(game.boxes ? "Play again" : "Next hand", () => act.again(game.id)),
      table.result &&
        isRecord &&
        h("a.button.gold", { href: `#review/${entry.id}`, "data-home": true }, "Review it"),
    ),
  ];
}

function playing(now, act) {
  const { game, table, thrown, dice, held, left, isRolled } = now;
  const { name, card } = table?.players[table.seat] ?? {};
  const turn = card ? `Turn ${card.turn} of ${game.boxes.length}` : "";
  const flip = isRolled && left > 0 && !table?.shows_first && act.flip;
  const fresh = thrown && heldOf(dice, thrown.kept).map((was) => (was ? "kept" : thrown.number));
  return [
    h(
      "div.felt-head",
      h("p.who", h("b", name), h("span", turn)),
      thrown ? h("span", counted(left, "reroll left", "rerolls left")) : rollChoice(now, act),
    ),
    tray(game, dice, { held: held ?? [], flip, thrown: fresh }),
    h("div.say", h("div", words(now)), mainButton(now, act)),
    h(
      "div.actions",
      undo(now, act),
      !thrown && button("Erase", act.erase, { off: !dice.length, "data-repeats": true }),
      adviceButton(now, act),
      thrown && rollButton(now, act),
    ),
    !thrown && keypad(game, act.type, !now.canType),
  ];
}

function rollChoice({ table, left, rerolls }, act) {
  if (!rerolls || table?.shows_first) return null;
  const lefts = range(0, rerolls).reverse();
  if (rerolls > 2) {
    const choices = lefts.map((n) => [n, counted(n, "reroll left", "rerolls left")]);
    return menu("Rerolls left", choices, left, act.setLeft);
  }
  const choices = lefts.map((n) => [n, n ? `Roll ${rerolls - n + 1}` : "Final"]);
  return segments("Which roll", choices, left, act.setLeft);
}

function words(now) {
  const { advice, dice, held } = now;
  if (!advice) return [coach(now), h("p.prompt", prompt(now))];
  const [best] = advice.moves;
  const kept = held && String(keepOf(dice, held).sort());
  const keep = advice.moves.find((move) => move.dice && String(move.dice) === kept);
  const worth = keep?.loss ? `Your hold loses ${keep.cells[2]}.` : advice.worth;
  const mayHaveRolls = !now.thrown && !now.left && now.rerolls && !now.turn.rolls.length;
  const next = now.canType ? prompt(now) : mayHaveRolls ? "Rolls left? Pick the roll above." : "";
  return [
    now.entry.help.always && coach(now),
    h("h2.headline", best.sentence),
    h("p.prompt", `${worth} ${next}`),
  ];
}

function prompt(now) {
  const { game, table, turn, thrown, dice, held, left, isRolled, awaitsAdvice } = now;
  const ending = game.boxes ? "a box to score" : "Stand";
  if (!dice.length) {
    const which = table?.shows_first ? "first roll" : left ? "dice" : "final dice";
    return `Tap the ${which}${game.boxes ? ", or a box to write its points" : ""}.`;
  }
  if (!isRolled) return `Tap ${counted(game.dice - dice.length, "more die", "more dice")}.`;
  if (table?.shows_first) return "Both roll before anyone rerolls.";
  if (awaitsAdvice && !now.refusal) return "Thinking…";
  if (game.has_first_roll_scores && !left && !thrown && !turn.rolls.length) {
    return `Tap ${ending}. If it came in one roll, pick Roll 1 first.`;
  }
  if (!left || held?.every(Boolean)) return `Tap ${ending}.`;
  if (thrown || !held) return `Tap dice to hold them, or ${ending}.`;
  const count = held.filter((is) => !is).length;
  return `Then tap the ${count > 1 ? `${count} new dice` : "new die"}.`;
}

function mainButton({ game, entry, table, advice, dice, held, isRolled, canMove }, act) {
  const best = advice?.moves[0];
  if (table?.shows_first) return isRolled && gold("Next", () => act.send({ dice }, NEW_TURN));
  if (game.boxes)
    return best?.box && !held?.includes(false) && gold("Score it", () => act.take(best));
  const label = entry.state.position ? "Next hand" : "Stand";
  const look = !best || best.action === "stand" ? "gold" : null;
  return canMove && button(label, () => act.finish("stand"), { class: look });
}

function adviceButton({ advice, isAdvised, shown }, act) {
  if (!isAdvised) return button("Advice", act.ask);
  const props = { class: "phone", off: !advice, "aria-expanded": shown.details };
  return button("Why?", () => act.show({ details: !shown.details }), props);
}

function rollButton({ held, canMove }, act) {
  const count = held?.filter((is) => !is).length;
  const props = { class: "gold", off: !(count && canMove), "data-home": true };
  return button(count ? `Roll ${count}` : "Roll", act.roll, props);
}
