// Small tools for plain data.

/** @param {number} low @param {number} high */
export const range = (low, high) => Array.from({ length: high - low + 1 }, (_, n) => low + n);

/** @param {unknown} a @param {unknown} b */
export const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/**
 * The list from this place on, and then what came before it.
 * @template Item @param {Item[]} items @param {number} first
 */
export const rotated = (items, first) => [...items.slice(first), ...items.slice(0, first)];

/**
 * A short name for a value, the same in every tab: FNV-1a of its JSON, and the length.
 * @param {unknown} value
 */
export function fingerprint(value) {
  const text = JSON.stringify(value);
  let hash = 0x811c9dc5;
  for (let n = 0; n < text.length; n++) hash = Math.imul(hash ^ text.charCodeAt(n), 0x01000193);
  return (hash >>> 0).toString(36) + text.length.toString(36);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
