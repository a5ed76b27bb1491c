// The start: the frame, the theme, the view that the address names, other tabs, taps and keys.

import * as cheatSheet from "./cheat-sheet.js";
import { button, markOffline, panel, withField } from "./controls.js";
import { find, h, render } from "./dom.js";
import { watch } from "./engine.js";
import { readEntry } from "./entries.js";
import { exportAll } from "./files.js";
import * as games from "./games.js";
import { LANGUAGES } from "./languages.js";
import { add } from "./library.js";
import { migrate } from "./migrate.js";
import * as practice from "./practice.js";
import * as review from "./review.js";
import * as rules from "./rules.js";
import * as setup from "./setup.js";
import * as shell from "./shell.js";
import { hasUnsaved, recall, remember, yieldTo } from "./storage.js";
import * as table from "./table.js";
import { _, LANGUAGE } from "./words.js";

/** @type {Record<string, [View, string]>} Each view by its name in the address, with its tab. */
const VIEWS = {
  table: [table, "#table"],
  games: [games, "#games"],
  practice: [practice, "#practice"],
  new: [setup, "#games"],
  review: [review, "#games"],
  rules: [rules, "#games"],
  sheet: [cheatSheet, "#practice"],
};
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;

const system = matchMedia("(prefers-color-scheme: dark)");
/** @type {Catalog | undefined} */
let catalog;
/** @type {View | undefined} */
let view;
/** @type {{x: number, y: number, time: number, control: Element} | null} */
let lastTap = null;
let arrivals = 0;

/** @param {string} tab */
function drawFrame(tab) {
  const tabs = { "#table": _("Table"), "#games": _("Games"), "#practice": _("Practice") };
  const links = Object.entries(tabs).map(([href, name]) => {
    if (href === tab) document.title = `${name} · Rollwise`;
    return h("a", { href, "aria-current": href === tab ? "page" : "false" }, name);
  });
  render(find("nav"), links);
  find("nav").setAttribute("aria-label", _("Views"));
  find("#theme").setAttribute("aria-label", _("Dark theme"));
  find("#waiting").textContent = _("Working it out…");
  render(find("#unsaved"), [
    h("p", _("This browser's storage is full or off. Export before you close this tab.")),
    button(_("Export"), exportAll),
  ]);
}

/** The menu lies unseen over the language's code, which is all that a phone has room for. */
function drawLanguages() {
  /** @param {HTMLInputElement} field */
  function choose(field) {
    remember("language", field.value);
    location.reload();
  }
  const options = LANGUAGES.map(([value, name]) => h("option", { value, lang: value }, name));
  const props = { "aria-label": _("Language"), value: LANGUAGE, onchange: withField(choose) };
  render(find("#language"), [h("span", LANGUAGE), h("select", props, options)]);
  document.documentElement.lang = LANGUAGE;
}

function paint() {
  const isDark = Boolean(recall("dark") ?? system.matches);
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  find("#theme").setAttribute("aria-pressed", String(isDark));
}

function route() {
  if (!catalog) return;
  const [, name = "", id = "", keys] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)/) ?? [];
  const [next, tab] = Object.hasOwn(VIEWS, name) ? VIEWS[name] : VIEWS.table;
  view = next;
  drawFrame(tab);
  shell.closeDialog();
  shell.showProblem();
  view.open(catalog, id, new URLSearchParams(keys));
  shell.setView(view);
  scrollTo(0, 0);
}

function drawStart() {
  const { answer, refusal, failure } = shell.lookUp("games", {});
  catalog = answer;
  if (catalog) queueMicrotask(route);
  if (!refusal && !failure) return h("div");
  const words = h("p", refusal?.error, " ", _("Your games are safe in this browser."));
  const ways = [button(_("Export them"), exportAll), button(_("Try again"), shell.renew)];
  return h("div.narrow", panel(_("Rollwise could not start"), words, h("div.actions", ways)));
}

/**
 * The second tap of a double tap would land on whatever the first put under the finger.
 * @param {MouseEvent} event
 */
function onTap(event) {
  if (!event.isTrusted || !event.detail) return;
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const control = /** @type {Element} */ (event.target).closest("button, a");
  const isSecond =
    lastTap &&
    time - lastTap.time < DOUBLE_TAP_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_PIXELS;
  if (isSecond && !(control === lastTap?.control && control.hasAttribute("data-repeats"))) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = control && { x, y, time, control };
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  // Firefox reports Enter on a link as a click in the corner, so two would pass for a double tap.
  lastTap = null;
  const target = /** @type {Element} */ (event.target);
  const isForField = target.matches("input:not([type=checkbox]), textarea, .panel select");
  if (isForField || event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  // A menu that has the focus would also jump to the choice that starts with this letter.
  if (!shell.isDialogOpen() && view?.key?.(event.key)) event.preventDefault();
}

function onNews() {
  paint();
  view?.hear?.();
  shell.redraw();
}

drawFrame("");
drawLanguages();
paint();
system.onchange = paint;
find("#theme").onclick = () => {
  const isDark = document.documentElement.dataset.theme !== "dark";
  remember("dark", isDark === system.matches ? null : isDark);
  paint();
};
watch((engine) => {
  const { status, share } = engine;
  const bar = share != null && h("progress", { value: share, "aria-label": status });
  render(find("#status"), status ? [h("p", status), bar] : []);
  markOffline(engine);
  const hasNewTable = engine.arrivals > arrivals;
  arrivals = engine.arrivals;
  if (hasNewTable) shell.renew();
  else if (view) shell.redraw();
});
migrate();
shell.setView({ draw: drawStart });
addEventListener("click", onTap, { capture: true });
// Whatever the player does next, what failed is tried again.
for (const type of ["click", "keyup", "online"]) addEventListener(type, shell.retry);
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
addEventListener("storage", (event) => {
  // A game that went on both there and, unsaved, here is now two games.
  const unsaved = readEntry(yieldTo(event.key));
  if (unsaved) add(unsaved);
  onNews();
});
// A tab that was asleep has heard nothing from the others.
document.addEventListener("visibilitychange", () => document.hidden || onNews());
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
