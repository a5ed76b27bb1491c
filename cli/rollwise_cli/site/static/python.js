// The worker that runs Python, and the line of questions that wait for it.

import contents from "./contents.js";

/**
 * Milliseconds for which work that is unwanted, or can wait, may hold up a question. Python can be
 * stopped only by ending its worker, and a new one takes about this long to start.
 */
const PATIENCE = 1500;

const canWait = (question) => question.route === "odds";

export class Python {
  #engineFiles;
  #onStarting;
  #tables = new Map();
  #waiting = [];
  #worker = null;
  #phase = "stopped";
  #running = null;
  #timer = null;

  constructor(engineFiles, onStarting) {
    this.#engineFiles = engineFiles;
    this.#onStarting = onStarting;
  }

  /** Resolves to {answer}, or to {wants}: the name of a table that must be added first. */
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

  addTable(name, blob) {
    this.#tables.set(name, blob);
  }

  async start() {
    this.#enter("starting");
    try {
      const files = await this.#engineFiles();
      this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      this.#worker.onmessage = ({ data }) => this.#hear(data);
      this.#worker.onerror = (event) => this.#hear({ fault: event.message ?? "No worker." });
      this.#worker.postMessage({ files, contents: JSON.stringify(contents) });
    } catch (error) {
      this.#fail(this.#waiting.splice(0), error);
    }
  }

  #enter(phase) {
    this.#phase = phase;
    this.#onStarting(phase === "starting");
  }

  #next() {
    this.#waiting = this.#waiting.filter((question) => !question.signal?.aborted);
    const question = this.#waiting.find((question) => !canWait(question)) ?? this.#waiting[0];
    if (!question || this.#phase === "starting") return;
    if (this.#phase === "stopped") {
      this.start();
    } else if (!this.#running) {
      this.#waiting.splice(this.#waiting.indexOf(question), 1);
      this.#running = question;
      const { route, request } = question;
      this.#worker.postMessage({ route, request: JSON.stringify(request), tables: this.#tables });
    } else if (this.#running.signal?.aborted || (canWait(this.#running) && !canWait(question))) {
      this.#timer ??= setTimeout(() => this.#interrupt(), PATIENCE);
    }
  }

  #hear({ progress, reply, fault }) {
    if (progress) {
      if (!this.#running.signal?.aborted) this.#running.onProgress?.(progress);
      return;
    }
    if (reply) {
      this.#release().resolve(JSON.parse(reply));
    } else if (!fault) {
      this.#enter("ready");
    } else if (this.#running) {
      console.error(fault);
      this.#fail([this.#release()], new Error("Rollwise could not work this out on this device."));
    } else {
      console.error(fault);
      const words = "Rollwise could not start. Close other tabs, or update this browser.";
      this.#fail(this.#waiting.splice(0), new Error(words));
    }
    this.#next();
  }

  /** The question that was running. */
  #release() {
    const question = this.#running;
    clearTimeout(this.#timer);
    this.#running = this.#timer = null;
    return question;
  }

  #interrupt() {
    this.#waiting.push(this.#release());
    this.#stop();
    this.#next();
  }

  #fail(questions, error) {
    this.#stop();
    for (const question of questions) question.reject(error);
  }

  #stop() {
    if (this.#worker) {
      this.#worker.onmessage = this.#worker.onerror = null;
      this.#worker.terminate();
    }
    this.#worker = null;
    this.#enter("stopped");
  }
}
