// The table: one game of the list, or a link. Each tap and each answer goes through `next`; then
// the game is stored; then it is drawn.

import { button, panel } from "./controls.js";
import { confirmNewGame } from "./dialogs.js";
import { diceNames, pipsOfKey } from "./dice.js";
import { h } from "./dom.js";
import { gameKeys, newEntry } from "./entries.js";
import { isBegun, question, seatingOf } from "./facts.js";
import { saveRecord } from "./files.js";
import * as library from "./library.js";
import { gameInLink, linkOf, linkTo, readLink } from "./links.js";
import { next, opened } from "./play.js";
import {
  ask,
  renew as askAnew,
  closeDialog,
  lookUp,
  redraw,
  showProblem,
  speak,
  troubleOf,
} from "./shell.js";
import { flip, situation } from "./situation.js";
import { tableView } from "./table-view.js";
import { messageOf, same } from "./values.js";
import { _ } from "./words.js";

/** @type {Catalog} */
let catalog;
let id = "";
/** @type {State | null} */
let state = null;
/** @type {Progress | undefined} What the list held when this tab last read or wrote the game. */
let listed;
/** A tab that only hears of changes must not write, or it could undo a tap in the busy tab. */
let isListening = false;
/** @type {Shown} */
let shown = { details: false, allMoves: false, odds: false };
/** @type {Now | null} What was last drawn, which is what a key of the keyboard acts on. */
let now = null;

const isLink = () => !listed && Boolean(state?.entry.state.position);

/** @type {View["open"]} */
export function open(offered, asked, keys) {
  [catalog, isListening] = [offered, false];
  shown = { ...shown, details: false };
  try {
    if (keys.size) return openUnlisted(readLink(keys, catalog.games));
  } catch (error) {
    showProblem(_("{cause} Your games are as they were.", { cause: messageOf(error) }));
  }
  id = asked || latestId();
  if (!id) return openUnlisted(firstGame(catalog.default));
  history.replaceState(null, "", `#table/${id}`);
  openListed();
}

function latestId() {
  const playable = library.readable().filter((entry) => entry.state.text === undefined);
  return (playable.find((entry) => entry.id === id) ?? playable[0])?.id ?? "";
}

function openListed() {
  const entry = library.load(id);
  listed = entry?.state;
  state = entry?.state && entry.state.text === undefined ? opened(entry, catalog.games) : null;
}

/** @param {Entry} entry A link or an untouched card, which is not in the list yet. */
function openUnlisted(entry) {
  [state, listed] = [opened(entry, catalog.games), undefined];
}

/** @param {string} id */
const offeredGame = (id) => catalog.games.find((game) => game.id === id);

/** @param {string} id */
function firstGame(id) {
  const game = offeredGame(id) ?? catalog.games[0];
  const players = game.boxes ? [_("You")] : [_("You"), _("Opponent")];
  const record = `game: ${game.id}\nplayers: ${players.join(", ")}\ndice: own\n`;
  return newEntry(game, { record }, { always: true });
}

const isBehind = () => listed && !same(library.load(id)?.state, listed);

export function hear() {
  if (state && !isBehind()) return;
  isListening = true;
  closeDialog();
  openListed();
}

export function renew() {
  if (state) state = { entry: state.entry, game: state.game };
}

/** @param {Entry} entry */
function store(entry) {
  library.save(entry);
  if (!listed) history.replaceState(null, "", `#table/${entry.id}`);
  [id, listed] = [entry.id, entry.state];
}

/** @param {Tap} action */
function tap(action) {
  if (!state) return;
  showProblem();
  if (isBehind()) {
    hear();
    showProblem(_("This game went on in another tab. Here it is as it stands now."));
    return redraw();
  }
  const after = next(state, action);
  if (after === state) return;
  [state, isListening] = [{ ...after, entry: { ...after.entry, changed: Date.now() } }, false];
  const hasMoved = state.entry.state.queue.length > 0;
  if (hasMoved) shown = { ...shown, details: false };
  // A link is only looked at, until a move is made in it.
  if (!isLink() || hasMoved) store(state.entry);
  redraw();
  if (isLink() && now) history.replaceState(null, "", linkOf(now));
}

/** @param {News} news */
function learn(news) {
  if (isBehind()) return hear();
  if (!state) return;
  state = next(state, news);
  if (news.type === "refused" && !state.refusal && !isListening) showProblem(news.refusal.error);
  if (listed && !isListening) store(state.entry);
}

export function draw() {
  now = null;
  if (!state) return notOpen(whyMissing());
  const asked = question(state);
  if (asked) {
    const type = asked.route;
    /** @param {Known<unknown>} known */
    const take = ({ answer, refusal }) =>
      learn(/** @type {News} */ (refusal ? { type: "refused", refusal } : { type, answer }));
    lookUp(asked.route, asked.request, { line: "play", take });
  }
  if (state.refusal && !asked) return unplayable(state.entry, state.refusal);
  if (!state.game) return h("p.narrow.note.pending", _("Reading this game's rules…"));
  now = situation(state, state.game, { catalog, shown, isLink: isLink(), isListed: !!listed });
  speak(newsOf(now));
  return tableView(now, controls);
}

function whyMissing() {
  const stored = library.load(id);
  if (!stored || stored.state) return _("It was deleted, or it is stored in another browser.");
  return library.whyUnread(stored);
}

/** @param {string} words @param {Child[]} ways */
function notOpen(words, ...ways) {
  const list = h("a.button.main", { href: "#games" }, _("Games"));
  const content = [h("p", words), h("div.actions", ways, list)];
  return h("div.narrow", panel(_("This game is not open"), content));
}

/** @param {Entry} entry @param {Refusal} refusal */
function unplayable({ past, state: { record } }, { error }) {
  return notOpen(
    listed ? _("{cause} The game is safe in the list.", { cause: error }) : error,
    button(_("Try again"), askAnew),
    past.length > 0 && button(_("Undo"), () => tap({ type: "undo" })),
    record && button(_("Save record"), () => saveRecord(record)),
  );
}

/** @param {Now} now */
function newsOf({ game, table, thrown, advice, isFresh }) {
  if (advice) return advice.moves[0].sentence;
  if (!isFresh || !table) return "";
  const totals = table.players.map(
    ({ name, card }) => card && _("{name}: {total}.", { name, total: card.total ?? "?" }),
  );
  const { name } = table.players[table.seat];
  const turn = thrown
    ? _("{name} rolled {dice}.", { name, dice: diceNames(game, thrown.dice) })
    : _("{name} to roll.", { name });
  return [table.coach?.words, ...totals, table.result ?? table.note ?? turn]
    .filter(Boolean)
    .join(" ");
}

/** @type {Controls} */
const controls = {
  tap,
  show(part) {
    shown = { ...shown, ...part };
    redraw();
  },
  keep() {
    if (state) store(state.entry);
    redraw();
  },
  again(gameId) {
    const game = gameId === state?.game?.id ? state.game : offeredGame(gameId);
    if (!state || !game) return;
    const { entry } = state;
    const start = () => startAgain(entry, game);
    if (listed && isBegun(entry) && !entry.seen?.table.result) confirmNewGame(game.name, start);
    else start();
    redraw();
  },
  async addPlayer(name) {
    if (!state?.game) return;
    const { entry, game } = state;
    const request = { ...gameKeys(entry), record: entry.state.record, add: name };
    goTo(game, await ask("table", request), entry.help);
  },
};

/** @param {Entry} entry @param {Game} game */
async function startAgain(entry, game) {
  const table = entry.seen?.table;
  if (entry.state.position) return location.assign(linkTo(gameInLink(game, catalog)));
  if (!listed || !table) return openUnlisted(firstGame(game.id));
  const seating = seatingOf(table);
  if (!game.boxes && seating.players.length === 1) {
    seating.players.push(_("Opponent"));
    seating.bots.push(seating.own_dice ? null : "medium");
  }
  const { help } = entry;
  const goal = game.id === entry.state.game || help.goal === "win" ? help.goal : "points";
  const known = await ask("start", { game: game.id, rules: game.data, ...seating });
  goTo(game, known, { ...help, goal });
}

/**
 * Goes to the new game that the engine has made, if it has. The one before stays as it is.
 * @param {Game} game @param {Known<{record?: string}>} known @param {Help} help
 */
function goTo(game, known, help) {
  const record = known.answer?.record;
  if (record) location.hash = `table/${library.add(newEntry(game, { record }, help))}`;
  else showProblem(troubleOf(known));
}

/** @param {string} name */
export function key(name) {
  if (!now) return false;
  const { thrown, game, advised } = now;
  const typed = name.toUpperCase();
  const pips = pipsOfKey(typed, Boolean(game.faces && !thrown));
  /** @type {Record<string, Tap | undefined>} */
  const others = {
    BACKSPACE: { type: "erase" },
    U: { type: "undo" },
    R: { type: "roll", advised },
    H: { type: "ask" },
  };
  /** @type {Tap} */
  const withDie = thrown ? flip(now, pips - 1) : { type: "die", pips, advised };
  const action = pips ? withDie : others[typed];
  if (action && !(action.type === "die" && now.isRolled && now.awaitsAdvice)) tap(action);
  return Boolean(action);
}
