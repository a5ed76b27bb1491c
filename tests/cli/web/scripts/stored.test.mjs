import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { beforeEach, test } from "node:test";
import { readEntry, undone, VERSION } from "../../../../cli/rollwise_cli/web/static/entries.js";
import { importGames } from "../../../../cli/rollwise_cli/web/static/files.js";
import { all, played } from "../../../../cli/rollwise_cli/web/static/library.js";
import { linkTo, readLink } from "../../../../cli/rollwise_cli/web/static/links.js";
import { migrate } from "../../../../cli/rollwise_cli/web/static/migrate.js";
import { next, opened, PLAIN, POKER, question } from "./table.mjs";

const sample = (name) =>
  readFileSync(new URL(`../../../../seeds/formats/${name}`, import.meta.url), "utf8");

class Storage {
  getItem(key) {
    return this[key] ?? null;
  }
  setItem(key, text) {
    this[key] = text;
  }
}

beforeEach(() => {
  globalThis.localStorage = new Storage();
});

for (const [name, count] of [
  ["browser-1.json", 6],
  ["browser-2.json", 3],
  ["browser-3.json", 2],
]) {
  test(`every game of ${name} opens, once, with all its way back`, () => {
    Object.assign(localStorage, JSON.parse(sample(name)));
    migrate();
    migrate();
    assert.deepEqual(
      all().map(({ state }) => Boolean(state)),
      Array(count).fill(true),
    );
    for (let entry of all()) {
      while (entry?.past.length) entry = undone(entry);
      assert.notEqual(entry, null);
    }
  });
}

for (const [name, count] of [
  ["browser-export-2.json", 3],
  ["browser-export-3.json", 2],
]) {
  test(`${name} is imported whole, and once`, () => {
    importGames(name, sample(name));
    importGames(name, sample(name));
    const states = JSON.parse(sample(name)).games.map(({ state }) => state);
    assert.deepEqual(
      all().map(({ state }) => state),
      states,
    );
    assert.equal(states.length, count);
  });
}

test("a game from before games had rules first asks for those of its record", () => {
  const stored = JSON.parse(sample("browser-export-2.json")).games.find(
    ({ state }) => state.record,
  );
  const { route, request } = question(opened(readEntry(stored), []));
  assert.deepEqual([route, request.record], ["game", stored.state.record]);
  const { entry } = next(opened(readEntry(stored), []), { type: "game", answer: PLAIN });
  assert.deepEqual([entry.version, entry.rules], [VERSION, PLAIN.data]);
});

test("each round of poker dice counts as a game that was played", () => {
  Object.assign(localStorage, JSON.parse(sample("browser-3.json")));
  const rounds = played().filter(({ game }) => game === "classic-poker");
  assert.deepEqual(
    rounds.map(({ finished }) => finished),
    [false, true],
  );
});

test("junk is not imported", () => {
  for (const text of ["{}", '{"games": []}', '["rollwise-games"]', '{"format": "rollwise-games"']) {
    assert.throws(() => importGames("junk", text), /^Error: junk is /);
  }
  importGames("junk", '{"format": "rollwise-games", "games": [1, null, "x", {}]}');
  assert.deepEqual(all(), []);
});

test("the links of both releases open, and are written the same again", () => {
  for (const link of [
    "game=plain&dice=13244&left=1&hold=44&card=fours%3D12&vs=chance%3D9&vs=&goal=win",
    "game=plain&goal=target&target=250",
    "game=classic-poker&dice=66421&beat=55441&tied=2&after=0&wild=1&no_kickers=true",
    "game=classic-poker&facing=11223&rolls=2&in_the_open=true",
  ]) {
    const keys = new URLSearchParams(link);
    const { state, help } = readLink(keys, [PLAIN, POKER]);
    const { dice, left, held } = state.turn;
    const hold = held && dice.filter((_pips, n) => held[n]);
    const { goal, target } = help;
    const again = linkTo({ game: state.game, dice, left, hold, ...state.position, goal, target });
    assert.deepEqual(again.split("?")[1].split("&").sort(), link.split("&").sort());
  }
});
