// What Advise looks like.

import { distribution, percent } from "./charts.js";
import {
  button,
  capital,
  gameMenu,
  houseFields,
  menu,
  panel,
  range,
  rulesOf,
  segments,
} from "./controls.js";
import { die, faceName, heldOf, smallDice, tray } from "./dice.js";
import { classes, h } from "./dom.js";
import { rollsOf } from "./position.js";
import { askPoints, sheet } from "./sheet.js";
import { openDialog } from "./shell.js";

const MOVES_SHOWN = 4;

export function adviseView(view, act) {
  const { game, games, at } = view;
  const tools = h(
    "div.tools",
    gameMenu(games, at.game, act.pickGame),
    button("New", act.restart, { "aria-label": "New game" }),
    button("Link", showLink, { "aria-label": "Link to this position" }),
  );
  const house = () => panel("House rules", houseFields(game, at, act.seat));
  return [
    h("div.column", tools, felt(view, act), keypad(view, act), moves(view, act)),
    h("div.column", game.boxes ? card(view, act) : seat(view, act)),
    h("div.column", game.boxes ? [goal(view, act), odds(view)] : house(), rulesOf(game)),
  ];
}

// Outside localhost a page without TLS has no clipboard, so the link is there to be copied by hand.
function showLink() {
  const onfocus = (event) => event.target.select();
  const field = {
    readonly: true,
    autofocus: true,
    "aria-label": "Link",
    value: location.href,
    onfocus,
  };
  openDialog("Link to this position", h("textarea", { rows: 4, ...field }));
}

const isChosen = ({ at, held }, move) => String(heldOf(at.dice, move.dice)) === String(held);

function felt(view, act) {
  const { game, at, advice, held, cards } = view;
  const rolls = rollsOf(game, at);
  const best = advice?.moves[0];
  const isOver = cards[0]?.open.length === 0;
  const flip = held && at.left > 0 && ((n) => act.hold(held.with(n, !held[n])));
  const kept = held && String(at.dice.filter((_, n) => held[n]).sort());
  const keep = advice?.moves.find((move) => move.dice && String(move.dice) === kept);
  const count = range(1, rolls).map((n) => [rolls - n, `Roll ${n}`]);
  const turn = cards[0] && !isOver ? `Turn ${cards[0].turn} of ${game.boxes.length}` : "";
  let [headline, detail] = ["What did you roll?", "Tap the faces, in any order."];
  if (isOver) [headline, detail] = [`Final score: ${cards[0].total ?? "not known"}`, ""];
  else if (view.isTypingBeat) [headline, detail] = ["What is the hand to beat?", detail];
  else if (best) {
    headline = `${capital(best.sentence)}.`;
    detail = `${advice.header[1]}: ${best.cells[1]}`;
    if (keep?.loss) detail = `Your hold loses ${keep.cells[2]}.`;
  } else if (view.hasFailed) [headline, detail] = ["No advice for this position.", ""];
  else if (at.dice.length === game.dice) [headline, detail] = ["Thinking…", ""];
  const finish = best && !keep && best.action !== "keep";
  return h(
    "section.felt",
    { "aria-label": "Advice" },
    h(
      "div.felt-head",
      h("span", turn),
      segments("Roll", count, at.left, (left) => act.change({ left })),
    ),
    view.isTypingBeat
      ? tray(game, at.beat)
      : tray(game, at.dice, { held, flip, word: finish || !at.left ? "" : "Hold" }),
    h("h2.headline", headline),
    h(
      "div.felt-foot",
      h("p", detail),
      finish &&
        button(best.box ? "Score it" : "Next hand", () => act.take(best), { class: "gold" }),
      isOver && button("Start again", act.restart, { class: "gold" }),
    ),
  );
}

function keypad({ game, at, advice, held, canType, canUndo, isTypingBeat }, act) {
  const missing = game.dice - (isTypingBeat ? at.beat : at.dice).length;
  const thrown = held?.filter((is) => !is).length;
  let prompt = canType ? `Tap ${missing} ${missing === 1 ? "die" : "dice"}` : "";
  if (advice && canType)
    prompt = `Reroll, then tap the ${thrown > 1 ? `${thrown} new dice` : "new die"}`;
  else if (advice) prompt = game.boxes ? "Tap a box to score it" : "Your hand stands";
  const face = (pips) =>
    button(die(game, pips), () => act.type(pips), {
      off: !canType,
      "aria-label": `Add ${faceName(game, pips)}`,
    });
  return h(
    "section.dock.keypad",
    { "aria-label": "Enter the dice" },
    h(
      "div.keypad-head",
      h("p", prompt),
      button("Undo", act.undo, { off: !canUndo }),
      button("Erase", act.erase, { off: !at.dice.length && !at.beat?.length }),
    ),
    h("div.keys", range(1, 6).map(face)),
  );
}

function moves(view, act) {
  const { game, advice, allMoves, setback } = view;
  if (!advice) return null;
  const name = (move) =>
    move.dice?.length ? ["Keep ", smallDice(game, move.dice)] : capital(move.cells[0]);
  const row = (move, n) =>
    h(
      "tr",
      { class: classes({ chosen: move.dice ? isChosen(view, move) : !n && isChosen(view, move) }) },
      h(
        "th",
        { scope: "row" },
        button(name(move), () => act.take(move)),
      ),
      h("td", move.cells[1]),
      h("td", move.loss ? move.cells[2] : h("span.badge", "best")),
    );
  const shown = advice.moves.filter(
    (move, n) => allMoves || n < MOVES_SHOWN || move.action === "stand",
  );
  const heads = advice.header.slice(0, 3).map((words) => h("th", { scope: "col" }, words));
  const more = allMoves ? "Fewer moves" : `All ${advice.moves.length} moves`;
  return h(
    "section.panel.moves",
    { "aria-label": "Moves" },
    setback && h("p.warning", setback),
    h("table", h("thead", h("tr", heads)), h("tbody", shown.map(row))),
    advice.remarks.map((remark) => h("p.note", remark)),
    (allMoves || shown.length < advice.moves.length) &&
      button(more, () => act.choose({ allMoves: !allMoves }), { class: "quiet" }),
  );
}

function card({ game, cards, advice, editing }, act) {
  const column = (card, n) => {
    const name = n ? `Opp. ${n}` : "You";
    const edit = (box) =>
      askPoints(name, box, card.points[box.id], (points) => act.write(n, { box: box.id, points }));
    const offers = !n && !editing && { scores: advice?.scores, best: advice?.moves[0].box };
    return card && { name, card, edit, score: act.score, ...offers };
  };
  const isScoring = advice && !editing;
  return [
    cards[0] && sheet(game, cards.map(column).filter(Boolean)),
    h(
      "div.under",
      h(
        "p.note",
        isScoring ? "Tap an open box to score it." : "Tap a box to fill it in or correct it.",
      ),
      advice &&
        button("Edit card", () => act.choose({ editing: !editing }), { "aria-pressed": editing }),
    ),
  ];
}

function goal({ at, chart }, act) {
  const goals = [
    ["points", "Points"],
    ["target", "A target"],
    ["win", "The win"],
  ];
  const pick = (goal) =>
    act.change({
      goal,
      vs: goal === "win" && !at.vs.length ? [""] : at.vs,
      target:
        goal === "target"
          ? (at.target ?? Math.ceil((chart.odds?.mean ?? 250) / 10) * 10)
          : at.target,
    });
  const onchange = ({ target: field }) =>
    field.reportValidity() && act.change({ target: field.valueAsNumber });
  const number = { type: "number", inputmode: "numeric", required: true, min: 0, max: 100000 };
  const seats = (count) => act.change({ vs: range(0, count - 1).map((n) => at.vs[n] ?? "") });
  return panel(
    "Play for",
    segments("Goal", goals, at.goal, pick),
    at.goal === "target" &&
      h(
        "label.field",
        h("span", "At least"),
        h("input", { ...number, value: at.target, onchange }),
      ),
    at.goal === "win" && [
      menu("Opponents", numbers(1, 9), at.vs.length, seats),
      h("p.note", "Fill in their columns as they play. Opp. 1 moves right after you."),
    ],
  );
}

const numbers = (low, high) => range(low, high).map((n) => [n, String(n)]);

function odds({ at, cards, chart: { odds, chance, problem } }) {
  if (!cards[0]?.open.length) return null;
  const figure = (value, label) => h("div", h("dt", label), h("dd", value));
  const aim = at.goal === "target" ? `To reach ${at.target}` : "To win";
  return panel(
    odds?.to_come ? "Points to come" : "Final score",
    odds && [
      h(
        "dl.figures",
        figure(odds.mean.toFixed(1), "Expected"),
        chance
          ? figure(percent(chance.value), chance.exact ? aim : `${aim} (est.)`)
          : figure(`${odds.percentiles[5]}–${odds.percentiles[95]}`, "9 in 10"),
        odds.upper_bonus !== undefined && figure(percent(odds.upper_bonus), "Bonus"),
      ),
      distribution(odds, at.goal === "target" ? at.target : null),
      h("p.note", "Before this turn's first roll. The chart is of play for points."),
    ],
    problem ? h("p.note", problem) : !odds && h("p.note.pending", "Working out the odds…"),
  );
}

function seat({ game, at }, act) {
  const pick = (isLater) => {
    act.seat(isLater ? { beat: [], after: 0 } : { beat: null, after: 1 });
    scrollTo({ top: 0 });
  };
  const after = at.beat ? numbers(0, game.seats - 1 - at.tied) : numbers(1, game.seats - 1);
  return panel(
    "At the table",
    segments(
      "Seat",
      [
        [false, "I roll first"],
        [true, "A hand to beat"],
      ],
      at.beat !== null,
      pick,
    ),
    at.beat && [
      h(
        "div.field",
        h("span", "To beat"),
        at.beat.length ? smallDice(game, at.beat) : "Tap its faces",
      ),
      menu("Players who hold it", numbers(1, game.seats - 1 - at.after), at.tied, (tied) =>
        act.change({ tied }),
      ),
      at.leader_sets_rolls &&
        menu("Rolls the first took", numbers(1, game.rolls), at.took, (took) => act.seat({ took })),
    ],
    menu("Players after you", after, at.after, (after) => act.change({ after })),
  );
}
