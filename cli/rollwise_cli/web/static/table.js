// The table: one game of the list, or a link, and all that a tap does to it.

import { panel } from "./controls.js";
import { diceNames, heldOf, pipsOfKey } from "./dice.js";
import { h } from "./dom.js";
import * as library from "./library.js";
import { linkTo, readLink } from "./links.js";
import { closeDialog, lookUp, redraw, showProblem, speak } from "./shell.js";
import { fingerprint } from "./storage.js";
import { tableView } from "./table-view.js";
import { NEW_TURN, erased, keepOf, rerolled } from "./turn.js";

let catalog, id;
/** A link or an untouched card, which is not in the list yet. */
let unlisted;
/** All that was last drawn. */
let now;
/** A tab that only hears of changes must not write, or it could undo a tap in the busy tab. */
let isListening;
let shown = { details: false, allMoves: false, odds: false };

const current = () => unlisted ?? library.load(id);
const isLink = () => Boolean(unlisted?.state.position);
const isForOneTurn = (goal) => goal.startsWith("for:") && goal !== "for:upper-bonus";
const keyOf = (state) => fingerprint(library.sourceOf(state));

export function open(offered, asked, keys) {
  const last = id;
  [catalog, id, unlisted, isListening] = [offered, asked, null, false];
  shown = { ...shown, details: false };
  try {
    if (keys.size) unlisted = readLink(keys, catalog.games);
  } catch (error) {
    showProblem(`${error.message} Your games are as they were.`);
  }
  if (unlisted || id) return;
  const playable = library.all().filter((entry) => entry.state && entry.state.text === undefined);
  id = (playable.find((entry) => entry.id === last) ?? playable[0])?.id;
  if (id) history.replaceState(null, "", `#table/${id}`);
  else unlisted = firstGame(catalog.default);
}

function firstGame(game) {
  const isPoker = !catalog.games.find(({ id }) => id === game).boxes;
  const record = `game: ${game}\nplayers: ${isPoker ? "You, Opponent" : "You"}\ndice: own\n`;
  return library.newEntry({ game, record }, { always: true });
}

export function hear() {
  isListening = true;
  if (!now?.entry || fingerprint(current()?.state ?? null) === fingerprint(now.entry.state)) return;
  closeDialog();
}

function store(entry, isKept) {
  if (unlisted && !isKept) return void (unlisted = entry);
  library.save(entry);
  if (unlisted) history.replaceState(null, "", `#table/${entry.id}`);
  [id, unlisted] = [entry.id, null];
}

/** Makes a change that the player asked for, unless they were looking at an older state. */
function change(next, isKept = !isLink()) {
  const entry = current();
  showProblem();
  isListening = false;
  if (fingerprint(entry?.state ?? null) === fingerprint(now.entry.state)) {
    store({ ...next(entry), changed: Date.now() }, isKept);
  } else showProblem("This game went on in another tab. Here it is as it stands now.");
  redraw();
  if (isLink()) history.replaceState(null, "", link());
}

const step = (part, isKept) =>
  change((entry) => library.stepped(entry, { ...entry.state, ...part }), isKept);
const setTurn = (part) =>
  change((entry) => library.amended(entry, { ...entry.state, turn: { ...now.turn, ...part } }));
const send = (action, turn = now.turn) =>
  step({ queue: [...now.entry.state.queue, action], turn }, true);

function link() {
  const { game, table, entry, dice, left } = now;
  const { goal, target } = entry.help;
  const position = entry.state.position ?? table?.position;
  const hold = entry.state.turn.held && keepOf(dice, entry.state.turn.held);
  return linkTo({ game: game.id, dice, left, hold, ...position, goal, target });
}

/** The entry once the engine has applied the first action of its queue, or only looked. */
function answered(entry, { record, source, turn, ...table }) {
  const [action, ...queue] = entry.state.queue;
  const hasPassed = action?.write && table.seat !== entry.seen?.table.seat;
  const state = { ...entry.state, game: table.game, record, position: source, queue };
  state.turn = turn
    ? { ...NEW_TURN, ...turn }
    : hasPassed && action.had_dice
      ? NEW_TURN
      : state.turn;
  const next = { ...library.amended(entry, state), seen: { key: keyOf(state), table } };
  return table.result && !queue.length ? library.trimmed(next) : next;
}

/** Brings the entry up to date, as far as the engine has answered. */
function settled(entry) {
  const { state, help, seen } = entry;
  const [action] = state.queue;
  const isSeen = !action && seen?.key === keyOf(state);
  if (isSeen && !seen.table.setback) return { entry, isFresh: true };
  const request = { ...library.sourceOf(state), ...action, coach: help.coach };
  const { answer, refusal } = lookUp("table", request);
  if (refusal && action && !isListening) {
    showProblem(refusal.error);
    const back = { ...state, queue: state.queue.slice(1) };
    store((!back.queue.length && library.undone(entry)) || library.amended(entry, back), !unlisted);
    return settled(current());
  }
  if (!answer) return { entry, refusal };
  const next = answered(entry, answer);
  if (isListening) return { entry: { ...entry, seen: next.seen } };
  store(next, !unlisted);
  return next.state.queue.length ? settled(next) : { entry: next, isFresh: true };
}

/** The dice, and what the engine says about them. */
function situation({ entry, isFresh, refusal }, game) {
  const { help, state, seen } = entry;
  const [table, turn] = [seen?.table, state.turn];
  const thrown = table?.thrown;
  const isAdvised = help.always || turn.asked;
  const rerolls = table?.rerolls ?? game.rolls - 1;
  const isEachRoll = isAdvised || help.eachRoll || table?.needs_rolls;
  const left = thrown?.left ?? Math.min(turn.left ?? (isEachRoll ? rerolls : 0), rerolls);
  const dice = thrown?.dice ?? turn.dice;
  const isRolled = dice.length >= game.dice;
  const canMove = Boolean(isFresh && isRolled && table.position && !table.shows_first);
  const asked = { game: game.id, position: table?.position, dice, left };
  const names = table?.players.map(({ name }) => name) ?? [];
  const others = [...names.slice(table?.seat + 1), ...names.slice(0, table?.seat)];
  const goal = { goal: help.goal, target: help.target, names: others };
  const scored = canMove && game.boxes ? lookUp("score", asked) : {};
  const advised = canMove && isAdvised ? lookUp("advise", { ...asked, ...goal }) : {};
  const best = advised.answer?.moves[0];
  const awaitsAdvice = isAdvised && !best && !advised.refusal && !advised.hasFailed;
  const usual = best ? heldOf(dice, best.dice) : thrown ? heldOf(dice, thrown.kept) : null;
  const held = isRolled && left ? (turn.held ?? usual) : null;
  const isOwnHold = best && held && String(held) !== String(usual) && held.includes(false);
  const against = isOwnHold && { ...asked, ...goal, hold: keepOf(dice, held) };
  const compared = against ? lookUp("advise", against, { line: "reasons" }) : {};
  const mayReroll =
    left > 0 && !state.queue.length && (held ? held.includes(false) : !awaitsAdvice);
  const canType = !thrown && !(isFresh && !table.position) && (!isRolled || mayReroll);
  const wantsOdds = shown.odds && isFresh && table.position && game.boxes;
  const before = { game: game.id, position: table?.position, ...goal };
  return {
    ...{ catalog, game, entry, table, turn, thrown, dice, held, left, rerolls, shown },
    ...{
      isFresh,
      isAdvised,
      awaitsAdvice,
      isRolled,
      canMove,
      canType,
      isLink: isLink(),
      isListed: !unlisted,
    },
    canUndo: entry.past.length > 0 || Boolean(isFresh && table.can_undo),
    scores: scored.answer?.scores,
    advice: advised.answer,
    reasons: (compared.answer ?? advised.answer)?.reasons,
    figures: (compared.answer ?? advised.answer)?.details,
    refusal: refusal ?? advised.refusal ?? scored.refusal ?? table?.setback,
    odds: wantsOdds ? lookUp("odds", before, { isExtra: true }) : {},
  };
}

export function draw() {
  const stored = current();
  now = null;
  if (!stored?.state || stored.state.text !== undefined) {
    return missing(stored?.unread ?? "It was deleted, or it is stored in another browser.");
  }
  const known = settled(stored);
  const game = catalog.games.find(({ id }) => id === known.entry.state.game);
  if (!game && !known.refusal) return h("div");
  if (!game) return missing("Its rules are not offered here at present. It is safe in the list.");
  now = situation(known, game);
  speak(news(now));
  return tableView(now, actions);
}

const missing = (words) =>
  h(
    "div.narrow",
    panel("This game is not open", h("p", words), h("a.button.main", { href: "#games" }, "Games")),
  );

function news({ game, table, thrown, advice, isFresh }) {
  if (advice) return advice.moves[0].sentence;
  if (!isFresh) return "";
  const totals = table.players.map(({ name, card }) => card && `${name}: ${card.total ?? "?"}.`);
  const next = thrown ? `rolled ${diceNames(game, thrown.dice)}` : "to roll";
  const state = table.result ?? table.note ?? `${table.players[table.seat].name} ${next}.`;
  return [table.coach?.words, ...totals, state].filter(Boolean).join(" ");
}

const actions = {
  link,
  keep: () => change((entry) => entry, true),
  type(pips) {
    const { canType, isRolled, turn, held, left } = now;
    if (!canType) return;
    const added = { ...turn, dice: [...turn.dice, pips] };
    step({ turn: isRolled ? rerolled(turn, pips, held, left) : added });
  },
  erase: () => !now.thrown && now.dice.length && step({ turn: erased(now.turn) }),
  undo() {
    if (!now.canUndo) return;
    const byEngine = (entry) => ({
      ...entry,
      past: [],
      state: { ...entry.state, queue: [{ undo: true }], turn: NEW_TURN },
    });
    change((entry) => library.undone(entry) ?? byEngine(entry));
  },
  hold: (held) => setTurn({ held }),
  flip(n) {
    const held = now.held ?? now.dice.map(() => false);
    if (now.isRolled && now.left && n < held.length) actions.hold(held.with(n, !held[n]));
  },
  setLeft(left) {
    const eachRoll = now.turn.rolls.length || now.isAdvised ? now.entry.help.eachRoll : left > 0;
    const turn = { ...now.turn, left, rolls: [], held: null };
    change((entry) => ({
      ...library.stepped(entry, { ...entry.state, turn }),
      help: { ...entry.help, eachRoll },
    }));
  },
  /** Dice that were entered as final stay so, or the review would grade them as a first roll. */
  ask() {
    const left = now.turn.dice.length ? now.left : now.turn.left;
    setTurn({ asked: true, left, held: now.thrown ? null : now.turn.held });
  },
  roll() {
    const { thrown, canMove, dice, held } = now;
    if (thrown && canMove && held?.includes(false)) send({ move: keepOf(dice, held) }, NEW_TURN);
  },
  /** Ends the turn with a box, or with "stand". */
  finish(move) {
    const { thrown, dice, left, turn } = now;
    shown = { ...shown, details: false };
    send(thrown ? { move } : { move, dice, left, rolls: turn.rolls }, NEW_TURN);
    if (isForOneTurn(now.entry.help.goal)) actions.setHelp({ goal: "points" });
  },
  take(move) {
    shown = { ...shown, details: false };
    if (move.box || (move.action === "stand" && !now.game.boxes))
      actions.finish(move.box ?? "stand");
    else actions.hold(heldOf(now.dice, move.dice));
  },
  write: (write) => send({ write, had_dice: now.dice.length > 0 }),
  send,
  setPosition: (part, turn = now.turn) =>
    step({ position: { ...now.entry.state.position, ...part }, turn }),
  setHelp: (part) => change((entry) => ({ ...entry, help: { ...entry.help, ...part } })),
  show(part) {
    shown = { ...shown, ...part };
    redraw();
  },
  /** Another game for the same players. */
  again(game) {
    if (unlisted && !isLink()) {
      unlisted = firstGame(game);
      return redraw();
    }
    const { state, help } = now.entry;
    const goal = game === state.game || help.goal === "win" ? help.goal : "points";
    if (state.record) branch(game, { again: game }, { ...help, goal });
    else location.hash = linkTo({ game });
  },
  addPlayer: (name) => branch(now.game.id, { add: name }, now.entry.help),
};

/** Goes to a new game that the action makes of this one, which stays in the list as it is. */
function branch(game, action, help) {
  const entry = library.newEntry({ game, record: now.entry.state.record, queue: [action] }, help);
  location.hash = `table/${library.add(entry)}`;
}

/** Whether the key means something here. */
export function key(name) {
  if (!now) return false;
  const typed = name.toUpperCase();
  const pips = pipsOfKey(now.thrown ? {} : now.game, typed);
  const others = { BACKSPACE: actions.erase, U: actions.undo, R: actions.roll, H: actions.ask };
  if (pips && now.thrown) actions.flip(pips - 1);
  else if (pips) actions.type(pips);
  else others[typed]?.();
  return Boolean(pips || others[typed]);
}
