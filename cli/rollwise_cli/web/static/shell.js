// What all views share: questions to the engine, messages, the dialog, and drawing.

import { button } from "./controls.js";
import { find, h, render } from "./dom.js";
import * as engine from "./engine.js";
import { hasUnsaved } from "./storage.js";
import { messageOf } from "./values.js";
import { _, percent, worded } from "./words.js";

/**
 * @typedef {object} Question
 * @property {string} key
 * @property {boolean} isExtra Whether the page is ready without its answer.
 * @property {Known<unknown>} known
 * @property {() => void} send
 * @property {AbortController} [call] While it is out.
 */

const dialog = /** @type {HTMLDialogElement} */ (find("dialog"));
/** @type {Map<string, Question>} The latest question on each line. */
const lines = new Map();
/** @type {Set<string>} The lines that the last drawing used. */
let wanted = new Set();
/** @type {Pick<View, "draw" | "renew">} */
let view;
let errands = 0;

/**
 * @template {Route} R
 * @param {R} route @param {object} request @param {Parameters<typeof engine.ask>[2]} [options]
 * @returns {Promise<Known<Answers[R]>>}
 */
const fetchKnown = (route, request, options) =>
  engine
    .ask(route, { ...request, as_data: true, you: _("You"), opponent: _("Opponent") }, options)
    .then(worded)
    .then(
      (answer) => (answer.error ? { refusal: answer } : { answer }),
      (error) => ({ failure: messageOf(error) }),
    );

/**
 * What is known of a question. A view calls this as it draws, and is drawn again when there is
 * news. A question that a drawing no longer asks is dropped.
 *
 * An answer that changes what is stored goes to `take` instead, outside any drawing. It is not
 * kept here, so after `take` the view must have no more need to ask.
 * @template {Route} R
 * @param {R} route @param {object} request
 * @param {{line?: string, isExtra?: boolean, take?: (known: Known<Answers[R]>) => void}} [options]
 * @returns {Known<Answers[R]>}
 */
export function lookUp(route, request, { line = route, isExtra = false, take } = {}) {
  const key = JSON.stringify([route, request]);
  const last = lines.get(line);
  wanted.add(line);
  if (last?.key === key) return /** @type {Known<Answers[R]>} */ (last.known);
  last?.call?.abort();
  /** @type {Question} */
  const question = { key, isExtra, known: {}, send };
  async function send() {
    question.call = new AbortController();
    const known = await fetchKnown(route, request, { signal: question.call.signal });
    if (lines.get(line) !== question) return;
    Object.assign(question, { known, call: undefined });
    if (take && !known.failure) {
      lines.delete(line);
      take(known);
    }
    redraw();
  }
  lines.set(line, question);
  send();
  return {};
}

/**
 * Asks once, for a tap that has to wait for the answer.
 * @template {Route} R @param {R} route @param {object} request
 */
export async function ask(route, request) {
  errands++;
  redraw();
  const known = await fetchKnown(route, request);
  errands--;
  // The caller acts on the answer first, so the page is never seen to be idle in between.
  setTimeout(redraw);
  return known;
}

/** @param {Known<unknown>} known */
export const troubleOf = ({ refusal, failure }) => refusal?.error ?? failure;

/** Asks again what the engine failed to answer. */
export function retry() {
  const failed = [...lines.values()].filter(({ known, call }) => known.failure && !call);
  for (const question of failed) question.send();
  if (failed.length) showWaiting();
}

/** Forgets every answer. */
export function renew() {
  for (const question of lines.values()) question.call?.abort();
  lines.clear();
  view.renew?.();
  redraw();
}

/** @param {typeof view} next */
export function setView(next) {
  view = next;
  redraw();
}

export function redraw() {
  const [main, focused] = [find("main"), document.activeElement];
  wanted = new Set();
  render(main, [drawing()]);
  for (const [line, question] of lines) {
    if (wanted.has(line)) continue;
    question.call?.abort();
    lines.delete(line);
  }
  showWaiting();
  const failure = [...lines.values()].find(({ known }) => known.failure)?.known.failure;
  const notice = [h("p", failure, " ", _("Your games are safe.")), button(_("Retry"), retry)];
  render(find("#failed"), failure ? notice : []);
  find("#unsaved").hidden = !hasUnsaved();
  if (!focused?.isConnected) find("main [data-home]")?.focus({ preventScroll: true });
}

/** What is stored may be damaged in any way, and must not leave a blank page. */
function drawing() {
  try {
    return view.draw();
  } catch (error) {
    reportError(error);
    return h("p.warning.narrow", _("This cannot be shown. Your games are safe under Games."));
  }
}

function showWaiting() {
  const isWaiting = errands > 0 || [...lines.values()].some((one) => one.call && !one.isExtra);
  find("#waiting").hidden = !isWaiting;
  find("main").setAttribute("aria-busy", String(isWaiting));
}

/**
 * Says why a tap did nothing. Without words, it takes the message away.
 * @param {string} [words] @param {Child} [way] A button that helps.
 */
export function showProblem(words, way) {
  const close = button("×", showProblem, { class: "round", "aria-label": _("Dismiss") });
  render(find("#problem"), words ? [h("p", words), way, close] : []);
}

/** @param {string} words For screen readers. */
export function speak(words) {
  if (find("#spoken").textContent !== words) find("#spoken").textContent = words;
}

/**
 * Opens the dialog, or draws it anew if it is open.
 * @param {string} title @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const close = button("×", closeDialog, { class: "round", "aria-label": _("Close") });
  const head = h("header", h("h2", { id: "dialog-title" }, title), close);
  if (!dialog.open) render(dialog, []);
  render(dialog, [h("div", head, content)]);
  if (!dialog.open) dialog.showModal();
}

export const closeDialog = () => dialog.close();
export const isDialogOpen = () => dialog.open;

/**
 * An action that closes the dialog first.
 * @param {() => void} action
 */
export const closing = (action) => () => {
  closeDialog();
  action();
};

dialog.addEventListener("click", (event) => event.target === dialog && closeDialog());

/**
 * A refusal or a setback, with a button if a table that is quick to build would mend it.
 * @param {object} game The keys that name the game in a request.
 * @param {Refusal} refusal
 */
export function setback(game, { error, code, build }) {
  const request = { ...game, goal: build?.goal, up_to: build?.up_to };
  const offer = build && button(_("Build it"), () => buildTable(request));
  const again = code === "not-on-device" && button(_("Retry"), renew);
  return h("div.warning", h("p", error), offer, again);
}

/** @param {object} request */
async function buildTable(request) {
  const call = new AbortController();
  /** @param {{share: number}} step */
  function onProgress({ share }) {
    if (call.signal.aborted) return;
    const done = percent(Math.floor(100 * share) / 100, 0);
    openDialog(
      _("Building the table"),
      h("progress", { value: share, "aria-label": _("Progress") }),
      h("p.note", _("{share} done. It is built once, and then kept.", { share: done })),
      h("div.actions", button(_("Stop"), closeDialog)),
    );
  }
  showProblem();
  onProgress({ share: 0 });
  dialog.addEventListener("close", () => call.abort(), { once: true });
  const known = await fetchKnown("build", request, { signal: call.signal, onProgress });
  if (call.signal.aborted) return;
  closeDialog();
  const again = button(_("Retry"), () => buildTable(request));
  if (known.answer) renew();
  else showProblem(troubleOf(known), again);
}
