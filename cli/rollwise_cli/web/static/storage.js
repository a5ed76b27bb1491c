// The browser's storage. It can be full or switched off: what it refuses stays in memory, and
// is offered again with every later write.

const PREFIX = "rollwise.";
/** @type {Map<string, string>} */
const refused = new Map();

/** @param {string} key */
export function read(key) {
  try {
    return refused.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/**
 * The stored JSON value, or undefined if there is none or it is damaged.
 * @param {string} key
 */
export function recall(key) {
  try {
    return JSON.parse(read(key) ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {string | null} text Null removes the key. */
export function write(key, text) {
  refused.delete(key);
  // The newest goes first, since a removal may make room for the others.
  for (const [name, value] of new Map([[key, text], ...refused])) {
    try {
      if (value === null) localStorage.removeItem(PREFIX + name);
      else localStorage.setItem(PREFIX + name, value);
      refused.delete(name);
    } catch {
      if (value !== null) refused.set(name, value);
    }
  }
}

/**
 * Gives up what is only in memory under this key of another tab's change, and returns it.
 * @param {string | null} storedKey
 */
export function yieldTo(storedKey) {
  const key = storedKey?.slice(PREFIX.length) ?? "";
  const value = refused.has(key) ? recall(key) : null;
  refused.delete(key);
  return value;
}

/** @param {string} key @param {unknown} value */
export const remember = (key, value) => write(key, JSON.stringify(value));

/** Whether something would be lost if this tab were closed. */
export const hasUnsaved = () => refused.size > 0;

export function keys() {
  /** @type {string[]} */
  let stored = [];
  try {
    stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    // Storage is switched off, so all that there is, is in memory.
  }
  return [...new Set([...stored.map((key) => key.slice(PREFIX.length)), ...refused.keys()])];
}
