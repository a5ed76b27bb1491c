// The list of games, and how its players are getting on.

import { trendChart } from "./charts.js";
import { button, menu, panel } from "./controls.js";
import { confirmDelete } from "./dialogs.js";
import { h } from "./dom.js";
import { ask } from "./engine.js";
import { exportAll, importFile } from "./files.js";
import { all, load, noteReview, played, remove } from "./library.js";
import { lookUp, redraw, setback, showProblem } from "./shell.js";
import { fingerprint } from "./storage.js";

const PAGE = 20;
const TREND_GAMES = 20;

let catalog, count, notice;
let chosen = {};
let reviewing = {};

export function open(offered) {
  [catalog, count, notice] = [offered, PAGE, null];
}

const nameOf = (id) => catalog.games.find((game) => game.id === id)?.name ?? id;

function choose(part) {
  chosen = { ...chosen, ...part };
  redraw();
}

async function openFiles({ target: field }) {
  const [files, before] = [[...field.files], all().length];
  field.value = "";
  showProblem();
  const ids = [];
  for (const file of files)
    ids.push(await importFile(file).catch((error) => showProblem(error.message)));
  notice = `Games added: ${all().length - before}.`;
  if (ids.length === 1 && ids[0]) location.hash = `review/${ids[0]}`;
  else reviewRecords(ids.filter(Boolean));
}

/** A record counts in the trend once a review has shown that it is a whole game. */
async function reviewRecords(ids) {
  redraw();
  for (const id of ids) {
    const record = load(id)?.state?.text;
    const review = await ask("review", { record, game: catalog.default }).catch(() => ({}));
    if (review.players && load(id)?.state?.text === record) noteReview(load(id), review);
  }
  redraw();
}

export function draw() {
  const entries = all();
  const file = { type: "file", multiple: true, onchange: openFiles };
  const more = () => ((count += 5 * PAGE), redraw());
  return h(
    "div.games",
    { key: "games" },
    h(
      "div.column",
      h("a.button.main", { href: "#new", "data-home": true }, "New game"),
      panel(
        "Your games",
        h("ol.list", entries.slice(0, count).map(row)),
        !entries.length && h("p.note", "Every game that you start is kept here."),
        entries.length > count &&
          button(`${entries.length - count} more`, more, { class: "quiet" }),
      ),
    ),
    h(
      "div.column",
      progress(),
      panel(
        "Files",
        h("p.note", "Games are stored in this browser only. Export keeps a copy of them all."),
        notice && h("p.warning", { role: "status" }, notice),
        h(
          "div.actions",
          button("Export", exportAll),
          h("label.button", "Import", h("input.unseen", file)),
          h("a.button", { href: "#review" }, "Type a record"),
        ),
      ),
    ),
  );
}

function describe({ id, unread, state, seen, reviewed, changed }) {
  if (unread) return { title: "Cannot be opened", words: unread, href: `#table/${id}` };
  const when = new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  if (state.text !== undefined) {
    const title = reviewed ? `Record of ${nameOf(reviewed.game)}` : "Record";
    const words = state.text.trim().split("\n").at(-1).slice(0, 60);
    return { title, words, when, href: `#review/${id}` };
  }
  const { players = [], result, seat } = seen?.table ?? {};
  const scores = players.map(({ name, card }) => `${name} ${card?.total ?? ""}`.trim());
  const turn = players[seat]?.card?.turn;
  const stage = result ?? (turn ? `Turn ${turn}` : "Open");
  const title = nameOf(state.game) + (state.position ? ", a position" : "");
  // A game that has not been opened since it was imported has not been added up.
  const words =
    scores.join(" · ") ||
    (state.position?.card ?? state.record.match(/^players: (.*)/m)?.[1] ?? "");
  return { title, words, when: `${when} · ${stage}`, href: `#table/${id}` };
}

function row(entry) {
  const { title, words, when, href } = describe(entry);
  const confirm = () => confirmDelete(`${title}. ${words}`, () => (remove(entry.id), redraw()));
  return h(
    "li",
    h("a", { href }, h("b", title), h("span", words), h("small", when)),
    button("Delete", confirm, { class: "quiet", "aria-label": `Delete ${title}` }),
  );
}

function progress() {
  const over = played().filter(({ finished }) => finished);
  const games = [...new Set(over.map(({ game }) => game))];
  if (!games.length) {
    return panel("Progress", h("p.note", "Finish a game to see each player's trend here."));
  }
  const game = games.includes(chosen.game) ? chosen.game : games[0];
  const texts = over.filter((one) => one.game === game).map(({ record }) => record);
  const records = [...new Set(texts)].slice(0, TREND_GAMES).reverse();
  const { answer, refusal, done } = reviewAll(game, records);
  const players = answer?.players ?? [];
  const player = players.find(({ name }) => name === chosen.name) ?? players[0];
  const pairs = (values, label = String) => values.map((value) => [value, label(value)]);
  const names = pairs(players.map(({ name }) => name));
  return panel(
    "Progress",
    games.length > 1 && menu("Game", pairs(games, nameOf), game, (game) => choose({ game })),
    names.length > 1 && menu("Player", names, player.name, (name) => choose({ name })),
    player && trend(player),
    refusal
      ? setback(game, refusal)
      : !answer && h("p.note.pending", `Reviewing game ${done + 1} of ${records.length}…`),
  );
}

/** One game more with each question, so that the engine is never busy for long. */
function reviewAll(game, records) {
  const key = fingerprint(records);
  if (reviewing.key !== key) reviewing = { key, done: 0 };
  const request = { game, records: records.slice(0, reviewing.done + 1) };
  const known = lookUp("trend", request, { isExtra: true });
  if (!known.answer || request.records.length === records.length) return { ...known, ...reviewing };
  reviewing.done++;
  return reviewAll(game, records);
}

const trend = ({ summary, charts, weaknesses }) => [
  h("p", summary),
  charts.map((chart) => h("figure", h("figcaption.note", chart.title), trendChart(chart))),
  weaknesses.length > 0 && h("h3", "What to work on"),
  h(
    "ol.weaknesses",
    weaknesses.map(({ name, cost, example }) =>
      h("li", h("b", name), h("span.cost", cost), example && h("small", example)),
    ),
  ),
];
