// The one way in which an open game changes: `next`, from a state and an action to a state.
// It neither stores nor draws nor asks. An action that does not apply gives the same state back.

import { amended, stepped, trimmed, undone, VERSION } from "./entries.js";
import { isBegun, keyOf, rollOf, seatingOf, winnersOf } from "./facts.js";
import { erased, keepOf, NEW_TURN, rerolled } from "./turn.js";
import { same } from "./values.js";

/**
 * The state of a stored game that is opened. It has the rules that it was begun with, which are
 * those of a game on offer unless they were changed or dropped since.
 * @param {Entry} entry @param {Game[]} offered
 * @returns {State}
 */
export function opened(entry, offered) {
  const game = offered.find(({ id }) => id === entry.state.game);
  const isOurs = entry.rules === undefined || same(entry.rules, game?.data);
  return { entry, game: isOurs ? game : undefined };
}

/**
 * @param {State} state @param {Action} action
 * @returns {State}
 */
export function next(state, action) {
  switch (action.type) {
    case "game":
      return withRules(state, action.answer);
    case "start":
      return started(state, action.answer.record);
    case "table":
      return answered(state, action.answer);
    case "refused":
      return refused(state, action.refusal);
    default: {
      const entry = tapped(state, action);
      return entry ? { ...state, entry } : state;
    }
  }
}

/**
 * @param {State} state @param {Tap} tap
 * @returns {Entry | null}
 */
function tapped(state, tap) {
  const { entry } = state;
  const roll = rollOf(state, "advised" in tap ? tap.advised : null);
  const { table, turn, thrown, dice, held, left } = roll;
  switch (tap.type) {
    case "die": {
      if (!roll.canType) return null;
      const current = roll.isRolled ? rerolled(turn, held, left) : turn;
      return stepped(entry, { turn: { ...current, dice: [...current.dice, tap.pips] } });
    }
    case "erase":
      return !thrown && (dice.length || turn.rolls.length)
        ? stepped(entry, { turn: erased(turn) })
        : null;
    case "hold": {
      if (!roll.canHold) return null;
      // Whoever holds dice means to roll again, so these are not the final ones.
      const said = turn.left ?? (thrown ? null : roll.rerolls);
      return amended(entry, { turn: { ...turn, held: tap.held, left: said } });
    }
    case "name-roll":
      if (thrown || turn.left === tap.left) return null;
      return stepped(entry, {
        turn: { ...NEW_TURN, dice, asked: turn.asked, left: tap.left },
      });
    case "next-roll": {
      // Dice that were never named are the first roll, if another follows them.
      const before = turn.left ?? roll.rerolls;
      const canRoll = !thrown && roll.canHold && !entry.state.queue.length;
      if (!canRoll || !before || held?.every(Boolean)) return null;
      return stepped(entry, { turn: rerolled(turn, held, before) });
    }
    case "bonus-roll":
      if (thrown || left || !roll.canReroll) return null;
      return stepped(entry, { turn: rerolled(turn, held, 0) });
    case "announce":
      if (!roll.canMove) return null;
      if (thrown) return sent(entry, { move: `announce ${tap.box}` }, turn);
      return stepped(entry, {
        turn: { ...turn, held: null, left: roll.rerolls, announced: tap.box },
      });
    case "ask":
      return amended(entry, { turn: { ...turn, asked: true, held: thrown ? null : turn.held } });
    case "roll":
      return thrown && held && roll.canReroll ? sent(entry, { move: keepOf(dice, held) }) : null;
    case "show":
      return table?.shows_first && roll.isRolled ? sent(entry, { dice }) : null;
    case "finish":
      return finished(state, tap.move);
    case "write":
      return written(state, tap.write, tap.offered);
    case "hand":
      return sent(entry, { hand: { seat: tap.seat, dice: tap.dice } }, turn);
    case "rename":
      return sent(entry, { rename: { seat: tap.seat, name: tap.name } }, turn);
    case "first":
      if (!table || !roll.isFresh || isBegun(entry)) return null;
      return sent(entry, { start: seatingOf(table, tap.seat) });
    case "next-round":
      return table?.result && roll.isFresh ? nextRound(entry, table) : null;
    case "position": {
      const position = entry.state.position && { ...entry.state.position, ...tap.part };
      return stepped(entry, { position, turn: { ...turn, held: null } });
    }
    case "help":
      return { ...entry, help: { ...entry.help, ...tap.part } };
    case "undo":
      return roll.canUndo ? (undone(entry) ?? undoneByEngine(entry)) : null;
  }
}

/**
 * The entry with one more action for the engine.
 * @param {Entry} entry @param {Queued} action
 */
const sent = (entry, action, turn = NEW_TURN) =>
  stepped(entry, { queue: [...entry.state.queue, action], turn });

/** @param {Entry} entry @returns {Entry} */
const undoneByEngine = (entry) => ({
  ...entry,
  past: [],
  state: { ...entry.state, queue: [{ undo: true }], turn: NEW_TURN },
});

/**
 * Ends the turn with a box, or with "stand".
 * @param {State} state @param {string} move
 */
function finished(state, move) {
  const { entry, game } = state;
  const { table, turn, thrown, dice, left, spent, canMove } = rollOf(state);
  if (!canMove) return null;
  // Advice takes unnamed dice for a first roll. A grade must not rest on that guess.
  const isGuess = turn.left === null && !entry.help.always;
  const rollsCount = table?.needs_rolls || game?.has_first_roll_scores;
  const { rolls, announced } = turn;
  const entered = { dice, left: isGuess && !rollsCount ? 0 : left, rolls, spent, announced };
  const { goal } = entry.help;
  const wasForThisTurn = goal.startsWith("for:") && goal !== "for:upper-bonus";
  const help = wasForThisTurn ? { ...entry.help, goal: "points" } : entry.help;
  return { ...sent(entry, thrown ? { move } : { move, ...entered }), help };
}

/**
 * Writes points in a box. In an open box of the mover that ends the turn, and else it corrects.
 * @param {State} state @param {Write} write @param {number} [offered]
 */
function written(state, write, offered) {
  if (write.points === offered) return finished(state, write.box);
  const { table, turn } = rollOf(state);
  const isOpen = table?.players[write.seat].card?.open.includes(write.box);
  const endsTurn = write.seat === table?.seat && isOpen;
  if (endsTurn) return sent(state.entry, { write: { ...write, spent: turn.spent } });
  return sent(state.entry, { write, had_dice: turn.dice.length > 0 }, turn);
}

/**
 * The round goes into the tally, and the next seat starts.
 * @param {Entry} entry @param {Table} table
 */
function nextRound(entry, table) {
  const { record, rounds = [] } = entry.state;
  if (!record) return null;
  return stepped(entry, {
    rounds: [...rounds, { record, winners: winnersOf(table) }],
    queue: [{ start: seatingOf(table, 1) }],
    turn: NEW_TURN,
  });
}

/** @param {State} state @param {Game} game @returns {State} */
function withRules({ entry }, game) {
  const named = amended(entry, { game: game.id });
  return { game, entry: { ...named, version: VERSION, rules: game.data } };
}

/** @param {State} state @param {string} record @returns {State} */
function started({ entry, game }, record) {
  const begun = amended(entry, { record, queue: entry.state.queue.slice(1) });
  return { game, entry: { ...begun, seen: undefined } };
}

/**
 * The state once the engine has applied the first action of the queue, or has only looked.
 * @param {State} state @param {Answers["table"]} answer
 * @returns {State}
 */
function answered({ entry, game }, { record, source, turn: handedBack, ...table }) {
  const [action, ...queue] = entry.state.queue;
  const before = entry.seen?.table;
  let { turn } = entry.state;
  if (handedBack) turn = { ...NEW_TURN, ...handedBack };
  // Dice that were tapped after the points were written are already the next player's.
  else if (action?.write && table.seat !== before?.seat && (action.had_dice || !turn.dice.length)) {
    turn = NEW_TURN;
  }
  // The coach speaks only after a move, and a mere look must not silence it.
  const coach = action || !same(before?.players, table.players) ? table.coach : before?.coach;
  const changed = amended(entry, { record, position: source, queue, turn });
  const shown = { ...changed, seen: { table: { ...table, coach } } };
  const isOver = table.result && !queue.length;
  return { game, entry: isOver ? trimmed(shown) : shown, told: keyOf(shown) };
}

/**
 * A refused action is taken back, with the taps that were built on it.
 * @param {State} state @param {Refusal} refusal
 * @returns {State}
 */
function refused({ entry, game }, refusal) {
  const [action, ...queue] = entry.state.queue;
  if (!action || !game || entry.rules === undefined) {
    return { entry, game, told: keyOf(entry), refusal };
  }
  let before = undone(entry);
  while (before?.state.queue.some((one) => same(one, action))) before = undone(before);
  return { game, entry: before ?? { ...entry, past: [], state: { ...entry.state, queue } } };
}
