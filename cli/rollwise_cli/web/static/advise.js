// Advise: the position, its history, and the questions that it asks of the server.

import { adviseView } from "./advise-view.js";
import { capital, houseOf } from "./controls.js";
import { diceNames, heldOf } from "./dice.js";
import { blank, linkTo, readLink, rollsOf } from "./position.js";
import { ask, draw, hangUp, isStale, recall, remember, showProblem, speak } from "./shell.js";

const MOST_UNDOS = 300;

let games, at, past;
/** All that the server said about `at`, and the dice that the player means to hold. */
let known = {};
let chart = {};
let choices = { editing: false, allMoves: false };
/** The cards on the sheet, by game and text. */
let cards = new Map();

const gameOf = (position) => games.find(({ id }) => id === position.game);
const cardKeys = () =>
  [at.card, ...(at.goal === "win" ? at.vs : [])].map((text) => [at.game, text]);

export function open(catalog, keys) {
  games = catalog.games;
  if (!at) {
    const saved = recall("advise", []).filter(gameOf);
    at = saved.pop() ?? blank(gameOf({ game: catalog.default }));
    past = saved;
  }
  try {
    go(keys.size ? readLink(keys, games) : at);
  } catch (error) {
    go(at);
    showProblem(error);
  }
}

function go(position, isUndo = false) {
  const link = (one) => linkTo(one, blank(gameOf(one)));
  if (!isUndo && link(position) !== link(at)) past = [...past, at].slice(-MOST_UNDOS);
  at = position;
  known = {};
  remember("advise", [...past, at]);
  if (document.body.dataset.view === "advise") history.replaceState(null, "", link(at));
  showProblem();
  hangUp("advice");
  const mine = known;
  refresh(mine).catch((error) => {
    if (mine !== known) return;
    mine.hasFailed = true;
    showProblem(error);
    show();
  });
}

const change = (part) => go({ ...at, ...part });
const newTurn = (position) => ({ ...position, dice: [], left: rollsOf(gameOf(at), position) - 1 });

async function refresh(mine) {
  const game = gameOf(at);
  const keys = game.boxes ? cardKeys() : [];
  const read = async ([game, card]) => [
    `${game},${card}`,
    cards.get(`${game},${card}`) ?? (await ask("page/card", { game, card })),
  ];
  show();
  const found = new Map(await Promise.all(keys.map(read)));
  if (mine !== known) return;
  cards = found;
  show();
  if (game.boxes && !ownCard().open.length) return speak(`Game over. ${totalWords()}`);
  if (game.boxes) askOdds();
  if (at.dice.length < game.dice || isTypingBeat()) return;
  mine.advice = await (game.boxes ? askAdvice(mine) : askHand(game));
  const [best] = mine.advice.moves;
  mine.held = heldOf(at.dice, best.dice);
  speak(`${capital(best.sentence)}.`);
  show();
}

const ownCard = () => cards.get(`${at.game},${at.card}`);
const totalWords = (card = ownCard()) => `The total is ${card.total ?? "not known"}.`;
const isTypingBeat = () => at.beat !== null && at.beat.length < gameOf(at).dice;
const goalOf = () => ({ points: {}, target: { target: at.target }, win: { vs: at.vs } })[at.goal];

async function askAdvice(mine) {
  const query = { game: at.game, card: at.card, dice: at.dice, rolls_left: at.left };
  try {
    return await ask("page/advise", { ...query, ...goalOf() }, "advice");
  } catch (error) {
    if (isStale(error) || at.goal === "points") throw error;
    // An opponent's card is often a turn behind, and advice for points still helps meanwhile.
    mine.setback = `${error.message} Meanwhile, this advice is for points.`;
    return ask("page/advise", query, "advice");
  }
}

function askHand(game) {
  const query = { dice: diceNames(game, at.dice), rolls_left: at.left, players_after: at.after };
  const earlier = at.beat && {
    beat: diceNames(game, at.beat),
    tied: at.tied,
    leader_took: at.leader_sets_rolls ? at.took : null,
  };
  return ask("page/hand", { ...query, ...earlier, ...houseOf(at) }, "advice");
}

async function askOdds() {
  const query = { game: at.game, card: at.card };
  const key = JSON.stringify([query, goalOf()]);
  if (key === chart.key) return;
  const sameCard = chart.game === at.game && chart.card === at.card;
  const mine = (chart = { key, ...query, odds: sameCard ? chart.odds : null });
  const goal = goalOf();
  hangUp("odds");
  try {
    mine.odds ??= await ask("api/odds", query, "odds");
    show();
    if (goal.target != null || goal.vs?.length) {
      mine.chance = await ask("api/odds", { ...query, ...goal }, "odds");
    }
  } catch (error) {
    if (!isStale(error)) mine.problem = error.message;
  }
  show();
}

/** Changes a card: 0 is the player's own, and the opponents' follow. */
async function write(column, entry, then = (position) => position) {
  const from = at;
  try {
    const query = { game: at.game, card: [at.card, ...at.vs][column], ...entry };
    const card = await ask("page/card", query, "write");
    if (from !== at) return;
    cards.set(`${at.game},${card.text}`, card);
    const vs = at.vs.map((text, n) => (n + 1 === column ? card.text : text));
    go(then({ ...at, vs, card: column ? at.card : card.text }));
  } catch (error) {
    showProblem(error);
  }
}

function canType() {
  if (isTypingBeat()) return true;
  if (at.dice.length < gameOf(at).dice) return ownCard()?.open.length !== 0;
  return at.left > 0 && Boolean(known.held?.includes(false));
}

const actions = {
  change,
  write,
  type(pips) {
    if (!canType()) return;
    scrollTo({ top: 0 });
    if (isTypingBeat()) return change({ beat: [...at.beat, pips] });
    if (at.dice.length < gameOf(at).dice) return change({ dice: [...at.dice, pips] });
    change({ dice: [...at.dice.filter((_, n) => known.held[n]), pips], left: at.left - 1 });
  },
  erase() {
    if (at.beat && (isTypingBeat() || !at.dice.length)) change({ beat: at.beat.slice(0, -1) });
    else change({ dice: at.dice.slice(0, -1) });
  },
  undo: () => past.length && go(past.pop(), true),
  hold(held) {
    known.held = held;
    show();
  },
  take(move) {
    if (move.action === "keep") actions.hold(heldOf(at.dice, move.dice));
    else if (move.action === "score") actions.score(move.box);
    else go(newTurn(at));
  },
  score: (box) =>
    write(0, { box, dice: at.dice }, (position) => {
      speak(`Scored. ${totalWords(cards.get(`${at.game},${position.card}`))}`);
      if (at.goal !== "win") scrollTo({ top: 0 });
      return newTurn(position);
    }),
  /** For a change that may leave the player fewer rolls. */
  seat(part) {
    const [before, now] = [at, { ...at, ...part }].map((one) => rollsOf(gameOf(at), one));
    change({ ...part, left: Math.min(Math.max(at.left + now - before, 0), now - 1) });
  },
  pickGame: (game) => go(blank(gameOf({ game }))),
  restart: () => go(newTurn({ ...at, card: "", vs: at.vs.map(() => ""), beat: at.beat && [] })),
  choose(part) {
    choices = { ...choices, ...part };
    show();
  },
};

export function key(event) {
  const typed = event.key.toUpperCase();
  const pips = (gameOf(at).faces ? "91JQKA" : "123456").indexOf(typed === "T" ? "1" : typed) + 1;
  if (pips && (typed !== "T" || gameOf(at).faces)) actions.type(pips);
  else if (typed === "BACKSPACE") actions.erase();
  else if (typed === "U") actions.undo();
}

function show() {
  const game = gameOf(at);
  const sheetCards = game.boxes ? cardKeys().map((key) => cards.get(String(key))) : [];
  const flags = { canType: canType(), canUndo: past.length > 0, isTypingBeat: isTypingBeat() };
  const view = { games, game, at, chart, cards: sheetCards, ...known, ...choices, ...flags };
  draw("advise", adviseView(view, actions));
}
