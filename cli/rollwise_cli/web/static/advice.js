// The goal, the moves with their reasons, and the odds.

import { distribution, percent } from "./charts.js";
import { button, capital, menu } from "./controls.js";
import { heldOf, smallDice } from "./dice.js";
import { classes, h } from "./dom.js";
import { setback } from "./shell.js";

const MOVES_SHOWN = 4;

export function goalMenu({ game, entry, table }, act) {
  const { goal, target } = entry.help;
  const { position } = entry.state;
  const canWin = position || table?.players.length > 1;
  const goals = [
    ["points", "The most points"],
    canWin && ["win", "The win"],
    ["target", "A target"],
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

export function details({ game, advice, dice, held, shown }, act) {
  const name = (move) =>
    move.dice?.length ? ["Keep ", smallDice(game, move.dice)] : capital(move.cells[0]);
  const isHeld = (move, n) =>
    (move.dice || !n) && (!held || String(heldOf(dice, move.dice)) === String(held));
  const row = (move, n) =>
    h(
      "tr",
      { class: classes({ chosen: isHeld(move, n) }) },
      h(
        "th",
        { scope: "row" },
        button(name(move), () => act.take(move)),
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
    advice.reasons?.length > 0 && h("p.reasons", advice.reasons.join(" ")),
    h("table", h("thead", h("tr", heads)), h("tbody", moves.map(row))),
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
  const trouble = refusal ?? answer?.setback;
  return h(
    "details.panel",
    { open: shown.odds, ontoggle },
    h("summary", table.players.length > 1 ? `Odds for ${name}` : "Odds"),
    answer && [
      h(
        "dl.figures",
        figure(answer.to_come ? "Points to come" : "Expected final", answer.mean.toFixed(1)),
        answer.chance
          ? figure(answer.chance.label, percent(answer.chance.value))
          : figure("9 games in 10", `${answer.percentiles[5]} to ${answer.percentiles[95]}`),
        answer.upper_bonus !== undefined && figure("Bonus", percent(answer.upper_bonus)),
      ),
      distribution(answer, goal === "target" ? target : null),
      h("p.note", "Before this turn's first roll. The chart is of play for points."),
    ],
    trouble ? setback(game.id, trouble) : !answer && h("p.note.pending", "Working out the odds…"),
  );
}
