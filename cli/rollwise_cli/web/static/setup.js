// A new game: who plays, and with which dice.

import {
  USUAL_HOUSE,
  button,
  capital,
  gameMenu,
  houseFields,
  houseOf,
  menu,
  panel,
  segments,
  toggle,
} from "./controls.js";
import { h } from "./dom.js";
import { add, newEntry } from "./library.js";
import { linkTo } from "./links.js";
import { lookUp, redraw } from "./shell.js";
import { recall, remember } from "./storage.js";

const MOST_PLAYERS = 10;
const KINDS = [
  [null, "Person"],
  ["easy", "Easy bot"],
  ["medium", "Medium bot"],
  ["perfect", "Perfect bot"],
];
const DICE = [
  [true, "Our own"],
  [false, "On screen"],
];
const PERSON = { name: "", bot: null };
const USUAL = { seats: [PERSON, PERSON], ownDice: true, always: false, coach: false };

let catalog, form, request;

export function open(offered) {
  [catalog, request] = [offered, null];
  const saved = recall("new-game") ?? fromVersion1(recall("setup"));
  const isSound = saved?.version === 2 && saved.seats?.every?.((seat) => seat?.name?.trim);
  form = { version: 2, ...USUAL, ...USUAL_HOUSE, ...(isSound && saved) };
  if (!catalog.games.some(({ id }) => id === form.game)) form.game = catalog.default;
}

function fromVersion1(old) {
  if (!old) return null;
  const seats = [
    { name: old.name, bot: null },
    { name: "", bot: old.bot },
  ];
  const house = houseOf({ ...USUAL_HOUSE, ...old });
  const { game, coach } = old;
  return {
    version: 2,
    game,
    coach,
    seats: old.first ? seats : seats.reverse(),
    ownDice: false,
    ...house,
  };
}

function set(part) {
  [form, request] = [{ ...form, ...part }, null];
  remember("new-game", form);
  redraw();
}

/** What a seat is called if it is given no name. */
function usualName({ bot }, n) {
  const alike = form.seats.filter((seat) => seat.bot === bot).length;
  if (bot) return capital(bot) + (alike > 1 ? ` ${n + 1}` : "");
  return alike > 1 ? `Player ${n + 1}` : "You";
}

function start(event) {
  event.preventDefault();
  const players = form.seats.map((seat, n) => seat.name.trim() || usualName(seat, n));
  const bots = form.seats.map((seat) => seat.bot);
  request = { game: form.game, players, bots, own_dice: form.ownDice, house: houseOf(form) };
  redraw();
}

export function draw() {
  const { answer, refusal } = request ? lookUp("start", request) : {};
  if (answer) {
    const help = { always: form.always, coach: form.coach };
    request = null;
    location.replace(`#table/${add(newEntry({ game: form.game, record: answer.record }, help))}`);
  }
  const { seats } = form;
  const game = catalog.games.find(({ id }) => id === form.game);
  const addSeat = (bot) => () => set({ seats: [...seats, { name: "", bot }] });
  const off = seats.length >= MOST_PLAYERS;
  const link = linkTo({ game: game.id, ...(!game.boxes && houseOf(form)) });
  return h(
    "form.narrow",
    { key: "setup", onsubmit: start },
    panel(
      "New game",
      gameMenu(catalog.games, form.game, (game) => set({ game })),
      h(
        "div.field",
        h("span", "Dice"),
        segments("Dice", DICE, form.ownDice, (ownDice) => set({ ownDice })),
      ),
      h("ol.seats", seats.map(seatRow)),
      h(
        "div.actions",
        button("Add a person", addSeat(null), { off }),
        button("Add a bot", addSeat("medium"), { off }),
      ),
      toggle("Advice on every roll", form.always, (always) => set({ always })),
      toggle("Coach after every move", form.coach, (coach) => set({ coach })),
      !game.boxes && houseFields(game, form, set),
      refusal && h("p.warning", { role: "alert" }, refusal.error),
      h("div.actions", h("button.main", { type: "submit" }, "Start")),
      h("p.note", "Your other games stay in the list."),
    ),
    h("a.button", { href: link }, "Just ask about one position"),
  );
}

function seatRow(seat, n) {
  const change = (part) => set({ seats: form.seats.with(n, { ...seat, ...part }) });
  const name = {
    "aria-label": `Name of player ${n + 1}`,
    placeholder: usualName(seat, n),
    maxlength: 40,
    value: seat.name,
    oninput: (event) => change({ name: event.target.value }),
  };
  const remove = { class: "round", "aria-label": `Remove player ${n + 1}`, off: !form.seats[1] };
  return h(
    "li.tools",
    h("input", name),
    menu(`Player ${n + 1} is`, KINDS, seat.bot, (bot) => change({ bot })),
    button("×", () => set({ seats: form.seats.toSpliced(n, 1) }), remove),
  );
}
