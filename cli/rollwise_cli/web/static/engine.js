// Where the page's questions go: here, to the server that sent it. A static site has another
// file in this place, with the same two exports.

import { _ } from "./words.js";

/**
 * The answer of `views.answer`, which may be a refusal: {error}. It rejects only if there is no
 * answer at all, with a message for the player. `onProgress` gets {task, share} during long work.
 * @param {Route} route @param {object} request
 * @param {{signal?: AbortSignal, onProgress?: (step: {share: number}) => void}} [options]
 */
export async function ask(route, request, { signal, onProgress } = {}) {
  try {
    const response = await fetch(`page/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(request),
      signal,
    });
    if (response.status === 500 || !response.body) {
      return { error: _("Rollwise met a fault, which its terminal shows.") };
    }
    // Long work sends a line for each step, and the answer last.
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let text = "";
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      const lines = (text + part.value).split("\n");
      text = lines.pop() ?? "";
      for (const line of lines) onProgress?.(JSON.parse(line));
    }
    return JSON.parse(text);
  } catch {
    signal?.throwIfAborted();
    throw new Error(_("Rollwise does not answer. Is it still running on the computer?"));
  }
}

/**
 * Tells `listener` of the engine's state, now and at every change. `status` is a line about what is
 * loading, and `share` how much of it is done. `offline` has the ids of the games that need no
 * network, and `offers` the downloads for the others. `arrivals` counts the tables that have come
 * after an answer had to do without them.
 * @param {(status: EngineStatus) => void} listener
 */
export function watch(listener) {
  listener({ status: null, share: null, offline: [], offers: [], arrivals: 0 });
}
