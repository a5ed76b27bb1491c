// The start: the theme, the view that the address names, and the keyboard.

import * as advise from "./advise.js";
import * as play from "./play.js";
import * as review from "./review.js";
import { ask, closeDialog, recall, remember, showProblem } from "./shell.js";

const views = new Map(Object.entries({ advise, play, review }));
const themeButton = document.querySelector("#theme");
const system = matchMedia("(prefers-color-scheme: dark)");

function paint(isDark = recall("dark", system.matches)) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  themeButton.setAttribute("aria-pressed", isDark);
}

function route(catalog) {
  const [, asked, keys] = location.hash.match(/^#?([^?]*)\??(.*)/);
  const name = views.has(asked) ? asked : "advise";
  document.body.dataset.view = name;
  for (const link of document.querySelectorAll("nav a")) {
    link.setAttribute("aria-current", link.hash === `#${name}` ? "page" : "false");
    if (link.hash === `#${name}`) document.title = `${link.textContent} · Rollwise`;
  }
  closeDialog();
  showProblem();
  scrollTo({ top: 0, behavior: "instant" });
  views.get(name).open(catalog, new URLSearchParams(keys));
}

function onKey(event) {
  const isForField = event.target.matches("input:not([type=checkbox]), textarea, .panel select");
  if (isForField || event.altKey || event.ctrlKey || event.metaKey || event.repeat) return;
  if (document.querySelector("dialog").open) return;
  views.get(document.body.dataset.view).key?.(event);
}

paint();
system.onchange = () => paint();
themeButton.onclick = () => {
  const isDark = document.documentElement.dataset.theme !== "dark";
  remember("dark", isDark === system.matches ? null : isDark);
  paint(isDark);
};

ask("page/games", {}).then((catalog) => {
  addEventListener("hashchange", () => route(catalog));
  addEventListener("keydown", onKey);
  route(catalog);
}, showProblem);
