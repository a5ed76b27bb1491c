// The browser's storage. It can be full or switched off: what it refuses stays in memory, and
// is offered again with every later write.

const PREFIX = "rollwise.";
const refused = new Map();

export function read(key) {
  if (refused.has(key)) return refused.get(key);
  try {
    return localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** The stored JSON value, or undefined if there is none or it is damaged. */
export function recall(key) {
  try {
    return JSON.parse(read(key)) ?? undefined;
  } catch {
    return undefined;
  }
}

/** `text` is null to remove the key. */
export function write(key, text) {
  refused.delete(key);
  // The newest goes first, since a removal may make room for the others.
  for (const [name, value] of [[key, text], ...refused]) {
    try {
      if (value === null) localStorage.removeItem(PREFIX + name);
      else localStorage.setItem(PREFIX + name, value);
      refused.delete(name);
    } catch {
      if (value !== null) refused.set(name, value);
    }
  }
}

/** Gives up what is only in memory under this key of another tab's change, and returns it. */
export function yieldTo(storedKey) {
  const key = storedKey?.slice(PREFIX.length);
  const value = refused.has(key) && recall(key);
  refused.delete(key);
  return value;
}

export const remember = (key, value) => write(key, JSON.stringify(value));

/** Whether something would be lost if this tab were closed. */
export const hasUnsaved = () => refused.size > 0;

export function keys() {
  let stored = [];
  try {
    stored = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
  } catch {
    // Storage is switched off, so all that there is, is in memory.
  }
  return [...new Set([...stored.map((key) => key.slice(PREFIX.length)), ...refused.keys()])];
}

/** A short name for a value, the same in every tab: FNV-1a of its JSON, and the length. */
export function fingerprint(value) {
  const text = JSON.stringify(value);
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36) + text.length.toString(36);
}
