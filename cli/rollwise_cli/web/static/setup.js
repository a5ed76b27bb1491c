// A new game: who plays, who starts, and with which dice.

import { button, gameMenu, menu, panel, segments, toggle, withField } from "./controls.js";
import { h } from "./dom.js";
import { newEntry } from "./entries.js";
import { houseFields, houseOf, MOST_PLAYERS, USUAL_HOUSE } from "./house.js";
import { add } from "./library.js";
import { gameInLink, linkTo, rulesLink } from "./links.js";
import { ask, redraw, troubleOf } from "./shell.js";
import { recall, remember } from "./storage.js";
import { rotated } from "./values.js";
import { _ } from "./words.js";

/**
 * @typedef {{name: string, bot: string | null}} Seat
 * @typedef {House & {version: number, game: string, seats: Seat[], first: number | null,
 *   ownDice: boolean, always: boolean, coach: boolean, own?: Own}} Form `first` is null to draw lots.
 * @typedef {Pick<Game, "id" | "name" | "data">} Own The house rules that were last made.
 */

const PERSON = { name: "", bot: null };
/** @type {Form} */
const USUAL = {
  ...{ version: 2, game: "", seats: [PERSON, PERSON], first: 0 },
  ...{ ownDice: true, always: false, coach: false, ...USUAL_HOUSE },
};

/** @type {Catalog} */
let catalog;
let form = USUAL;
/** @type {Form | null} The form that the engine is being asked about. */
let sent = null;
/** @type {string | undefined} */
let trouble;

/** @param {Catalog} offered */
export function open(offered) {
  [catalog, sent, trouble] = [offered, null, undefined];
  form = storedForm();
}

/** @returns {Form} */
function storedForm() {
  const saved = recall("new-game") ?? fromVersion1(recall("setup"));
  const hasName = (/** @type {Seat} */ seat) => typeof seat?.name === "string";
  const isSound = saved?.version === 2 && saved.seats?.length > 0 && saved.seats.every?.(hasName);
  return { ...USUAL, ...(isSound && saved) };
}

/** @param {House & {name: string, bot: string, first: boolean, game: string, coach: boolean}} old */
function fromVersion1(old) {
  if (!old) return null;
  const seats = [
    { name: old.name, bot: null },
    { name: "", bot: old.bot },
  ];
  const { game, coach } = old;
  const house = houseOf({ ...USUAL_HOUSE, ...old });
  return { version: 2, game, coach, seats, first: old.first ? 0 : 1, ownDice: false, ...house };
}

/** @param {Partial<Form>} part */
function set(part) {
  [form, trouble] = [{ ...form, ...part }, undefined];
  remember("new-game", form);
  redraw();
}

/** @param {Own} game Goes to this form, with house rules. */
export function playWith({ id, name, data }) {
  remember("new-game", { ...storedForm(), game: id, own: { id, name, data } });
  location.assign("#new");
}

/** @returns {(Game | Own)[]} */
const games = () => (form.own?.data ? [form.own, ...catalog.games] : catalog.games);
const chosenGame = () => games().find(({ id }) => id === form.game) ?? catalog.games[0];

/**
 * What a seat is called if it is given no name.
 * @param {Seat} seat @param {number} n
 */
function usualName({ bot }, n) {
  const isOneOfSeveral = form.seats.filter((seat) => seat.bot === bot).length > 1;
  if (!bot) return isOneOfSeveral ? _("Player {seat}", { seat: n + 1 }) : _("You");
  const name = { easy: _("Easy"), medium: _("Medium"), perfect: _("Perfect") }[bot] ?? bot;
  return isOneOfSeveral ? _("{name} {seat}", { name, seat: n + 1 }) : name;
}

const names = () => form.seats.map((seat, n) => seat.name.trim() || usualName(seat, n));

/** @param {Event} event */
async function start(event) {
  event.preventDefault();
  if (sent === form) return;
  const [asked, game] = [form, chosenGame()];
  const first = form.first ?? Math.floor(Math.random() * form.seats.length);
  sent = asked;
  const known = await ask("start", {
    game: game.id,
    rules: game.data,
    players: rotated(names(), first),
    bots: rotated(form.seats, first).map(({ bot }) => bot),
    own_dice: form.ownDice,
    house: houseOf(form),
  });
  if (sent !== asked) return;
  [sent, trouble] = [null, troubleOf(known)];
  if (!known.answer || form !== asked) return;
  const entry = newEntry(game, known.answer, { always: form.always, coach: form.coach });
  location.replace(`#table/${add(entry)}`);
}

export function draw() {
  const { seats } = form;
  const game = chosenGame();
  /** @param {string | null} bot */
  const addSeat = (bot) => () => set({ seats: [...seats, { name: "", bot }] });
  const off = seats.length >= MOST_PLAYERS;
  /** @type {Choice<boolean>[]} */
  const dice = [
    [true, _("Our own")],
    [false, _("On screen")],
  ];
  /** @type {Choice<number | null>[]} */
  const starters = names().map((name, seat) => [seat, name]);
  starters.push([null, _("Draw lots")]);
  const poker = catalog.games.find((one) => one === game && !one.boxes);
  const link = linkTo({ ...gameInLink(game, catalog), ...(!game.data && houseOf(form)) });
  return h(
    "form.narrow",
    { key: "setup", onsubmit: start },
    panel(
      _("New game"),
      gameMenu(games(), game, (game) => set({ game })),
      game.data && h("a.button.quiet", { href: rulesLink(game.data) }, _("Change these rules")),
      h(
        "div.field",
        h("span", _("Dice")),
        segments(_("Dice"), dice, form.ownDice, (ownDice) => set({ ownDice })),
      ),
      h("ol.seats", seats.map(seatRow)),
      h(
        "div.actions",
        button(_("Add a person"), addSeat(null), { off }),
        button(_("Add a bot"), addSeat("medium"), { off }),
      ),
      seats.length > 1 && menu(_("Who starts"), starters, form.first, (first) => set({ first })),
      toggle(_("Advice on every roll"), form.always, (always) => set({ always })),
      toggle(_("Coach after every move"), form.coach, (coach) => set({ coach })),
      poker && houseFields(poker, form, set),
      trouble && h("p.warning", { role: "alert" }, trouble),
      h("div.actions", h("button.main", { type: "submit" }, _("Start"))),
      h("p.note", _("Your other games stay in the list.")),
    ),
    h("a.button", { href: link }, _("Just ask about one position")),
  );
}

/** @param {Seat} seat @param {number} n */
function seatRow(seat, n) {
  const place = { seat: n + 1 };
  /** @param {Partial<Seat>} part */
  const change = (part) => set({ seats: form.seats.with(n, { ...seat, ...part }) });
  const remove = () => set({ seats: form.seats.toSpliced(n, 1), first: form.first && 0 });
  /** @type {Choice<string | null>[]} */
  const kinds = [
    [null, _("Person")],
    ["easy", _("Easy bot")],
    ["medium", _("Medium bot")],
    ["perfect", _("Perfect bot")],
  ];
  return h(
    "li.tools",
    h("input", {
      "aria-label": _("Name of player {seat}", place),
      placeholder: usualName(seat, n),
      maxlength: 40,
      value: seat.name,
      oninput: withField((field) => change({ name: field.value })),
    }),
    menu(_("Player {seat} is", place), kinds, seat.bot, (bot) => change({ bot })),
    button("×", remove, {
      class: "round",
      "aria-label": _("Remove player {seat}", place),
      off: form.seats.length === 1,
    }),
  );
}
