// What all views share: questions to the engine, messages, the dialog, and drawing.

import { button } from "./controls.js";
import { h, render } from "./dom.js";
import * as engine from "./engine.js";
import { hasUnsaved } from "./storage.js";

const find = (selector) => document.querySelector(selector);
const dialog = find("dialog");
/** The latest question on each line. */
const lines = new Map();
let wanted, view;

/**
 * What is known of a question: {answer}, {refusal}, {hasFailed} or, until then, nothing. A view
 * calls this as it draws, and is drawn again when there is news. A question that a drawing no
 * longer asks is dropped.
 */
export function lookUp(route, request, { line = route, isExtra = false } = {}) {
  const key = JSON.stringify(request);
  wanted.add(line);
  if (lines.get(line)?.key === key) return lines.get(line).known;
  lines.get(line)?.call.abort();
  const question = { key, isExtra, call: new AbortController(), known: {} };
  lines.set(line, question);
  const settle = (known) => {
    if (lines.get(line) !== question) return;
    question.known = known;
    redraw();
  };
  engine.ask(route, request, { signal: question.call.signal }).then(
    (answer) => settle(answer.error ? { refusal: answer } : { answer }),
    ({ message }) => settle({ hasFailed: true, message }),
  );
  return question.known;
}

/** Asks every question again. */
export function retry() {
  lines.forEach((question) => question.call.abort());
  lines.clear();
  showProblem();
  redraw();
}

/** `next` gives the children of the page, from storage and `lookUp`. */
export function setView(next) {
  view = next;
  redraw();
}

export function redraw() {
  const [main, focused] = [find("main"), document.activeElement];
  wanted = new Set();
  render(main, [view()]);
  for (const [line, question] of lines) {
    if (wanted.has(line)) continue;
    question.call.abort();
    lines.delete(line);
  }
  const open = [...lines.values()].filter(({ known }) => !Object.keys(known).length);
  const isWaiting = open.some((question) => !question.isExtra);
  find("#waiting").hidden = !isWaiting;
  main.setAttribute("aria-busy", isWaiting);
  const failed = [...lines.values()].find(({ known }) => known.hasFailed);
  if (failed) showProblem(`${failed.known.message} Your games are safe.`, retry);
  find("#unsaved").hidden = !hasUnsaved();
  if (!focused.isConnected) main.querySelector("[data-home]")?.focus({ preventScroll: true });
}

export function showProblem(words, again) {
  const close = button("×", showProblem, { class: "round", "aria-label": "Dismiss" });
  render(find("#problem"), words ? [h("p", words), again && button("Retry", again), close] : []);
}

/** For screen readers. */
export function speak(words) {
  if (find("#spoken").textContent !== words) find("#spoken").textContent = words;
}

/** Opens the dialog, or draws it anew if it is open. */
export function openDialog(title, ...content) {
  const close = button("×", closeDialog, { class: "round", "aria-label": "Close" });
  const head = h("header", h("h2", { id: "dialog-title" }, title), close);
  if (!dialog.open) render(dialog, []);
  render(dialog, [h("div", head, content)]);
  if (!dialog.open) dialog.showModal();
}

export const closeDialog = () => dialog.close();
/** An action that closes the dialog first. */
export const closing =
  (action) =>
  (...values) => (closeDialog(), action(...values));
dialog.addEventListener("click", (event) => event.target === dialog && closeDialog());

/** A refusal or a setback, with a button if a table that is quick to build would mend it. */
export function setback(game, { error, build }) {
  const offer = build && button("Build it", () => buildTable(game, build));
  return h("div.warning", h("p", error), offer);
}

async function buildTable(game, { goal, up_to }) {
  const call = new AbortController();
  const onProgress = ({ share }) =>
    call.signal.aborted ||
    openDialog(
      "Building the table",
      h("progress", { value: share, "aria-label": "Progress" }),
      h("p.note", `${Math.floor(100 * share)}% done. It is built once, and then kept.`),
      h("div.actions", button("Stop", closeDialog)),
    );
  onProgress({ share: 0 });
  dialog.addEventListener("close", () => call.abort(), { once: true });
  const answer = await engine
    .ask("build", { game, goal, up_to }, { signal: call.signal, onProgress })
    .catch(({ message }) => ({ error: message }));
  if (call.signal.aborted) return;
  closeDialog();
  if (answer.error) showProblem(answer.error, () => buildTable(game, { goal, up_to }));
  else retry();
}
