// Every word and number that the scripts show passes through here. A text is a whole, literal
// sentence or label with {named} places, so that Babel can gather it.

const LANGUAGE = "en";
const plurals = new Intl.PluralRules(LANGUAGE);

/** @param {string} text @param {Record<string, string | number>} [values] */
export function _(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (_place, name) => {
    const value = values[name];
    return typeof value === "number" ? number(value) : value;
  });
}

/**
 * The form that fits the count, which fills the place {count}.
 * @param {string} one @param {string} many @param {number} count
 * @param {Record<string, string | number>} [values]
 */
export function ngettext(one, many, count, values) {
  return _(plurals.select(count) === "one" ? one : many, { count, ...values });
}

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
export function number(value, options = {}) {
  // A card has a hundred numbers, and a format is slow to make.
  const key = JSON.stringify(options);
  const format =
    formats.get(key) ?? new Intl.NumberFormat(LANGUAGE, { useGrouping: false, ...options });
  formats.set(key, format);
  return format.format(value);
}

/** @param {number} digits */
export const decimals = (digits) => ({
  minimumFractionDigits: digits,
  maximumFractionDigits: digits,
});

/**
 * A chance that reads as 0% or 100% only if it is so.
 * @param {number} chance
 */
export function percent(chance, digits = 1) {
  const step = 10 ** -(digits + 2);
  /** @param {number} value */
  const shown = (value) => number(value, { style: "percent", ...decimals(digits) });
  if (chance > 1e-12 && chance < step / 2) return `<${shown(step)}`;
  if (chance < 1 - 1e-12 && chance > 1 - step / 2) return `>${shown(1 - step)}`;
  return shown(chance);
}

/** @param {number} bytes */
export const megabytes = (bytes) =>
  number(Math.max(bytes / 1e6, 0.1), { style: "unit", unit: "megabyte", ...decimals(1) });

/** @param {number} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
