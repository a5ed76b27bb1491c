// A game's cheat sheet, to read or to print.

import { button, gameMenu, segments } from "./controls.js";
import { smallDice } from "./dice.js";
import { h } from "./dom.js";
import { lookUp, redraw } from "./shell.js";
import { heldOf } from "./turn.js";
import { _, LANGUAGE } from "./words.js";

/** @type {Game[]} */
let games = [];
/** @type {Game} */
let game;
let isSimple = true;

/** @type {View["open"]} */
export function open(catalog, id) {
  games = catalog.games.filter((one) => one.boxes && !one.columns?.length && !one.has_difference);
  game = games.find((one) => one.id === id) ?? games[0];
}

export function draw() {
  if (!game) return h("p.narrow.note", _("No cheat sheet is ready for these rules."));
  const { answer, refusal } = lookUp("cheatsheet", { game: game.id, simple: isSimple });
  /** @type {Choice<boolean>[]} */
  const levels = [
    [true, _("Simple")],
    [false, LANGUAGE === "en" ? _("Full") : _("Full, in English")],
  ];
  /** @param {boolean} chosen */
  function choose(chosen) {
    isSimple = chosen;
    redraw();
  }
  return h(
    "div.narrow",
    { key: "cheat-sheet" },
    h(
      "div.tools.unprinted",
      gameMenu(games, game, (id) => location.replace(`#sheet/${id}`)),
      segments(_("Level"), levels, isSimple, choose),
      button(_("Print"), () => print(), { off: !answer }),
    ),
    refusal && h("p.warning", refusal.error),
    answer && paper(answer),
  );
}

/** @param {CheatSheet} sheet */
function paper(sheet) {
  const [firstNote, ...notes] = sheet.keep_notes;
  const rules = sheet.rules.map(([words, example]) => {
    const dice = example && smallDice(game, example.roll, heldOf(example.roll, example.keep));
    return h("li", h("div", h("span", words), dice));
  });
  const lists = sheet.lists.map(([note, lines]) =>
    h(
      "div",
      h("p", note),
      h(
        "ol",
        lines.map((line) => h("li", line)),
      ),
    ),
  );
  return h(
    "article.panel.cheat-sheet",
    h("h2", sheet.title),
    h("p", sheet.promise),
    h("h3", sheet.keep_title),
    h("p", firstNote),
    h("ol.rules", rules),
    h("p.note", notes.join(" ")),
    h("h3", sheet.box_title),
    h(
      "div.lists",
      lists,
      sheet.pars && parTable(...sheet.pars),
      sheet.box_notes.length > 0 && h("p", sheet.box_notes.join(" ")),
    ),
    h("p.note", sheet.worst.join(" ")),
  );
}

/** @param {string[]} header @param {string[][]} rows */
function parTable(header, rows) {
  /** @param {string} tag @param {string[]} cells */
  const row = (tag, cells) =>
    h(
      "tr",
      cells.map((cell) => h(tag, cell)),
    );
  return h(
    "table",
    h("thead", row("th", header)),
    h(
      "tbody",
      rows.map((cells) => row("td", cells)),
    ),
  );
}
