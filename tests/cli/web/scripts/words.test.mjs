import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import {
  keyOf,
  pluralForms,
  readCatalogue,
} from "../../../../cli/rollwise_cli/web/static/catalogue.js";
import { _, ngettext, percent, worded } from "../../../../cli/rollwise_cli/web/static/words.js";

const folder = new URL("../../../../cli/rollwise_cli/web/static/", import.meta.url);
const scripts = readdirSync(folder)
  .filter((name) => name.endsWith(".js") && name !== "words.js")
  .map((name) => [name, readFileSync(new URL(name, folder), "utf8")]);

test("a place takes a player's text as it is", () => {
  assert.equal(_("{name}: {total}.", { name: "$& {total}", total: 1722 }), "$& {total}: 1722.");
});

test("a count chooses its form", () => {
  const forms = [0, 1, 2].map((count) => ngettext("{count} die", "{count} dice", count));
  assert.deepEqual(forms, ["0 dice", "1 die", "2 dice"]);
});

test("a chance reads as none or as certain only if it is", () => {
  const chances = [0, 0.0001, 0.5, 0.9999, 1].map((chance) => percent(chance));
  assert.deepEqual(chances, ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]);
});

test("an answer's sentences, lists and figures become words", () => {
  const boxes = { $list: ["Ones", { $say: "Twos", context: "box" }, "$&"], joined_by: "or" };
  const loss = { $figure: 0.256, format: "+.1%" };
  const error = { $say: "{boxes}: {loss} of {n:,}", values: { boxes, loss, n: 1722 } };
  assert.deepEqual(worded({ error, line: 3 }), {
    error: "Ones, Twos or $&: +25.6% of 1,722",
    line: 3,
  });
});

test("a catalogue is read with its contexts, plurals and long lines, but not its guesses", () => {
  const file = String.raw`msgctxt "box"
msgid "Ones"
msgstr "Einser"

msgid "{count} die"
msgid_plural "{count} dice"
msgstr[0] ""
"ein \"Würfel\""
msgstr[1] "{count} Würfel"

#, fuzzy
msgid "Twos"
msgstr "Einser"
`;
  const entries = [
    [keyOf("Ones", "box"), ["Einser"]],
    ["{count} die", ['ein "Würfel"', "{count} Würfel"]],
  ];
  assert.deepEqual([...readCatalogue(file)], entries);
  assert.deepEqual([0, 1, 2].map(pluralForms("fr")), [0, 0, 1]);
  assert.deepEqual([1, 3, 5].map(pluralForms("pl")), [0, 1, 2]);
});

test("every text is a literal that an extractor can find", () => {
  for (const [name, script] of scripts) {
    assert.doesNotMatch(script, /\b(_|ngettext)\(\s*[^\s"']|\$\{[^}]*\b(_|ngettext)\(/, name);
  }
});
