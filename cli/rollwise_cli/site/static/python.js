// The worker that runs Python, and the line of questions that wait for it.

import contents from "./contents.js";
import { keepSolved } from "./solved.js";
import { remark, report } from "./status.js";
import { cutOff, engineFiles } from "./stock.js";
import { _, LANGUAGE } from "./words.js";

/**
 * @typedef {{route: string, request: object, names: string[], signal?: AbortSignal,
 *   onProgress?: (step: Work) => void}} Query `names` are the tables that can be had.
 * @typedef {{answer: Partial<Refusal>, wants: string | null}} Reply
 * @typedef {Query & {resolve: (reply: Reply) => void, reject: (error: unknown) => void}} Job
 */

/**
 * The higher its number, the longer a question may take, and the more it gives way to others.
 * @type {Record<string, number>}
 */
const SLOWNESS = { advise: 1, review: 1, problem: 1, odds: 2, trend: 2 };

/** @param {Query} question */
const slowness = (question) => SLOWNESS[question.route] ?? 0;

export class Python {
  #tables;
  /** @type {Job[]} */
  #waiting = [];
  /** @type {Job | null} */
  #running = null;
  /** @type {Worker | null} */
  #worker = null;
  /** @type {"stopped" | "starting" | "ready"} */
  #phase = "stopped";
  /** @type {number | undefined} */
  #timer;
  #startedAt = 0;
  #startTook = 0;

  /** @param {Map<string, Blob>} tables */
  constructor(tables = new Map()) {
    this.#tables = tables;
  }

  /**
   * Asks a worker of its own, so that minutes of work neither hold up the score pad nor start again.
   * @param {Query} question
   */
  askAside(question) {
    const other = new Python(this.#tables);
    return other.ask(question).finally(() => other.#stop());
  }

  /**
   * `wants` names a table that the answer had to do without.
   * @param {Query} question @returns {Promise<Reply>}
   */
  ask(question) {
    return new Promise((resolve, reject) => {
      const { signal } = question;
      signal?.throwIfAborted();
      signal?.addEventListener("abort", () => {
        reject(signal.reason);
        this.#next();
      });
      this.#waiting.push({ ...question, resolve, reject });
      this.#next();
    });
  }

  /** @param {string} name @param {Blob} blob */
  addTable(name, blob) {
    this.#tables.set(name, blob);
  }

  async start() {
    this.#phase = "starting";
    try {
      const files = await engineFiles();
      report({ work: { task: _("Starting"), share: null } });
      this.#startedAt = performance.now();
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      // The worker reports its own faults, so this means that its script did not arrive.
      this.#worker.onerror = () => this.#fail(cutOff());
      this.#worker.postMessage({ files, contents: JSON.stringify(contents) });
    } catch (error) {
      this.#fail(error);
    }
  }

  #next() {
    this.#waiting = this.#waiting.filter((question) => !question.signal?.aborted);
    const [question] = this.#waiting.sort((a, b) => slowness(a) - slowness(b));
    if (!question || this.#phase === "starting") return;
    if (!this.#worker) {
      this.start();
    } else if (!this.#running) {
      this.#running = question;
      this.#waiting.shift();
      const { route, names } = question;
      const request = JSON.stringify(question.request);
      this.#worker.postMessage({ route, request, names, tables: this.#tables });
    } else if (this.#running.signal?.aborted || slowness(this.#running) > slowness(question)) {
      // Python can be stopped only by ending its worker. So wait as long as a new one would take.
      this.#timer ??= setTimeout(() => this.#interrupt(), this.#startTook);
    }
  }

  /** @param {FromPython} message */
  #hear({ progress, reply, solved, fault }) {
    if (progress) this.#showProgress(progress);
    else if (reply) this.#finish(reply, solved);
    else if (fault) this.#meetFault(fault);
    else this.#beReady();
    this.#next();
  }

  /** @param {Work} work */
  #showProgress(work) {
    const isWanted = !this.#running?.signal?.aborted;
    if (isWanted) this.#running?.onProgress?.(work);
    // The engine names its tasks in English.
    const task = LANGUAGE === "en" ? work.task : _("Working it out…");
    report({ work: isWanted ? { ...work, task } : null });
  }

  /** @param {string} reply @param {Map<string, Blob>} solved */
  async #finish(reply, solved = new Map()) {
    const question = this.#release();
    const unkept = () => remark(_("The table could not be stored, so it lasts only this visit."));
    for (const [name, blob] of solved) this.addTable(name, blob);
    // A player who has seen the answer may close the page at once.
    for (const [name, blob] of solved) await keepSolved(name, blob).catch(unkept);
    question?.resolve(JSON.parse(reply));
  }

  /** @param {string} fault */
  #meetFault(fault) {
    console.error(fault);
    if (this.#running) {
      this.#release()?.reject(new Error(_("Rollwise could not work this out on this device.")));
      this.#stop();
    } else {
      const words = _("Rollwise could not start. Close other tabs, or update this browser.");
      this.#fail(new Error(words));
    }
  }

  #beReady() {
    this.#startTook = performance.now() - this.#startedAt;
    this.#phase = "ready";
    report({ work: null });
  }

  /** The question that was running. */
  #release() {
    const question = this.#running;
    clearTimeout(this.#timer);
    this.#running = null;
    this.#timer = undefined;
    report({ work: null });
    return question;
  }

  #interrupt() {
    const question = this.#release();
    if (question) this.#waiting.push(question);
    this.#stop();
    this.#next();
  }

  /** @param {unknown} error Why no question can be answered. */
  #fail(error) {
    this.#release()?.reject(error);
    this.#stop();
    for (const question of this.#waiting.splice(0)) question.reject(error);
  }

  #stop() {
    if (this.#worker) {
      this.#worker.onmessage = null;
      this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = null;
    this.#phase = "stopped";
    report({ work: null });
  }
}
