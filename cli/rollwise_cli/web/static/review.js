// Review: what was luck in a game, and what was given away.

import { journey } from "./charts.js";
import { button, figure, menu, panel, segments, withField } from "./controls.js";
import { smallDice, tray } from "./dice.js";
import { rerollsLeft } from "./dock.js";
import { h } from "./dom.js";
import { newEntry, typedEntry } from "./entries.js";
import { saveRecord } from "./files.js";
import { add, load, noteReview, save } from "./library.js";
import { gameInLink, linkTo } from "./links.js";
import { sheet } from "./sheet.js";
import { closeDialog, lookUp, openDialog, redraw, setback, speak } from "./shell.js";
import { heldOf } from "./turn.js";
import { fingerprint } from "./values.js";
import { _ } from "./words.js";

const EXAMPLE =
  "game: dice-poker\nAnn: 13244 keep 44, 44156 keep 44, 44421 fours\nBob: 23456 large-straight";
const wide = matchMedia("(min-width: 700px)");
wide.onchange = () => redraw();

/** @type {Catalog} */
let catalog;
let id = "";
let seat = -1;
/** Text from a file that is no record yet. It is stored only once it is edited. */
let draft = "";
/** @type {string | undefined} The typed text under review, which the field may have left behind. */
let submitted;
/** @type {Known<Review> & {key?: string}} */
let reviewed = {};

/** @param {Catalog} offered @param {string} asked */
export function open(offered, asked) {
  [catalog, id, seat, reviewed] = [offered, asked, -1, {}];
  if (asked !== "draft") draft = "";
  submitted = load(id)?.state?.text ?? draft;
}

export function renew() {
  reviewed = {};
}

/** @param {string} text */
export function startDraft(text) {
  draft = text;
  location.assign("#review/draft");
}

/** @param {string} text */
function type(text) {
  const stored = load(id);
  const entry = stored?.state && stored.state.text !== undefined ? stored : typedEntry("");
  id = entry.id;
  save({ ...entry, changed: Date.now(), state: { ...entry.state, text }, reviewed: null });
  if (entry !== stored) history.replaceState(null, "", `#review/${id}`);
  redraw();
}

/**
 * The record's own game first, since it may have rules that are not on offer.
 * @param {string} record @param {object} named The game that it is taken for, if it names none.
 * @returns {{game?: Game, review?: Review, refusal?: Refusal, keys: object}}
 */
function lookUpReview(record, named) {
  const { answer: game, refusal } = lookUp("game", { ...named, record });
  if (!game) return { refusal, keys: named };
  const keys = { game: game.id, rules: game.data };
  const key = fingerprint([keys, record]);
  if (reviewed.key === key)
    return { game, review: reviewed.answer, refusal: reviewed.refusal, keys };
  /** @param {Known<Review>} known */
  function take(known) {
    reviewed = { ...known, key };
    if (known.answer) noteReview(id, record, known.answer);
  }
  lookUp("review", { ...keys, record }, { take });
  return { game, keys };
}

export function draw() {
  const entry = load(id);
  const { record = submitted, text = draft } = entry?.state ?? {};
  const named = { game: entry?.state?.game || catalog.default, rules: entry?.state && entry.rules };
  const { game, review, refusal, keys } = record ? lookUpReview(record, named) : { keys: named };
  const players = review?.players ?? [];
  const player = players[seat] ?? players.find(({ bot }) => !bot) ?? players[0];
  if (review) {
    speak(_("Review of {game}. {summary}", { game: review.title, summary: player.summary }));
  }
  const line = refusal?.line ? record?.split(/\r\n?|\n/)[refusal.line - 1] : null;
  const trouble =
    refusal && h("div.fault", { role: "alert" }, setback(keys, refusal), line && h("pre", line));
  const unfinished = review && !review.finished && text === submitted ? game : undefined;
  const played = entry?.state?.record;
  return h(
    "div.review",
    { key: "review" },
    game && review && h("div.column.story", story(game, review, player)),
    game && review && h("div.column.faults", mistakes(game, player)),
    h("div.column.source", played ? [trouble, ways(played)] : typed(text, trouble, unfinished)),
  );
}

/** @param {string} record */
const ways = (record) =>
  h(
    "div.actions",
    h("a.button", { href: `#table/${id}` }, _("Back to the game")),
    button(_("Save record"), () => saveRecord(record)),
  );

/** @param {string} text @param {Child} trouble @param {Game} [unfinished] */
function typed(text, trouble, unfinished) {
  const oninput = withField((field) => type(field.value));
  const field = { rows: 8, spellcheck: "false", autocapitalize: "off", placeholder: EXAMPLE };
  function submit() {
    submitted = text;
    redraw();
    scrollTo(0, 0);
  }
  /** @param {Game} game */
  function playOn(game) {
    const entry = newEntry(game, { record: text }, { coach: true }, fingerprint([id, text]));
    location.hash = `table/${add(entry)}`;
  }
  return panel(
    _("Game record"),
    !submitted && h("p.note", _("See how much of a result was luck. Paste a record, or type one.")),
    trouble,
    h("textarea", { ...field, "aria-label": _("Record"), value: text, oninput }),
    h(
      "div.actions",
      button(_("Save record"), () => saveRecord(text), { off: !text }),
      unfinished && button(_("Play on"), () => playOn(unfinished)),
      button(_("Review"), submit, { class: "main", off: !text.trim() }),
    ),
  );
}

/** @param {Game} game @param {Review} review @param {Reviewed} player */
function story(game, review, player) {
  const { start, luck, errors, score } = player.figures;
  /** @param {string} value */
  const withMinus = (value) => value.replace("-", "−");
  /** @param {number} chosen */
  function pick(chosen) {
    seat = chosen;
    redraw();
  }
  /** @type {Choice<number>[]} */
  const names = review.players.map(({ name }, n) => [n, name]);
  const picker = names.length > 3 ? menu : segments;
  return panel(
    review.title,
    names.length > 1 && picker(_("Player"), names, review.players.indexOf(player), pick),
    h(
      "dl.figures",
      figure(_("At the start"), withMinus(start)),
      figure(_("Luck"), withMinus(luck), "luck"),
      figure(_("Errors"), withMinus(errors), "errors"),
      figure(review.finished ? _("Result") : _("Expected"), withMinus(score)),
    ),
    journey(player, !game.boxes, wide.matches ? 660 : 340, (one) => showPosition(game, one)),
    h(
      "p.legend",
      h("span", _("Expected result")),
      h("span.luck", _("By luck alone")),
      h("span.errors", _("Lost to errors")),
    ),
  );
}

/** @param {Game} game @param {Reviewed} player */
function mistakes(game, { decisions, summary, grade }) {
  const worst = decisions.filter(({ loss }) => loss).sort((a, b) => b.loss - a.loss);
  const items = worst.map((one) => {
    const instead = one.kind
      ? _("Best: {move}", { move: one.best_words })
      : _("Fewer points, but best to win");
    const label = [
      h("span.where", _("Turn {turn}", { turn: one.turn }), smallDice(game, one.dice)),
      h("span.what", h("span", one.played_words), h("small", instead)),
      h("span.cost", { class: one.kind ? null : "gamble" }, `−${one.cost}`),
    ];
    const show = () => showPosition(game, one);
    return h("li", button(label, show));
  });
  return panel(
    _("Mistakes"),
    h("p.note", summary, " ", grade && h("span.badge", _("Grade: {grade}", { grade }))),
    h("ol.mistakes", items),
  );
}

/** @param {Game} game @param {Decision} one */
function showPosition(game, one) {
  const held = one.best.dice && heldOf(one.dice, one.best.dice);
  const link = {
    href: linkTo({ ...one.position, ...gameInLink(game, catalog) }),
    onclick: closeDialog,
  };
  openDialog(
    _("Turn {turn}: {rerolls}", { turn: one.turn, rerolls: rerollsLeft(one.rolls_left) }),
    h(
      "div.felt",
      tray(game, one.dice, { held, word: _("Best") }),
      h("p.headline", _("Played: {move}.", { move: one.played_words })),
      h("p.coach", one.verdict),
      h("p.prompt", one.reasons?.join(" ")),
      h("div.actions", h("a.button.gold", link, _("Open this position"))),
    ),
    one.sheet && sheet(game, [{ name: one.player, card: one.sheet }]),
  );
}
