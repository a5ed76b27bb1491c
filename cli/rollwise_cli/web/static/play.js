// Play: a game against a bot. The record is all that is kept, and the server does the rest.

import {
  USUAL_HOUSE,
  button,
  capital,
  gameMenu,
  houseFields,
  houseOf,
  menu,
  panel,
  rulesOf,
  segments,
  toggle,
} from "./controls.js";
import { diceNames, heldOf, smallDice, tray } from "./dice.js";
import { h } from "./dom.js";
import { linkTo } from "./position.js";
import { sheet } from "./sheet.js";
import { ask, draw, recall, remember, saveRecord, showProblem, speak } from "./shell.js";

const BOTS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["perfect", "Perfect"],
];
const USUAL = { name: "You", bot: "medium", first: true, coach: true, ...USUAL_HOUSE };

let setup = { ...USUAL, ...recall("setup", {}) };
let games, match, held, thrown;
let isBusy = false;
let isSettingUp = false;

export function open(catalog) {
  games = catalog.games;
  if (!games.some(({ id }) => id === setup.game)) setup.game = catalog.default;
  const record = recall("match", match?.record);
  if (record && record !== match?.record) send("page/play", { record });
  show();
}

/** Takes up a game from elsewhere. */
export async function resume(record) {
  if (await send("page/play", { record })) location.hash = "play";
}

export const currentRecord = () => recall("match", match?.record);

async function send(path, query) {
  if (isBusy) return false;
  isBusy = true;
  showProblem();
  try {
    arrive(await ask(path, query));
    return true;
  } catch (error) {
    showProblem(error);
    return false;
  } finally {
    isBusy = false;
    show();
  }
}

function arrive(next) {
  const isNew = next.record !== match?.record;
  const coach = isNew ? next.coach : match.coach;
  match = { ...next, coach };
  isSettingUp = false;
  remember("match", match.record);
  const { dice = [], hint, game } = match;
  if (isNew) {
    const saved = recall("held", {});
    held = saved.record === match.record ? saved.held : heldOf(dice, match.kept);
    thrown = heldOf(dice, match.kept).map((was) => (was ? "kept" : match.record));
  }
  if (hint) return (hold(heldOf(dice, hint.dice)), speak(`${capital(hint.sentence)}.`));
  const bots = match.kept?.length
    ? []
    : match.players.filter((one) => one.bot && one.last_turn.length);
  const news = bots.map(({ name, last_turn }) => `${name}: ${last_turn.at(-1).words}.`);
  const now = match.result ?? `You rolled ${diceNames(game, dice)}. ${rollsLeft()}.`;
  speak([coach?.words, ...news, now].join(" "));
}

const act = (query) => send("page/play", { record: match.record, coach: setup.coach, ...query });
const rollsLeft = () =>
  ["No rolls left", "1 roll left"][match.rolls_left] ?? `${match.rolls_left} rolls left`;
const canRoll = () => match.rolls_left > 0 && held.includes(false);
const roll = () => canRoll() && act({ move: match.dice.filter((_, n) => held[n]) });
const undo = () => match.can_undo && act({ undo: true });
const flip = (n) => hold(held.with(n, !held[n]));

function hold(dice) {
  held = dice;
  remember("held", { record: match.record, held });
  show();
}

function set(part) {
  setup = { ...setup, ...part };
  remember("setup", setup);
  show();
}

export function key(event) {
  if (!match || isSettingUp) return;
  const typed = event.key.toLowerCase();
  if (typed === "u") undo();
  else if (typed === "r") roll();
  else if (typed === "h" && match.dice) act({ hint: true });
  else if (match.rolls_left && typed >= 1 && typed <= held.length) flip(typed - 1);
}

function start(event) {
  event.preventDefault();
  const name = setup.name.trim() || "You";
  const botName = capital(setup.bot) + (name.toLowerCase() === setup.bot ? " bot" : "");
  const seats = [
    [name, null],
    [botName, setup.bot],
  ];
  if (!setup.first) seats.reverse();
  const [players, bots] = [0, 1].map((part) => seats.map((seat) => seat[part]));
  send("page/start", { game: setup.game, players, bots, ...houseOf(setup) });
}

function setUp(is) {
  isSettingUp = is;
  show();
}

function show() {
  if (match && !isSettingUp) draw("play", table());
  else if (games) draw("play", isBusy && !match ? null : form());
}

function form() {
  const game = games.find(({ id }) => id === setup.game);
  const name = {
    maxlength: 40,
    value: setup.name,
    oninput: (event) => set({ name: event.target.value }),
  };
  return h(
    "form.setup",
    { onsubmit: start },
    h(
      "div.felt",
      h("div", { inert: true }, tray(game, [6, 5, 4, 3, 2, 1].slice(0, game.dice))),
      h("h2.headline", "Play against a bot"),
    ),
    panel(
      "New game",
      gameMenu(games, setup.game, (game) => set({ game })),
      h("label.field", h("span", "Your name"), h("input", name)),
      h(
        "div.field",
        h("span", "Bot"),
        segments("Bot", BOTS, setup.bot, (bot) => set({ bot })),
      ),
      menu(
        "First to roll",
        [
          [true, "You"],
          [false, "The bot"],
        ],
        setup.first,
        (first) => set({ first }),
      ),
      toggle("Coach", setup.coach, (coach) => set({ coach })),
      !game.boxes && houseFields(game, setup, set),
      h(
        "div.actions",
        match && !match.result && button("Back to the game", () => setUp(false)),
        h("button.main", { type: "submit" }, "Start"),
      ),
    ),
  );
}

function table() {
  const { game, players, seat, scores, hint } = match;
  const column = ({ name, card, last_turn }, n) => ({
    name,
    card,
    last: last_turn.at(-1)?.move.box,
    ...(n === seat && { scores, best: hint?.box, score: (move) => act({ move }) }),
  });
  const turns = players.filter((player) => player.last_turn.length).map(lastTurn);
  return [
    h("div.column.cards", game.boxes && sheet(game, players.map(column))),
    h(
      "div.column",
      h("section.dock.felt", { "aria-label": "Your turn" }, match.result ? ending() : turn()),
      turns.length > 0 && panel(game.boxes ? "Latest turns" : "Hands", turns),
      panel(
        "This game",
        toggle("Coach", setup.coach, (coach) => set({ coach })),
        h(
          "div.actions",
          button("New game", () => setUp(true)),
          button("Save record", () => saveRecord(match.record)),
          match.position && h("a.button", { href: linkTo(match.position) }, "Open in Advise"),
        ),
      ),
      rulesOf(game),
    ),
  ];
}

function lastTurn({ name, last_turn, hand }) {
  const step = ({ dice, words, move }) =>
    h("li", smallDice(match.game, dice, heldOf(dice, move.dice)), h("span", words));
  return h("div.turn", h("h3", name, hand && `: ${hand}`), h("ol", last_turn.map(step)));
}

function coachLine() {
  const { hint, coach } = match;
  if (hint) return h("p.coach", `Hint: ${hint.sentence}.`);
  if (coach && setup.coach)
    return h("p.coach", { class: coach.good ? "good" : "bad" }, coach.words);
  if (match.result) return null;
  const ending = match.game.boxes ? "a box to score" : "Stand";
  return h("p.coach", match.rolls_left ? `Tap dice to hold them, or ${ending}.` : `Tap ${ending}.`);
}

function turn() {
  const { game, players, seat, dice } = match;
  const { name, card } = players[seat];
  const count = held.filter((is) => !is).length;
  const who = players.filter(({ bot }) => !bot).length > 1 ? `${name} · ` : "";
  const totals =
    card && h("b", { title: "Totals" }, players.map((one) => one.card.total).join(" : "));
  const where = card ? `Turn ${card.turn} of ${game.boxes.length}` : game.name;
  return [
    h("div.felt-head", h("span", who + where), totals, h("span", rollsLeft())),
    tray(game, dice, {
      held: match.rolls_left ? held : [],
      thrown,
      flip: match.rolls_left > 0 && flip,
    }),
    coachLine(),
    h(
      "div.actions",
      button("Undo", undo, { off: !match.can_undo }),
      button("Hint", () => act({ hint: true })),
      !card && button("Stand", () => act({ move: "stand" })),
      button(canRoll() ? `Roll ${count}` : "Roll", roll, { class: "gold", off: !canRoll() }),
    ),
  ];
}

const ending = () => [
  h("h2.headline", match.result),
  coachLine(),
  h(
    "div.actions",
    button("Undo", undo, { off: !match.can_undo }),
    button("Play again", () => setUp(true)),
    h("a.button.gold", { href: "#review?from=play" }, "Review it"),
  ),
];
