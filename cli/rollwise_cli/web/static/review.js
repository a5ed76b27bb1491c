// Review: what was luck in a game, and what was given away.

import { journey } from "./charts.js";
import { button, capital, menu, panel, segments } from "./controls.js";
import { heldOf, smallDice, tray } from "./dice.js";
import { h } from "./dom.js";
import { saveRecord } from "./files.js";
import { add, load, newEntry, noteReview, save } from "./library.js";
import { linkTo } from "./links.js";
import { sheet } from "./sheet.js";
import { closeDialog, lookUp, openDialog, redraw, setback, speak } from "./shell.js";
import { fingerprint } from "./storage.js";

const EXAMPLE =
  "game: dice-poker\nAnn: 13244 keep 44, 44156 keep 44, 44421 fours\nBob: 23456 large-straight";
const wide = matchMedia("(min-width: 700px)");
wide.onchange = () => redraw();

let catalog, id, seat;
/** The typed text that is under review, which the field may have left behind. */
let submitted;
let review, game;

export function open(offered, asked) {
  [catalog, id, seat] = [offered, asked, null];
  submitted = load(id)?.state?.text;
}

function type(text) {
  const stored = load(id);
  const entry = stored?.state?.text === undefined ? newEntry({ game: "" }) : stored;
  id = entry.id;
  save({ ...entry, changed: Date.now(), state: { ...entry.state, text }, reviewed: null });
  if (entry !== stored) history.replaceState(null, "", `#review/${id}`);
  redraw();
}

export function draw() {
  const entry = load(id);
  const { record = submitted, text = "", game: named } = entry?.state ?? {};
  const request = { record, game: named || catalog.default };
  const { answer, refusal } = record ? lookUp("review", request) : {};
  review = answer;
  game = catalog.games.find(({ id }) => id === review?.game);
  if (review && text === submitted) noteReview(entry, review);
  const player =
    review && (review.players[seat] ?? review.players.find(({ bot }) => !bot) ?? review.players[0]);
  if (player) speak(`Review of ${review.title}. ${player.summary}`);
  const trouble = refusal && fault(refusal, request);
  return h(
    "div.review",
    { key: "review" },
    player && h("div.column.story", story(player)),
    player && h("div.column.faults", mistakes(player)),
    h("div.column.source", entry?.state?.record ? played(record, trouble) : typed(text, trouble)),
  );
}

function fault(refusal, { record, game }) {
  const line = refusal.line && record.split(/\r\n?|\n/)[refusal.line - 1];
  return h("div.fault", { role: "alert" }, setback(game, refusal), line && h("pre", line));
}

const played = (record, trouble) => [
  trouble,
  h(
    "div.actions",
    h("a.button", { href: `#table/${id}` }, "Back to the game"),
    button("Save record", () => saveRecord(record)),
  ),
];

function typed(text, trouble) {
  const oninput = (event) => type(event.target.value);
  const field = { rows: 8, spellcheck: "false", autocapitalize: "off", placeholder: EXAMPLE };
  const submit = () => ((submitted = text), redraw(), scrollTo(0, 0));
  const playOn = () => {
    const entry = newEntry(
      { game: review.game, record: text },
      { coach: true },
      fingerprint([id, text]),
    );
    location.hash = `table/${add(entry)}`;
  };
  return panel(
    "Game record",
    !review && h("p.note", "See how much of a result was luck. Paste a record, or type one."),
    trouble,
    h("textarea", { ...field, "aria-label": "Record", value: text, oninput }),
    h(
      "div.actions",
      button("Save record", () => saveRecord(text), { off: !text }),
      review && !review.finished && text === submitted && button("Play on", playOn),
      button("Review", submit, { class: "main", off: !text.trim() }),
    ),
  );
}

function story(player) {
  const { start, luck, errors, score } = player.figures;
  const figure = (look, label, value) =>
    h("div", { class: look }, h("dt", label), h("dd", value.replace("-", "−")));
  const pick = (chosen) => ((seat = chosen), redraw());
  const names = review.players.map(({ name }, n) => [n, name]);
  return panel(
    review.title,
    names.length > 1 &&
      (names.length > 3 ? menu : segments)("Player", names, review.players.indexOf(player), pick),
    h(
      "dl.figures",
      figure(null, "At the start", start),
      figure("luck", "Luck", luck),
      figure("errors", "Errors", errors),
      figure(null, review.finished ? "Result" : "Expected", score),
    ),
    journey(player, !game.boxes, wide.matches ? 660 : 340, showPosition),
    h(
      "p.legend",
      h("span", "Expected result"),
      h("span.luck", "By luck alone"),
      h("span.errors", "Lost to errors"),
    ),
  );
}

function mistakes(player) {
  const worst = player.decisions.filter(({ loss }) => loss).sort((a, b) => b.loss - a.loss);
  const item = (one) => {
    const instead = one.kind ? `Best: ${one.best_words}` : "Fewer points, but best to win";
    const label = [
      h("span.where", `Turn ${one.turn}`, smallDice(game, one.dice)),
      h("span.what", capital(one.played_words), h("small", instead)),
      h("span.cost", { class: one.kind ? null : "gamble" }, `−${one.cost}`),
    ];
    return h(
      "li",
      button(label, () => showPosition(one)),
    );
  };
  return panel(
    "Mistakes",
    h("p.note", player.summary, " ", player.grade && h("span.badge", `Grade: ${player.grade}`)),
    h("ol.mistakes", worst.map(item)),
  );
}

function showPosition(one) {
  const held = one.best.dice && heldOf(one.dice, one.best.dice);
  openDialog(
    `Turn ${one.turn}, ${one.rolls_left || "no"} ${one.rolls_left === 1 ? "roll" : "rolls"} left`,
    h(
      "div.felt",
      tray(game, one.dice, { held, word: "Best" }),
      h("p.headline", `Played: ${one.played_words}.`),
      h("p.coach", one.verdict),
      one.reasons?.length > 0 && h("p.prompt", one.reasons.join(" ")),
      h(
        "div.actions",
        h(
          "a.button.gold",
          { href: linkTo(one.position), onclick: closeDialog },
          "Open this position",
        ),
      ),
    ),
    one.sheet && sheet(game, [{ name: one.player, card: one.sheet }]),
  );
}
