// The goal, the moves with their reasons, and the odds.

import { distribution, percent } from "./charts.js";
import { button, menu } from "./controls.js";
import { heldOf, smallDice } from "./dice.js";
import { classes, h } from "./dom.js";
import { setback } from "./shell.js";

const MOVES_SHOWN = 4;

export function goalMenu({ game, entry, table }, act) {
  const { goal, target } = entry.help;
  const { position } = entry.state;
  const canWin = position || table?.players.length > 1;
  const open = table?.players[table.seat].card?.open ?? [];
  const isAim = (box) => goal === `for:${box.id}` || (!box.face && open.includes(box.id));
  const goals = [
    ["points", "The most points"],
    canWin && ["win", "The win"],
    ["target", "A target"],
    game.bonus && ["for:upper-bonus", "The upper bonus"],
    ...game.boxes.filter(isAim).map((box) => [`for:${box.id}`, box.name]),
  ];
  const pick = (goal) => {
    if (goal === "win" && position?.vs.length === 0) act.setPosition({ vs: [""] });
    act.setHelp({ goal });
  };
  const onchange = ({ target: field }) =>
    field.reportValidity() && act.setHelp({ target: field.valueAsNumber });
  const number = {
    type: "number",
    required: true,
    min: -100000,
    max: 100000,
    placeholder: "Score",
  };
  return h(
    "div.goal",
    menu("Advice for", goals.filter(Boolean), goal, pick),
    goal === "target" && h("input", { ...number, "aria-label": "Target", value: target, onchange }),
  );
}

export function details({ game, advice, reasons, figures, dice, held, shown }, act) {
  const name = (move) =>
    move.dice?.length ? ["Keep ", smallDice(game, move.dice)] : move.cells[0];
  const isHeld = (move, n) =>
    (move.dice || !n) && (!held || String(heldOf(dice, move.dice)) === String(held));
  const row = (move, n) =>
    h(
      "tr",
      { class: classes({ chosen: isHeld(move, n) }) },
      h(
        "th",
        { scope: "row" },
        button(name(move), () => act.take?.(move)),
      ),
      h("td", move.cells[1]),
      h("td", move.loss ? move.cells[2] : h("span.badge", "best")),
    );
  const { allMoves } = shown;
  const moves = advice.moves.filter(
    (move, n) => allMoves || n < MOVES_SHOWN || move.action === "stand",
  );
  const heads = advice.header.slice(0, 3).map((words) => h("th", { scope: "col" }, words));
  const more = allMoves ? "Fewer moves" : `All ${advice.moves.length} moves`;
  return h(
    "section.panel.moves",
    { "aria-label": "Moves" },
    reasons && h("p.reasons", reasons.join(" ")),
    h("table", h("thead", h("tr", heads)), h("tbody", moves.map(row))),
    allMoves && figures?.length > 0 && h("p.note", figures.join(" ")),
    advice.remarks.map((remark) => h("p.note", remark)),
    (allMoves || moves.length < advice.moves.length) &&
      button(more, () => act.show({ allMoves: !allMoves }), { class: "quiet" }),
  );
}

export function oddsPanel({ game, entry, table, odds: { answer, refusal }, shown }, act) {
  const ontoggle = ({ target }) => target.open !== shown.odds && act.show({ odds: target.open });
  const { goal, target } = entry.help;
  const { name } = table.players[table.seat];
  const figure = (label, value) => h("div", h("dt", label), h("dd", value));
  const { scores, chance } = answer ?? {};
  const trouble = refusal ?? answer?.setback;
  return h(
    "details.panel",
    { open: shown.odds, ontoggle },
    h("summary", table.players.length > 1 ? `Odds for ${name}` : "Odds"),
    answer && [
      h(
        "dl.figures",
        figure(
          answer.to_come ? "Points to come" : "Expected final",
          (scores ?? answer).mean.toFixed(1),
        ),
        chance
          ? figure(chance.label, percent(chance.value))
          : scores &&
              figure("9 games in 10", `${scores.percentiles[5]} to ${scores.percentiles[95]}`),
        scores?.upper_bonus !== undefined && figure("Bonus", percent(scores.upper_bonus)),
      ),
      scores && distribution(scores, goal === "target" ? target : null),
      h(
        "p.note",
        "Before this turn's first roll. ",
        scores
          ? "The chart is of play for points."
          : "The chart of all scores is too much work here.",
      ),
    ],
    trouble ? setback(game.id, trouble) : !answer && h("p.note.pending", "Working out the odds…"),
  );
}
