// Practice: positions in which a natural move is wrong, and the player's own mistakes.

import { movesPanel } from "./advice.js";
import { button, gameMenu, menu } from "./controls.js";
import { tray } from "./dice.js";
import { rerollsLeft } from "./dock.js";
import { h } from "./dom.js";
import { played } from "./library.js";
import { sheet } from "./sheet.js";
import { lookUp, redraw, setback, speak } from "./shell.js";
import { read, recall, remember, write } from "./storage.js";
import { heldOf, keepOf } from "./turn.js";
import { fingerprint } from "./values.js";
import { _, ngettext } from "./words.js";

const KEY = "practice";
const CHOSEN_KEY = "practice-game";
const LATEST_GAMES = 20;

/**
 * @typedef {{game: Game, names: string[], name: string, asked: string[], right: number,
 *   answered: number}} Sitting
 * @typedef {{request: object, held: boolean[], found?: Problem, move?: string | Dice,
 *   verdict?: Grade, refusal?: Refusal, showsMoves?: boolean, allMoves?: boolean}} Question
 */

/** @type {Game[]} */
let games = [];
/** @type {Sitting} */
let sitting;
/** @type {Question} The position on the table. */
let round;

/** @param {Catalog} catalog */
export function open(catalog) {
  games = catalog.games.filter(
    (game) => game.boxes && !game.columns?.length && !game.has_difference,
  );
  const wanted = [recall(CHOSEN_KEY), ...played().map(({ game }) => game), catalog.default];
  const [game] = [...wanted.flatMap((id) => games.filter((one) => one.id === id)), ...games];
  if (game && !sitting?.answered) sit(game);
}

export function renew() {
  round = { ...round, refusal: undefined };
}

/** @param {Game} game */
const gamesOf = ({ id }) => played().filter(({ game }) => game === id);
// The engine refuses what is not a history, so damaged text is never stored over.
const history = () => recall(KEY) ?? read(KEY);

/** @param {Game} game @param {string} [name] */
function sit(game, name) {
  const names = [...new Set(gamesOf(game).flatMap(({ people }) => people))];
  sitting = { game, names, name: name ?? names[0], asked: [], right: 0, answered: 0 };
  deal();
}

function deal() {
  const { game, name, asked } = sitting;
  const own = gamesOf(game).filter(({ people }) => people.includes(name));
  const records = own.slice(0, LATEST_GAMES).map(({ record }) => record);
  round = { request: { game: game.id, name, asked, records, history: history() }, held: [] };
}

/** @param {string} id @param {string} [name] */
function choose(id, name) {
  remember(CHOSEN_KEY, id);
  sit(games.find((game) => game.id === id) ?? games[0], name);
  redraw();
}

/** @param {Problem} done */
function next(done) {
  sitting.asked = [...sitting.asked, done.key];
  deal();
  redraw();
}

/** @param {Partial<Question>} part */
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

/** @param {Known<Grade>} known */
function takeGrade({ answer, refusal }) {
  round = { ...round, verdict: answer, refusal };
  if (!answer) return;
  if (answer.history) remember(KEY, answer.history);
  sitting.answered++;
  if (answer.good) sitting.right++;
  speak(answer.words);
}

function askForWhatIsLacking() {
  const { request, found, move, verdict, refusal } = round;
  if (refusal || verdict) return;
  if (!found) {
    lookUp("problem", request, { take: ({ answer, refusal }) => set({ found: answer, refusal }) });
  } else if (move) {
    // If another tab changes the history meanwhile, this becomes a new question.
    const graded = { game: sitting.game.id, problem: found.problem, move, history: history() };
    lookUp("grade", graded, { take: takeGrade });
  }
}

export function draw() {
  if (!games.length) {
    return h("p.narrow", _("Practice needs a game with a card, and none is offered here."));
  }
  askForWhatIsLacking();
  const { found, verdict, refusal } = round;
  const { game, names, name } = sitting;
  /** @type {Choice<string>[]} */
  const people = names.map((name) => [name, name]);
  const whose = menu(_("Mistakes of"), people, name, (name) => choose(game.id, name));
  const fault = found?.fault && [
    h("p", _("{cause} It is kept, but your answers are not saved.", { cause: found.fault })),
    button(_("Start a new one"), setAside),
  ];
  const seat = found && {
    name: _("You"),
    card: found.sheet,
    offers: found.scores,
    best: verdict?.advice.moves[0].box,
    score: (/** @type {string} */ box) => round.move || set({ move: box }),
  };
  return h(
    "div.table.practice",
    { key: "practice" },
    h(
      "div.scroller",
      h(
        "div.column.head",
        fault && h("div.warning", fault),
        h(
          "div.tools",
          gameMenu(games, game, choose),
          h("a.button", { href: `#sheet/${game.id}` }, _("Cheat sheet")),
        ),
        names.length > 1 && h("div.goal", whose),
      ),
      h("div.column.card", seat && sheet(game, [seat])),
    ),
    h(
      "div.dock",
      { class: round.showsMoves ? "open" : null },
      found && h("section.felt", { "aria-label": _("The position") }, felt(game, found)),
      refusal && setback({ game: game.id }, refusal),
      verdict &&
        movesPanel(game, verdict.advice, {
          marked: verdict.advice.moves[0],
          isWhole: round.allMoves,
          showAll: () => set({ allMoves: !round.allMoves }),
        }),
    ),
  );
}

/** @param {Game} game @param {Problem} found */
function felt(game, found) {
  const { move, verdict } = round;
  const { right, answered } = sitting;
  const { dice, rolls_left: left, source } = found.problem;
  const best = verdict?.advice.moves[0];
  const held = best ? heldOf(dice, best.dice) : dice.map((_pips, n) => Boolean(round.held[n]));
  const hasRoll = left > 0 || found.sheet.points["bonus-rolls"] > 0;
  const canHold = !move && hasRoll;
  const flip = (/** @type {number} */ n) => set({ held: held.with(n, !held[n]) });
  const count = held.filter((isHeld) => !isHeld).length;
  const title = {
    new: _("A new position"),
    game: _("From a game of yours"),
    again: _("Once more"),
  };
  const when = _("Turn {turn}: {rerolls}", { turn: found.sheet.turn, rerolls: rerollsLeft(left) });
  const main = { class: "gold", "data-home": true };
  const question = [
    h("h2.headline", _("What would you do?")),
    h("p.prompt", found.card_words),
    h(
      "p.prompt",
      hasRoll ? _("Hold dice and roll, or tap a box to score.") : _("Tap the box to score."),
    ),
    h(
      "div.actions",
      button(_("Skip"), () => next(found)),
      button(
        ngettext("Roll {count}", "Roll {count}", count),
        () => set({ move: keepOf(dice, held) }),
        { ...main, off: !canHold || !count },
      ),
    ),
  ];
  const answer = verdict && [
    h("h2.headline", verdict.words),
    h("p.prompt", verdict.advice.reasons.join(" ")),
    h(
      "div.actions",
      button(_("Moves"), () => set({ showsMoves: !round.showsMoves }), { class: "phone" }),
      button(_("Next"), () => next(found), main),
    ),
  ];
  return [
    h(
      "div.felt-head",
      h("p.who", h("b", title[source]), h("span", when)),
      h("span", answered > 0 && _("{right} of {answered} right", { right, answered })),
    ),
    tray(game, dice, { held, flip: canHold ? flip : null, word: best ? _("Best") : _("Hold") }),
    answer ?? question,
  ];
}
