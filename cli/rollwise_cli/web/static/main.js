// The start: the theme, the view that the address names, other tabs, taps and keys.

import { button, markOffline, panel } from "./controls.js";
import { h, render } from "./dom.js";
import { watch } from "./engine.js";
import { exportAll } from "./files.js";
import * as games from "./games.js";
import { add } from "./library.js";
import { migrate } from "./migrate.js";
import * as practice from "./practice.js";
import * as review from "./review.js";
import * as setup from "./setup.js";
import { closeDialog, lookUp, redraw, retry, setView, showProblem } from "./shell.js";
import { hasUnsaved, recall, remember, yieldTo } from "./storage.js";
import * as table from "./table.js";

/** Each view by its name in the address, with the tab that it belongs to. */
const VIEWS = new Map([
  ["table", [table, "#table"]],
  ["games", [games, "#games"]],
  ["practice", [practice, "#practice"]],
  ["new", [setup, "#games"]],
  ["review", [review, "#games"]],
]);
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 24;

const themeButton = document.querySelector("#theme");
const system = matchMedia("(prefers-color-scheme: dark)");
let catalog, view, lastTap;

function paint() {
  const isDark = recall("dark") ?? system.matches;
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  themeButton.setAttribute("aria-pressed", Boolean(isDark));
}

function route() {
  if (!catalog) return;
  const [, name, id, keys] = location.hash.match(/^#?([^/?]*)\/?([^?]*)\??(.*)/);
  const [next, tab] = VIEWS.get(name) ?? VIEWS.get("table");
  view = next;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === tab ? "page" : "false");
    if (link.hash === tab) document.title = `${link.textContent} · Rollwise`;
  }
  closeDialog();
  showProblem();
  view.open(catalog, id, new URLSearchParams(keys));
  setView(view.draw);
  scrollTo(0, 0);
}

function loading() {
  const { answer, refusal, hasFailed } = lookUp("games", {});
  catalog = answer;
  if (catalog) queueMicrotask(route);
  if (!refusal && !hasFailed) return h("div");
  const words = `${refusal?.error ?? ""} Your games are safe in this browser.`;
  const ways = h("div.actions", button("Export them", exportAll), button("Try again", retry));
  return h("div.narrow.failed", panel("Rollwise could not start", h("p", words), ways));
}

// The second tap of a double tap would land on whatever the first put under the finger.
function onTap(event) {
  if (!event.isTrusted || !event.detail) return;
  const { clientX: x, clientY: y, timeStamp: time } = event;
  const control = event.target.closest("button, a");
  const isSecond =
    lastTap &&
    time - lastTap.time < DOUBLE_TAP_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < DOUBLE_TAP_PIXELS;
  if (isSecond && !(control === lastTap.control && control.hasAttribute("data-repeats"))) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = control && { x, y, time, control };
}

function onKey(event) {
  // Firefox reports Enter on a link as a click in the corner, so two would pass for a double tap.
  lastTap = null;
  const isForField = event.target.matches("input:not([type=checkbox]), textarea, .panel select");
  if (isForField || event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  // A menu that has the focus would also jump to the choice that starts with this letter.
  if (!document.querySelector("dialog").open && view?.key?.(event.key)) event.preventDefault();
}

function onNews() {
  paint();
  view?.hear?.();
  redraw();
}

paint();
system.onchange = paint;
themeButton.onclick = () => {
  const isDark = document.documentElement.dataset.theme !== "dark";
  remember("dark", isDark === system.matches ? null : isDark);
  paint();
};
document.querySelector("#unsaved button").onclick = exportAll;
watch(({ status, share, offline }) => {
  const bar = share != null && h("progress", { value: share, "aria-label": status });
  render(document.querySelector("#status"), status ? [h("p", status), bar] : []);
  markOffline(offline);
  if (view) redraw();
});
migrate();
setView(loading);
addEventListener("click", onTap, { capture: true });
addEventListener("keydown", onKey);
addEventListener("hashchange", route);
addEventListener("storage", (event) => {
  // A game that went on both there and, unsaved, here is now two games.
  const unsaved = yieldTo(event.key);
  if (unsaved?.state) add(unsaved);
  onNews();
});
// A tab that was asleep has heard nothing from the others.
document.addEventListener("visibilitychange", () => document.hidden || onNews());
addEventListener("beforeunload", (event) => hasUnsaved() && event.preventDefault());
