import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer,
  begun,
  dice,
  finish,
  GENERALA,
  hold,
  named,
  next,
  opened,
  PLAIN,
  POKER,
  play,
  question,
  rollOf,
  tallyOf,
  write,
} from "./table.mjs";

const [ASK, UNDO, ERASE] = [{ type: "ask" }, { type: "undo" }, { type: "erase" }];
const NEXT_ROLL = { type: "next-roll", advised: null };
const BONUS_ROLL = { type: "bonus-roll", advised: null };
const REFUSED = { type: "refused", refusal: { error: "No." } };
const THROWN = { dice: [1, 2, 2, 3, 6], kept: [], left: 2, number: 0 };
const sent = (state) => question(state).request;

test("one player's first roll does not make the next player's final dice a first roll", () => {
  const first = play(begun({ game: GENERALA }), named(2), dice("12345"), finish("straight"));
  assert.equal(sent(first).left, 2);
  const second = play(first, answer({ seat: 1, record: "1" }), dice("23456"), finish("straight"));
  assert.equal(sent(second).left, 0);
});

test("nor does a roll that was named before the turn was written as points", () => {
  const state = play(begun(), named(2), ASK, write(0, "fours", 12), answer({ seat: 1 }));
  assert.deepEqual([rollOf(state).left, rollOf(state).isAdvised], [0, false]);
});

test("roll 2, named before any dice, has one reroll left", () => {
  assert.equal(rollOf(play(begun(), named(1), dice("66621"))).left, 1);
});

test("going on to roll 2 before its dice leaves one reroll, with or without a hold", () => {
  const rolled = play(begun(), dice("66621"));
  for (const state of [
    play(rolled, hold("xxx--"), NEXT_ROLL, dice("63")),
    play(rolled, NEXT_ROLL, dice("66663")),
  ]) {
    assert.deepEqual([rollOf(state).dice, rollOf(state).left], [[6, 6, 6, 6, 3], 1]);
  }
});

test("advice takes unnamed dice for a first roll, but the record does not", () => {
  const asked = play(begun(), dice("66621"), ASK);
  assert.equal(rollOf(asked).left, 2);
  assert.equal(sent(play(asked, finish("chance"))).left, 0);
});

test("where a first roll scores more, the roll that is shown is the one recorded", () => {
  const state = play(begun({ game: GENERALA }), dice("12345"), ASK, finish("straight"));
  assert.equal(sent(state).left, 2);
});

test("a reroll keeps the advised dice, unless the player holds others", () => {
  const [asked, advised] = [play(begun(), dice("66621"), ASK), hold("xxx--").held];
  assert.deepEqual(rollOf(play(asked, dice("55", advised))).dice, [6, 6, 6, 5, 5]);
  const own = play(asked, hold("---xx"), dice("345", advised), finish("straight"));
  assert.deepEqual(sent(own).rolls, [{ dice: [6, 6, 6, 2, 1], keep: [2, 1] }]);
});

test("a sixth die on final dice does nothing", () => {
  const state = play(begun(), dice("66621"));
  assert.equal(play(state, dice("4")), state);
});

test("the points that the dice make, picked in the dialog, score the roll once", () => {
  const state = play(begun({ thrown: THROWN }), write(0, "fours", 0, 0));
  assert.deepEqual(state.entry.state.queue, [{ move: "fours" }]);
  assert.equal(play(state, finish("chance")), state);
});

test("a correction on another card leaves the dice on the table", () => {
  const state = play(begun(), dice("666"), write(1, "fours", 8), answer({ record: "1" }));
  assert.deepEqual(rollOf(state).dice, [6, 6, 6]);
});

test("dice never pass to another player, but those tapped after a turn are the next one's", () => {
  const passed = answer({ seat: 1, record: "1" });
  assert.deepEqual(rollOf(play(begun(), dice("666"), write(1, "fours", null), passed)).dice, []);
  assert.deepEqual(rollOf(play(begun(), write(0, "fours", 8), dice("55"), passed)).dice, [5, 5]);
});

test("a refused move gives the dice back, and leaves the moves before it", () => {
  const before = play(begun(), write(1, "fours", 8), answer({ record: "1" }), dice("66621"));
  const state = play(before, finish("fours"), dice("12"), REFUSED);
  assert.equal(JSON.stringify(state.entry.state), JSON.stringify(before.entry.state));
  assert.equal(state.refusal, undefined);
});

test("a bonus roll is spent only by its own button, and Erase gives it back", () => {
  const final = play(begun({ bonus_rolls: 1 }), named(0), dice("66662"), hold("xxxx-"));
  assert.equal(play(final, dice("6")), final);
  const again = play(final, BONUS_ROLL, dice("3"));
  assert.deepEqual([rollOf(again).bonusRolls, sent(play(again, finish("chance"))).spent], [0, 1]);
  assert.equal(play(again, BONUS_ROLL), again);
  const back = rollOf(play(again, ERASE));
  assert.deepEqual([back.bonusRolls, back.left, back.dice], [1, 0, [6, 6, 6, 6, 2]]);
});

test("advice for a box lasts one turn", () => {
  const state = play(begun({ help: { goal: "for:straight" } }), dice("12345"), finish("straight"));
  assert.equal(state.entry.help.goal, "points");
});

test("anyone may start, until somebody has played", () => {
  const bob = { type: "first", seat: 1 };
  assert.deepEqual(sent(play(begun(), bob)).players, ["Bob", "Cy", "Ann"]);
  const played = play(begun(), write(0, "fours", 8));
  assert.equal(play(played, bob), played);
});

test("rounds of poker dice keep a tally by name as the first seat goes round", () => {
  let state = begun({ game: POKER });
  const firsts = [];
  for (const winners of [[0], [2], [0, 1]]) {
    const { players } = state.entry.seen.table;
    const over = answer({ players, winners, result: "Over.", position: undefined });
    state = play(state, over, { type: "next-round" });
    const seated = sent(state).players.map((name) => ({ name, turn: [] }));
    state = play(state, { type: "start", answer: { record: "new" } }, answer({ players: seated }));
    firsts.push(seated[0].name);
  }
  assert.deepEqual(firsts, ["Bob", "Cy", "Ann"]);
  const { rounds, ties, wins } = tallyOf(state.entry);
  assert.deepEqual([rounds, ties, wins.map(({ count }) => count)], [3, 1, [2, 0, 0]]);
  assert.equal(play(state, UNDO).entry.state.rounds.length, 2);
});

test("a game whose rules were changed or dropped asks about its own", () => {
  const { entry } = begun();
  for (const offered of [[], [{ ...PLAIN, data: { name: "Changed" } }]]) {
    const state = opened(entry, offered);
    assert.deepEqual([question(state).route, sent(state).rules], ["game", PLAIN.data]);
    assert.deepEqual(sent(next(state, { type: "game", answer: PLAIN })).rules, PLAIN.data);
  }
});

test("a game that the engine cannot read says why, asks no more and stays as it was", () => {
  const { entry } = play(begun(), write(0, "fours", 8));
  const state = play(opened(entry, []), REFUSED);
  assert.deepEqual([state.refusal, question(state), state.entry], [REFUSED.refusal, null, entry]);
});

test("stored totals are never trusted: a game that is opened asks the engine", () => {
  const state = opened(begun().entry, [PLAIN]);
  assert.deepEqual([question(state).route, rollOf(state).isFresh], ["table", false]);
});

test("whatever is tapped, the turn stays possible, and Undo leads back to the start", () => {
  let seed = 26;
  function pick(choices) {
    seed = (seed * 48271) % 2147483647;
    return choices[seed % choices.length];
  }
  const others = [ERASE, ASK, NEXT_ROLL, BONUS_ROLL, hold("xx---"), hold("-xxxx"), UNDO];
  const taps = [...dice("123456123456123456"), ...others, ...others, named(0), named(1), named(2)];
  for (let game = 0; game < 200; game++) {
    let state = begun({ bonus_rolls: 2, help: { always: pick([true, false]) } });
    for (let count = 0; count < 40; count++) {
      state = play(state, pick(taps));
      const { dice, left, spent, turn } = rollOf(state);
      assert.ok(dice.length <= 5 && left >= 0 && spent <= 2 && !(spent && left));
      assert.ok(turn.rolls.length + left - spent <= 2);
    }
    while (rollOf(state).canUndo) state = play(state, UNDO);
    assert.deepEqual([rollOf(state).dice, rollOf(state).turn.rolls], [[], []]);
  }
});
