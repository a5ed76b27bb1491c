// What all views share: the server, the browser's storage, messages and the dialog.

import { h, render } from "./dom.js";
import * as engine from "./engine.js";

const find = (selector) => document.querySelector(selector);
const dialog = find("dialog");
const asking = new Map();

/** The server's answer. A newer question on the same line rejects this one with an AbortError. */
export async function ask(path, body, line = Symbol()) {
  hangUp(line);
  const call = new AbortController();
  asking.set(line, call);
  showWaiting();
  try {
    const answer = await engine.ask(path.split("/")[1], body, { signal: call.signal });
    call.signal.throwIfAborted();
    if (answer.error) throw new Error(answer.error);
    return answer;
  } finally {
    if (asking.get(line) === call) asking.delete(line);
    showWaiting();
  }
}

export const hangUp = (line) => asking.get(line)?.abort();
export const isStale = (error) => error.name === "AbortError";

function showWaiting() {
  // The chart says so in its own place, and nothing has to wait for it.
  const isWaiting = [...asking.keys()].some((line) => line !== "odds");
  find("#waiting").hidden = !isWaiting;
  find("main").setAttribute("aria-busy", isWaiting);
}

export function showProblem(error) {
  if (error && isStale(error)) return;
  const close = h("button.round", { "aria-label": "Dismiss", onclick: () => showProblem() }, "×");
  render(find("#problem"), error ? [h("p", error.message), close] : []);
}

/** For screen readers. */
export function speak(words) {
  find("#spoken").textContent = words;
}

// Storage can be full or switched off, and the page must work all the same.
export function recall(key, otherwise) {
  try {
    return JSON.parse(localStorage.getItem(`rollwise.${key}`)) ?? otherwise;
  } catch {
    return otherwise;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(`rollwise.${key}`, JSON.stringify(value));
  } catch (error) {
    console.warn("This browser keeps nothing over a reload.", error);
  }
}

export function openDialog(title, ...content) {
  const close = h("button.round", { "aria-label": "Close", onclick: closeDialog }, "×");
  const head = h("header", h("h2", { id: "dialog-title" }, title), close);
  render(dialog, [h("div", { key: Symbol() }, head, content)]);
  dialog.showModal();
}

export const closeDialog = () => dialog.close();
dialog.addEventListener("click", (event) => event.target === dialog && closeDialog());

/** Draws a view, unless the player has since gone to another. */
export function draw(view, ...children) {
  if (document.body.dataset.view !== view) return;
  render(find("main"), [h(`div.${view}`, { key: view }, children)]);
}

export function saveRecord(record) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([record], { type: "text/plain" }));
  link.download = "rollwise-game.txt";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
