// The goal, the moves with their reasons, and the odds.

import { distribution } from "./charts.js";
import { button, figure, menu, withField } from "./controls.js";
import { smallDice } from "./dice.js";
import { classes, h } from "./dom.js";
import { gameKeys } from "./entries.js";
import { setback } from "./shell.js";
import { rotated } from "./values.js";
import { _, decimals, ngettext, number, percent } from "./words.js";

const MOVES_SHOWN = 4;
const MOST_TARGET = 100000;

/** @param {Now} now @param {Controls} act */
export function goalMenu({ game, entry, table }, act) {
  const { goal, target } = entry.help;
  const { position } = entry.state;
  const open = table?.players[table.seat].card?.open ?? [];
  /** @type {Choice<string>[]} */
  const goals = [["points", _("The most points")]];
  if (position || (table && table.players.length > 1)) goals.push(["win", _("The win")]);
  goals.push(["target", _("A target")], ["for:this-turn", _("The most points this turn")]);
  const hasColumns = Boolean(game.columns?.length || game.has_difference);
  if (game.bonus && !hasColumns) goals.push(["for:upper-bonus", _("The upper bonus")]);
  for (const { id, name, face } of game.rows ?? []) {
    const isOpen = hasColumns || open.includes(id);
    if (goal === `for:${id}` || (!face && isOpen)) goals.push([`for:${id}`, name]);
  }
  /** @param {string} goal */
  function pick(goal) {
    const needsOpponent = goal === "win" && position?.vs.length === 0;
    if (needsOpponent) act.tap({ type: "position", part: { vs: [""] } });
    act.tap({ type: "help", part: { goal } });
  }
  const field = {
    ...{ type: "number", required: true, min: -MOST_TARGET, max: MOST_TARGET, value: target },
    placeholder: _("Score"),
    "aria-label": _("Target"),
    onchange: withField((field) => {
      if (field.reportValidity()) act.tap({ type: "help", part: { target: field.valueAsNumber } });
    }),
  };
  return h(
    "div.goal",
    menu(_("Advice for"), goals, goal, pick),
    goal === "target" && h("input", field),
  );
}

/**
 * The conclusion, and the best few moves. All the moves and the figures behind it wait for a tap.
 * @param {Game} game @param {Advice} advice
 * @param {{why?: Advice, marked: Ranked, take?: (move: Ranked) => void, isWhole?: boolean,
 *   showAll: () => void}} options
 */
export function movesPanel(game, advice, { why, marked, take, isWhole, showAll }) {
  /** @param {Ranked} move */
  function row(move) {
    const name = move.dice?.length ? [_("Keep"), " ", smallDice(game, move.dice)] : move.cells[0];
    const label = [name, move.bonus_roll && h("small", _("bonus roll"))];
    return h(
      "tr",
      { class: classes({ chosen: move === marked }) },
      h("th", { scope: "row" }, take ? button(label, () => take(move)) : h("div", label)),
      h("td", move.cells[1]),
      h("td", move.loss ? move.cells[2] : h("span.badge", _("best"))),
    );
  }
  const moves = advice.moves.filter(
    (move, n) => isWhole || n < MOVES_SHOWN || move.action === "stand" || move === marked,
  );
  const heads = advice.header.slice(0, 3).map((words) => h("th", { scope: "col" }, words));
  const details = why?.details ?? [];
  const more = ngettext("The figures", "The figures, and all {count} moves", advice.moves.length);
  const hasMore = moves.length < advice.moves.length || details.length > 0;
  return h(
    "section.panel.moves",
    { "aria-label": _("Moves") },
    why && h("p.reasons", why.reasons.join(" ")),
    isWhole && details.length > 0 && h("p.note", details.join(" ")),
    h("table", h("thead", h("tr", heads)), h("tbody", moves.map(row))),
    advice.remarks.map((remark) => h("p.note", remark)),
    (isWhole || hasMore) && button(isWhole ? _("Less") : more, showAll, { class: "quiet" }),
  );
}

/** @param {Now} now @param {Table} table @param {Controls} act */
export function oddsPanel({ entry, odds: { answer, refusal, failure }, shown }, table, act) {
  /** @param {Event} event */
  function ontoggle(event) {
    const { open } = /** @type {HTMLDetailsElement} */ (event.target);
    if (open !== shown.odds) act.show({ odds: open });
  }
  const names = rotated(table.players, table.seat).map(({ name }) => name);
  const trouble = refusal ?? answer?.setback;
  return h(
    "details.panel",
    { open: shown.odds, ontoggle },
    h("summary", names.length > 1 ? _("Odds for {name}", { name: names[0] }) : _("Odds")),
    answer && oddsFigures(answer, entry.help, names),
    trouble && setback(gameKeys(entry), trouble),
    !(answer || refusal || failure) && h("p.note.pending", _("Working out the odds…")),
  );
}

/** @param {Odds} odds @param {Help} help @param {string[]} names From the mover on. */
function oddsFigures({ scores, chance, to_come }, { goal, target }, names) {
  const chart = "distribution" in scores ? scores : null;
  const isMeanExact = Boolean(chart || scores.exact);
  const expected = isMeanExact
    ? number(scores.mean, decimals(1))
    : `≈ ${number(Math.round(scores.mean))}`;
  const usual = chart && { low: chart.percentiles[5], high: chart.percentiles[95] };
  const margin = chance?.margin ?? 0;
  // An estimate shows no more digits than it has.
  const digits = margin >= 0.005 ? 0 : 1;
  const shares = chance?.shares?.map((share, n) => figure(names[n], percent(share, digits)));
  return [
    h(
      "dl.figures",
      figure(to_come ? _("Points to come") : _("Expected final"), expected),
      chance && figure(chance.label, percent(chance.value, digits)),
      !chance && usual && figure(_("9 games in 10"), _("{low} to {high}", usual)),
      chart?.upper_bonus !== undefined && figure(_("Bonus"), percent(chart.upper_bonus)),
    ),
    shares && [h("p.note", _("Each player's share of the win:")), h("dl.figures.shares", shares)],
    margin > 0 &&
      h(
        "p.note",
        _("19 such estimates in 20 are off by no more than {margin}.", { margin: percent(margin) }),
      ),
    chart && distribution(chart, goal === "target" ? target : null),
    h("p.note", oddsNote(Boolean(chart), scores.exact !== false)),
  ];
}

/** @param {boolean} hasChart @param {boolean} isExact */
function oddsNote(hasChart, isExact) {
  if (hasChart && isExact)
    return _("Before this turn's first roll. The chart is of play for points.");
  if (hasChart)
    return _("Before this turn's first roll. The chart is an estimate of play for points.");
  return isExact
    ? _("Before this turn's first roll.")
    : _("Before this turn's first roll. This is an estimate.");
}
