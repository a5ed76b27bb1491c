import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { _, ngettext, percent } from "../../../../cli/rollwise_cli/web/static/words.js";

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

test("every text is a literal that an extractor can find", () => {
  for (const [name, script] of scripts) {
    assert.doesNotMatch(script, /\b(_|ngettext)\(\s*[^\s"']|\$\{[^}]*\b(_|ngettext)\(/, name);
  }
});
