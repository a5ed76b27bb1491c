// The list of games, and the files that take them in and out.

import { button, downloadsPanel, panel, withField } from "./controls.js";
import { confirmDelete } from "./dialogs.js";
import { h } from "./dom.js";
import { typedEntry } from "./entries.js";
import { exportAll, importFile } from "./files.js";
import { add, all, noteReview, remove, whyUnread } from "./library.js";
import { progress } from "./progress.js";
import { startDraft } from "./review.js";
import { ask, redraw, showProblem, troubleOf } from "./shell.js";
import { fingerprint, messageOf } from "./values.js";
import { _, dateAndTime, named, ngettext } from "./words.js";

const PAGE = 20;

/** @type {Catalog} */
let catalog;
let count = PAGE;
let notice = "";

/** @param {Catalog} offered */
export function open(offered) {
  [catalog, count, notice] = [offered, PAGE, ""];
}

/** @param {string} id @param {Rules | null} [rules] */
function nameOf(id, rules) {
  if (typeof rules?.name === "string") return named("game", rules.name);
  return catalog.games.find((game) => game.id === id)?.name ?? id;
}

/** @param {HTMLInputElement} field */
async function openFiles(field) {
  const [files, before] = [[...(field.files ?? [])], all().length];
  field.value = "";
  showProblem();
  for (const file of files) {
    const record = await importFile(file).catch((error) => showProblem(messageOf(error)));
    const id = record && (await importRecord(file.name, record));
    if (id && files.length === 1) return location.assign(`#review/${id}`);
    if (id && record) await review(id, record);
  }
  notice = _("Games added: {count}.", { count: all().length - before });
  redraw();
}

/**
 * Adds the text only if the engine reads it as a record.
 * @param {string} name @param {string} record
 */
async function importRecord(name, record) {
  const known = await ask("game", { record, game: catalog.default });
  if (known.answer) return add(typedEntry(record, fingerprint(record.trim())));
  const edit = known.refusal && button(_("Edit it"), () => startDraft(record));
  const cause = troubleOf(known) ?? "";
  showProblem(_("{name} was not imported. {cause}", { name, cause }), edit);
  return null;
}

/** @param {string} id @param {string} record */
async function review(id, record) {
  const { answer } = await ask("review", { record, game: catalog.default });
  if (answer) noteReview(id, record, answer);
}

export function draw() {
  const entries = all();
  const file = { type: "file", multiple: true, onchange: withField(openFiles) };
  const hidden = entries.length - count;
  function more() {
    count += 5 * PAGE;
    redraw();
  }
  return h(
    "div.games",
    { key: "games" },
    h(
      "div.column",
      h("a.button.main", { href: "#new", "data-home": true }, _("New game")),
      panel(
        _("Your games"),
        h("ol.list", entries.slice(0, count).map(row)),
        !entries.length && h("p.note", _("Every game that you start is kept here.")),
        hidden > 0 &&
          button(ngettext("{count} more", "{count} more", hidden), more, { class: "quiet" }),
      ),
    ),
    h(
      "div.column",
      progress(nameOf),
      downloadsPanel(catalog.games),
      panel(
        _("Files"),
        h("p.note", _("Games are stored in this browser only. Export keeps a copy of them all.")),
        notice && h("p.warning", { role: "status" }, notice),
        h(
          "div.actions",
          button(_("Export"), exportAll),
          h("label.button", _("Import"), h("input.unseen", file)),
          h("a.button", { href: "#review" }, _("Type a record")),
        ),
      ),
    ),
  );
}

/** @param {Entry | Unread} entry */
function describe(entry) {
  const href = `#table/${entry.id}`;
  if (!entry.state) return { title: _("Cannot be opened"), words: whyUnread(entry), href };
  const { state, rules, seen, reviewed, changed } = entry;
  const when = dateAndTime(changed);
  if (state.text !== undefined) {
    const title = reviewed ? _("Record of {game}", { game: nameOf(reviewed.game) }) : _("Record");
    const words = state.text.trim().split("\n").at(-1)?.slice(0, 60);
    return { title, words, when, href: `#review/${entry.id}` };
  }
  const game = nameOf(state.game, rules);
  const title = state.position ? _("{game}, a position", { game }) : game;
  // A game that has not been opened since it was migrated has not been added up.
  if (!seen) {
    const words = state.position?.card ?? state.record?.match(/^players: (.*)/m)?.[1];
    return { title, words, when, href };
  }
  const { players, result, seat } = seen.table;
  const scores = players.map(({ name, card }) => `${name} ${card?.total ?? ""}`.trim());
  const turn = players[seat].card?.turn;
  const round = (state.rounds?.length ?? 0) + 1;
  const stage = result ?? (turn ? _("Turn {turn}", { turn }) : _("Round {round}", { round }));
  return { title, words: scores.join(" · "), when: `${when} · ${stage}`, href };
}

/** @param {Entry | Unread} entry */
function row(entry) {
  const { title, words = "", when, href } = describe(entry);
  function erase() {
    remove(entry.id);
    redraw();
  }
  const label = { class: "quiet", "aria-label": _("Delete {game}", { game: title }) };
  return h(
    "li",
    h("a", { href }, h("b", title), h("span", words), h("small", when)),
    button(_("Delete"), () => confirmDelete(`${title}. ${words}`, erase), label),
  );
}
