// Practice: positions in which a natural move is wrong, and the player's own mistakes.

import { details } from "./advice.js";
import { button, gameMenu, menu } from "./controls.js";
import { heldOf, tray } from "./dice.js";
import { h } from "./dom.js";
import { played } from "./library.js";
import { sheet } from "./sheet.js";
import { lookUp, redraw, setback, speak } from "./shell.js";
import { fingerprint, read, recall, remember, write } from "./storage.js";
import { keepOf } from "./turn.js";

const KEY = "practice";
const LATEST_GAMES = 20;
const SOURCES = { new: "A new position", game: "From a game of yours", again: "Once more" };

let games, sitting, names;
/** The position on the table: its `request`, what was `found`, the `move` and its `verdict`. */
let round;

export function open(catalog) {
  games = catalog.games.filter((game) => game.boxes);
  const latest = played().map(({ game }) => game);
  const game = [...latest, catalog.default].find((id) => games.some((game) => game.id === id));
  if (games.length && !sitting?.answered) sit(game ?? games[0].id);
}

const gamesOf = (id) => played().filter(({ game }) => game === id);
// The engine refuses what is not a history, so damaged text is never stored over.
const history = () => recall(KEY) ?? read(KEY);

function sit(game, name) {
  names = [...new Set(gamesOf(game).flatMap(({ people }) => people))];
  sitting = { game, name: name ?? names[0], asked: [], right: 0, answered: 0 };
  deal();
}

function deal() {
  const { game, name, asked } = sitting;
  const own = gamesOf(game).filter(({ people }) => people.includes(name));
  const records = own.slice(0, LATEST_GAMES).map(({ record }) => record);
  round = { request: { game, name, asked, records, history: history() }, held: [] };
}

function next() {
  sitting.asked = [...sitting.asked, round.found.key];
  deal();
  redraw();
}

function set(part) {
  round = { ...round, ...part };
  redraw();
}

function setAside() {
  write(`${KEY}.${fingerprint(read(KEY))}`, read(KEY));
  write(KEY, null);
  deal();
  redraw();
}

/** Asks for what the round still lacks, and gives any refusal. */
function fetchRound() {
  if (!round.found) {
    const { answer, refusal } = lookUp("problem", round.request);
    round.found = answer;
    return refusal;
  }
  if (!round.move || round.verdict) return null;
  // If another tab changes the history meanwhile, this becomes a new question.
  const { problem } = round.found;
  const request = { game: sitting.game, problem, move: round.move, history: history() };
  const { answer, refusal } = lookUp("grade", request);
  if (!answer) return refusal;
  if (answer.history) remember(KEY, answer.history);
  round.verdict = answer;
  sitting.answered++;
  sitting.right += answer.good;
  speak(answer.words);
  return null;
}

export function draw() {
  if (!sitting)
    return h("p.narrow", "Practice needs a game with a card, and none is offered here.");
  const refusal = fetchRound();
  const { found, move, verdict } = round;
  const game = games.find(({ id }) => id === sitting.game);
  const again = (game, name) => (sit(game, name), redraw());
  const people = names.map((name) => [name, name]);
  const fault = found?.fault && [
    h("p", `${found.fault} It is kept, but your answers are not saved.`),
    button("Start a new one", setAside),
  ];
  const column = found && {
    name: "You",
    card: found.sheet,
    offers: found.scores,
    best: verdict?.advice.moves[0].box,
    score: (box) => move || set({ move: box }),
  };
  return h(
    "div.table.practice",
    { key: "practice" },
    h(
      "div.scroller",
      h(
        "div.column.head",
        fault && h("div.warning", fault),
        h("div.tools", gameMenu(games, game.id, again)),
        names.length > 1 &&
          h(
            "div.goal",
            menu("Mistakes of", people, sitting.name, (name) => again(game.id, name)),
          ),
      ),
      h("div.column.card", column && sheet(game, [column])),
    ),
    h(
      "div.dock",
      { class: round.showsMoves ? "open" : null },
      found && h("section.felt", { "aria-label": "The position" }, felt(game)),
      refusal && setback(game.id, refusal),
      verdict && moves(game),
    ),
  );
}

function felt(game) {
  const { found, move, verdict } = round;
  const { dice, rolls_left: left, source } = found.problem;
  const best = verdict?.advice.moves[0];
  const held = best ? heldOf(dice, best.dice) : dice.map((_, n) => Boolean(round.held[n]));
  const flip = !move && left > 0 && ((n) => set({ held: held.with(n, !held[n]) }));
  const count = held.filter((is) => !is).length;
  const rolls = left === 1 ? "1 reroll left" : `${left || "No"} rerolls left`;
  const question = left ? "Hold dice and roll, or tap a box to score." : "Tap the box to score.";
  const main = { class: "gold", "data-home": true };
  const roll = () => set({ move: keepOf(dice, held) });
  const toggle = () => set({ showsMoves: !round.showsMoves });
  return [
    h(
      "div.felt-head",
      h("p.who", h("b", SOURCES[source]), h("span", `Turn ${found.sheet.turn}. ${rolls}.`)),
      h("span", sitting.answered > 0 && `${sitting.right} of ${sitting.answered} right`),
    ),
    tray(game, dice, { held, flip, word: best ? "Best" : "Hold" }),
    verdict
      ? [h("h2.headline", verdict.words), h("p.prompt", verdict.advice.reasons.join(" "))]
      : [
          h("h2.headline", "What would you do?"),
          h("p.prompt", found.card_words),
          h("p.prompt", question),
        ],
    h(
      "div.actions",
      verdict ? button("Moves", toggle, { class: "phone" }) : button("Skip", next),
      verdict
        ? button("Next", next, main)
        : button(`Roll ${count}`, roll, { ...main, off: !flip || !count }),
    ),
  ];
}

function moves(game) {
  const { found, verdict, move, allMoves } = round;
  const { dice } = found.problem;
  const held = heldOf(dice, Array.isArray(move) ? move : []);
  const now = { game, advice: verdict.advice, dice, held, shown: { allMoves } };
  return details(now, { show: set });
}
