// The worker that runs Python, and the line of questions that wait for it.

import contents from "./contents.js";

/** The higher its number, the longer a question may take, and the more it gives way to others. */
const SLOWNESS = { advise: 1, review: 1, problem: 1, odds: 2, trend: 2 };

const slowness = (question) => SLOWNESS[question.route] ?? 0;

export class Python {
  #engineFiles;
  #report;
  #tables = new Map();
  #waiting = [];
  #worker = null;
  #phase = "stopped";
  #running = null;
  #timer = null;
  #startedAt;
  #startTook;

  /** `report` hears {work}: the {task, share} that Python is busy with, or null. */
  constructor(engineFiles, report) {
    this.#engineFiles = engineFiles;
    this.#report = report;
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
      this.#startedAt = performance.now();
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
    this.#report({ work: phase === "starting" ? { task: "Starting", share: null } : null });
  }

  #next() {
    this.#waiting = this.#waiting.filter((question) => !question.signal?.aborted);
    const [question] = this.#waiting.sort((a, b) => slowness(a) - slowness(b));
    if (!question || this.#phase === "starting") return;
    if (this.#phase === "stopped") {
      this.start();
    } else if (!this.#running) {
      this.#running = this.#waiting.shift();
      const { route, request } = question;
      this.#worker.postMessage({ route, request: JSON.stringify(request), tables: this.#tables });
    } else if (this.#running.signal?.aborted || slowness(this.#running) > slowness(question)) {
      // Python can be stopped only by ending its worker. So wait as long as a new one would take.
      this.#timer ??= setTimeout(() => this.#interrupt(), this.#startTook);
    }
  }

  #hear({ progress, reply, fault }) {
    if (progress) {
      if (!this.#running.signal?.aborted) this.#running.onProgress?.(progress);
      this.#report({ work: this.#running.signal?.aborted ? null : progress });
      return;
    }
    if (reply) {
      this.#release().resolve(JSON.parse(reply));
    } else if (!fault) {
      this.#startTook = performance.now() - this.#startedAt;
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
    this.#report({ work: null });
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
