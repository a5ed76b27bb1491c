// The felt: whose turn it is, the dice, what to do next, and the keys.

import { movesPanel } from "./advice.js";
import { button, iconButton, menu, segments } from "./controls.js";
import { askAnnouncement, askWhichRoll } from "./dialogs.js";
import { keypad, tray } from "./dice.js";
import { classes, h } from "./dom.js";
import { gameKeys } from "./entries.js";
import { prompt, worth } from "./prompts.js";
import { openDialog, setback } from "./shell.js";
import { flip } from "./situation.js";
import { heldOf } from "./turn.js";
import { range } from "./values.js";
import { _, ngettext } from "./words.js";

const UNDO_ICON = "M8 4L3 9l5 5M3 9h11a6 6 0 0 1 0 12h-4";
/** More rolls than this are picked from a menu. */
const MOST_SEGMENTS = 3;

/** @param {Now} now @param {Controls} act */
export function dock(now, act) {
  const { entry, table, refusal, shown } = now;
  const content = table && !table.position ? ending(now, table, act) : playing(now, act);
  return h(
    "div.dock",
    { class: classes({ open: shown.details }) },
    h("section.felt", { "aria-label": _("This turn") }, content),
    refusal && setback(gameKeys(entry), refusal),
    adviceMoves(now, act),
  );
}

/** @param {Now} now @param {Controls} act */
function adviceMoves({ game, advice, why, dice, held, shown }, act) {
  if (!advice) return null;
  /** @param {Ranked} move */
  const isHeld = (move) => move.dice && String(heldOf(dice, move.dice)) === String(held);
  /** @param {Ranked} move */
  function take(move) {
    act.show({ details: false });
    if (move.dice) act.tap({ type: "hold", held: heldOf(dice, move.dice) });
    else if (move.action === "announce" && move.box) act.tap({ type: "announce", box: move.box });
    else act.tap({ type: "finish", move: move.box ?? "stand" });
  }
  const marked = advice.moves.find(isHeld) ?? advice.moves[0];
  const showAll = () => act.show({ allMoves: !shown.allMoves });
  return movesPanel(game, advice, { why, marked, take, isWhole: shown.allMoves, showAll });
}

/** @param {Now} now @param {Controls} act */
const undo = (now, act) =>
  iconButton(UNDO_ICON, _("Undo"), () => act.tap({ type: "undo" }), !now.canUndo);

/** @param {Now} now */
function coach({ table, entry }) {
  if (!entry.help.coach || !table?.coach) return null;
  const { words, good, reasons = [] } = table.coach;
  const explain = () => openDialog(_("The coach"), h("p", words), h("p", reasons.join(" ")));
  const why = reasons.length > 0 && button(_("Why?"), explain, { "aria-label": _("Why, coach?") });
  return h("p.coach", { class: good ? "good" : "bad" }, words, " ", why);
}

/** @param {Now} now @param {Table} table @param {Controls} act */
function ending(now, table, act) {
  const { game, entry } = now;
  const hasRounds = !game.boxes;
  const main = { class: "gold", "data-home": true };
  const again = hasRounds
    ? button(_("Next round"), () => act.tap({ type: "next-round" }), main)
    : button(_("Play again"), () => act.again(game.id));
  const review = { href: `#review/${entry.id}`, ...(!hasRounds && main) };
  return [
    h("h2.headline", table.result ?? table.note),
    coach(now),
    h(
      "div.actions",
      undo(now, act),
      table.result && [again, entry.state.record && h("a.button", review, _("Review it"))],
    ),
  ];
}

/** @param {Now} now @param {Controls} act */
function playing(now, act) {
  const { game, table, turn, thrown, dice, held, advised, advice } = now;
  const throws = thrown && heldOf(dice, thrown.kept).map((was) => (was ? "kept" : thrown.number));
  const flipDie = (/** @type {number} */ place) => act.tap(flip(now, place));
  const keys = keypad(
    game,
    (pips) => act.tap({ type: "die", pips, advised }),
    () => act.tap({ type: "erase" }),
    {
      canType: now.canType && !(now.isRolled && now.awaitsAdvice),
      canErase: dice.length > 0 || turn.rolls.length > 0,
    },
  );
  const words = advice
    ? [
        now.entry.help.always && coach(now),
        h("h2.headline", advice.moves[0].sentence),
        h("p.prompt", worth(now, advice), " ", now.canType && prompt(now)),
      ]
    : [coach(now), h("p.prompt", prompt(now))];
  const buttons = [adviceButton, announceButton, rollButton, mainButton].map((one) =>
    one(now, act),
  );
  return [
    h(
      "div.felt-head",
      table ? mover(now, table) : h("p.who"),
      undo(now, act),
      thrown ? h("span", rerollsLeft(thrown.left)) : rollChoice(now, act),
    ),
    tray(game, dice, { held, flip: now.canHold ? flipDie : null, throws }),
    h("div.say", h("div", words), now.isRolled && h("div.actions", buttons)),
    !thrown && keys,
  ];
}

/** @param {Now} now @param {Table} table */
function mover({ game, bonusRolls, announced }, table) {
  const { name, card } = table.players[table.seat];
  const turns = game.boxes?.length ?? 0;
  const box = game.boxes?.find(({ id }) => id === announced)?.name;
  return h(
    "p.who",
    h("b", name),
    card && h("span", _("Turn {turn} of {turns}", { turn: card.turn, turns })),
    box && h("span", _("Announced: {box}", { box })),
    bonusRolls > 0 && h("span", ngettext("{count} bonus roll", "{count} bonus rolls", bonusRolls)),
  );
}

/** @param {number} count */
export const rerollsLeft = (count) =>
  ngettext("{count} reroll left", "{count} rerolls left", count);

/** @param {Now} now @param {Controls} act */
function rollChoice(now, act) {
  const { table, turn, left, rerolls, advised } = now;
  if (!rerolls || table?.shows_first) return null;
  const isMenu = rerolls >= MOST_SEGMENTS;
  /** @param {number} left */
  function nameOf(left) {
    if (isMenu) return rerollsLeft(left);
    return left ? _("Roll {roll}", { roll: rerolls - left + 1 }) : _("Final");
  }
  /** @param {number} chosen */
  function choose(chosen) {
    const nameThese = () => act.tap({ type: "name-roll", left: chosen });
    const rollOn = () => act.tap({ type: "next-roll", advised });
    // With a whole roll on the table, the next roll's name may mean the dice that are yet to come.
    const isKnown = turn.left !== null;
    const isNext = now.isRolled && chosen === (turn.left ?? rerolls) - 1;
    if (!isNext || (isKnown && !now.canReroll)) nameThese();
    else if (isKnown && (turn.held || turn.rolls.length)) rollOn();
    else askWhichRoll(nameOf(chosen), rollOn, nameThese);
  }
  /** @type {Choice<number>[]} */
  const choices = range(0, rerolls).map((n) => [rerolls - n, nameOf(rerolls - n)]);
  return (isMenu ? menu : segments)(_("Which roll"), choices, left, choose);
}

/** @param {Child} label @param {() => void} action */
const gold = (label, action) => button(label, action, { class: "gold" });

/** @param {Now} now @param {Controls} act */
function mainButton(now, act) {
  const { game, entry, table, advice, held, canMove } = now;
  const best = advice?.moves[0];
  /** @param {string} move */
  const finish = (move) => () => act.tap({ type: "finish", move });
  if (table?.shows_first) return gold(_("Next"), () => act.tap({ type: "show" }));
  if (!game.boxes) {
    const label = entry.state.position ? _("Next hand") : _("Stand");
    const look = !best || best.action === "stand" ? "gold" : null;
    return canMove && button(label, finish("stand"), { class: look });
  }
  if (best?.action !== "score" || !best.box || held?.includes(false)) return null;
  return gold(_("Score it"), finish(best.box));
}

/** @param {Now} now @param {Controls} act */
function announceButton({ game, mayAnnounce, advice }, act) {
  const boxes = game.boxes?.filter(({ id }) => mayAnnounce.includes(id)) ?? [];
  const best = advice?.moves[0].action === "announce" ? advice.moves[0].box : undefined;
  const choose = () => askAnnouncement(boxes, best, (box) => act.tap({ type: "announce", box }));
  return boxes.length > 0 && button(_("Announce"), choose, { class: best && "gold" });
}

/** @param {Now} now @param {Controls} act */
function adviceButton({ table, advice, isAdvised, shown }, act) {
  if (table?.shows_first) return null;
  if (!isAdvised) return button(_("Advice"), () => act.tap({ type: "ask" }));
  const props = { class: "phone", off: !advice, "aria-expanded": shown.details };
  return button(_("Why?"), () => act.show({ details: !shown.details }), props);
}

/** @param {Now} now @param {Controls} act */
function rollButton({ thrown, held, left, bonusRolls, canReroll, advice, advised }, act) {
  /** @type {Tap} */
  const tap = { type: thrown ? "roll" : "bonus-roll", advised };
  if (!left && bonusRolls) {
    const look = advice?.moves[0].dice ? "gold" : null;
    return button(_("Bonus roll"), () => act.tap(tap), { class: look, off: !canReroll });
  }
  if (!thrown) return null;
  const count = held?.filter((isHeld) => !isHeld).length ?? 0;
  const label = count ? ngettext("Roll {count}", "Roll {count}", count) : _("Roll");
  return button(label, () => act.tap(tap), { class: "gold", off: !canReroll, "data-home": true });
}
