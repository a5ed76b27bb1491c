// Review: what was luck in a game, and what was given away.

import { journey } from "./charts.js";
import { button, capital, panel, segments } from "./controls.js";
import { heldOf, smallDice, tray } from "./dice.js";
import { h } from "./dom.js";
import { currentRecord, resume } from "./play.js";
import { linkTo } from "./position.js";
import { sheet } from "./sheet.js";
import {
  ask,
  closeDialog,
  draw,
  isStale,
  openDialog,
  recall,
  remember,
  saveRecord,
  showProblem,
  speak,
} from "./shell.js";

const EXAMPLE =
  "game: dice-poker\nAnn: 13244 keep 44, 44156 keep 44, 44421 fours\nBob: 23456 large-straight";
const MOST_BYTES = 64 * 1024;
const wide = matchMedia("(min-width: 700px)");
wide.onchange = show;

/** What is typed, and the record that `review` is of. */
let { text, record } = recall("review", { text: "", record: null });
let review, seat;

export function open(catalog, keys) {
  history.replaceState(null, "", "#review");
  if (keys.get("from") === "play" && currentRecord()) {
    review = null;
    submit(currentRecord());
  } else if (record && !review) load(record);
  show();
}

function type(typed) {
  text = typed;
  remember("review", { text, record });
  show();
}

function submit(typed) {
  type(typed);
  load(typed);
}

async function load(typed) {
  showProblem();
  try {
    review = await ask("page/review", { record: typed }, "review");
    record = typed;
    seat = Math.max(
      review.players.findIndex(({ bot }) => !bot),
      0,
    );
    speak(`Review of ${review.title}. ${review.players[seat].summary}`);
    scrollTo({ top: 0 });
  } catch (error) {
    if (isStale(error)) return;
    review = record = null;
    showProblem(error);
  }
  type(text);
}

async function openFile({ target: field }) {
  const [file] = field.files;
  if (file?.size > MOST_BYTES)
    showProblem(new Error(`${file.name} is too large for a game record.`));
  else if (file) submit(decode(new Uint8Array(await file.arrayBuffer())));
  field.value = "";
}

// Windows editors save as UTF-16, or in their own code page.
function decode(bytes) {
  try {
    const encoding = { 0xff: "utf-16le", 0xfe: "utf-16be" }[bytes[0]] ?? "utf-8";
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder("windows-1252").decode(bytes);
  }
}

function show() {
  const player = review?.players[seat];
  draw(
    "review",
    player && h("div.column.story", story(player)),
    player && h("div.column.faults", mistakes(player)),
    h("div.column.source", source()),
  );
}

function source() {
  const oninput = (event) => type(event.target.value);
  const field = { rows: 8, spellcheck: "false", autocapitalize: "off", placeholder: EXAMPLE };
  return panel(
    "Game record",
    !review &&
      h("p.note", "See how much of a result was luck. Paste a record, type one, or open a file."),
    h("textarea", { ...field, "aria-label": "Record", value: text, oninput }),
    h(
      "div.actions",
      h("label.button", "Open file", h("input.unseen", { type: "file", onchange: openFile })),
      currentRecord() && button("My game", () => submit(currentRecord())),
      review && button("Save record", () => saveRecord(record)),
      review && !review.finished && button("Play on", () => resume(record)),
      button("Review", () => submit(text), { class: "main" }),
    ),
  );
}

function story(player) {
  const { start, luck, errors, score } = player.figures;
  const figure = (look, label, value) =>
    h("div", { class: look }, h("dt", label), h("dd", value.replace("-", "−")));
  const pick = (chosen) => ((seat = chosen), show());
  const names = review.players.map(({ name }, n) => [n, name]);
  return panel(
    review.title,
    names.length > 1 && segments("Player", names, seat, pick),
    h(
      "dl.figures",
      figure(null, "At the start", start),
      figure("luck", "Luck", luck),
      figure("errors", "Errors", errors),
      figure(null, review.finished ? "Result" : "Expected", score),
    ),
    journey(player, !review.game.boxes, wide.matches ? 660 : 340, showPosition),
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
      h("span.where", `Turn ${one.turn}`, smallDice(review.game, one.dice)),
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
  const { game, players } = review;
  const held = one.best.dice && heldOf(one.dice, one.best.dice);
  openDialog(
    `Turn ${one.turn}, ${one.rolls_left || "no"} ${one.rolls_left === 1 ? "roll" : "rolls"} left`,
    h(
      "div.felt",
      tray(game, one.dice, { held, word: "Best" }),
      h("p.headline", `Played: ${one.played_words}.`),
      h("p.coach", one.verdict),
      h(
        "div.actions",
        h("a.button.gold", { href: linkTo(one.position), onclick: closeDialog }, "Open in Advise"),
      ),
    ),
    one.sheet && sheet(game, [{ name: players[seat].name, card: one.sheet }]),
  );
}
