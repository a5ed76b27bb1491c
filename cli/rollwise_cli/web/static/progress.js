// How the players of the stored games are getting on.

import { trendChart } from "./charts.js";
import { menu, panel } from "./controls.js";
import { h } from "./dom.js";
import { played } from "./library.js";
import { lookUp, redraw, setback } from "./shell.js";
import { fingerprint } from "./values.js";
import { _ } from "./words.js";

const TREND_GAMES = 20;

let chosen = { game: "", name: "" };
let reviewing = { key: "", done: 0 };

/** @param {Partial<typeof chosen>} part */
function choose(part) {
  chosen = { ...chosen, ...part };
  redraw();
}

/** @param {(game: string, rules?: Rules | null) => string} nameOf */
export function progress(nameOf) {
  const over = played().filter(({ finished }) => finished);
  if (!over.length) {
    return panel(_("Progress"), h("p.note", _("Finish a game to see each player's trend here.")));
  }
  const { game, rules } = over.find(({ game }) => game === chosen.game) ?? over[0];
  const games = [...new Map(over.map(({ game, rules }) => [game, nameOf(game, rules)]))];
  const texts = over.filter((one) => one.game === game).map(({ record }) => record);
  const records = [...new Set(texts)].slice(0, TREND_GAMES).reverse();
  const { answer, refusal, failure } = reviewAll({ game, rules }, records);
  const players = answer?.players ?? [];
  const player = players.find(({ name }) => name === chosen.name) ?? players[0];
  /** @type {Choice<string>[]} */
  const names = players.map(({ name }) => [name, name]);
  const counts = { game: reviewing.done + 1, games: records.length };
  return panel(
    _("Progress"),
    games.length > 1 && menu(_("Game"), games, game, (game) => choose({ game })),
    names.length > 1 && menu(_("Player"), names, player.name, (name) => choose({ name })),
    player && trend(player),
    refusal && setback({ game, rules }, refusal),
    !(answer || refusal || failure) &&
      h("p.note.pending", _("Reviewing game {game} of {games}…", counts)),
  );
}

/**
 * One game more with each question, so that the engine is never busy for long.
 * @param {object} game @param {string[]} all
 * @returns {Known<Answers["trend"]>}
 */
function reviewAll(game, all) {
  const key = fingerprint(all);
  if (reviewing.key !== key) reviewing = { key, done: 0 };
  const records = all.slice(0, reviewing.done + 1);
  const known = lookUp("trend", { ...game, records }, { isExtra: true });
  if (!known.answer || records.length === all.length) return known;
  reviewing.done++;
  return reviewAll(game, all);
}

/** @param {Trend} trend */
const trend = ({ summary, charts, weaknesses }) => [
  h("p", summary),
  charts.map((chart) => h("figure", h("figcaption.note", chart.title), trendChart(chart))),
  weaknesses.length > 0 && h("h3", _("What to work on")),
  h(
    "ol.weaknesses",
    weaknesses.map(({ name, cost, example }) =>
      h("li", h("b", name), h("span.cost", cost), example && h("small", example)),
    ),
  ),
];
