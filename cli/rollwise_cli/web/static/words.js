// Every word and number that the page shows passes through here. A text is a whole, literal
// sentence or label with {named} places, so that Babel can gather it.

import { keyOf, pluralForms, readCatalogue } from "./catalogue.js";
import { textOf } from "./catalogue-file.js";
import { LANGUAGES } from "./languages.js";
import { recall } from "./storage.js";

/** The player's choice, or else the first of the browser's languages that there is. */
function wantedLanguage() {
  const asked = [recall("language"), ...(globalThis.document ? navigator.languages : [])];
  const codes = asked.flatMap((code) => [code, String(code).split("-")[0]]);
  return codes.find((code) => LANGUAGES.some(([known]) => known === code)) ?? "en";
}

/**
 * Without its catalogue, the page is in English.
 * @param {string} code @returns {Promise<[string, Map<string, string[]>]>}
 */
async function loaded(code) {
  if (code === "en") return [code, new Map()];
  try {
    const response = await fetch(new URL(`languages/${code}.po`, import.meta.url));
    if (response.ok) return [code, readCatalogue(await textOf(response))];
  } catch (error) {
    console.warn(error);
  }
  return ["en", new Map()];
}

export const [LANGUAGE, catalogue] = await loaded(wantedLanguage());
const formOf = pluralForms(LANGUAGE);
/** Chrome claims to know some languages, such as Azerbaijani, whose numbers it lacks. */
const LOCALE = catalogue.get(keyOf("en", "locale of numbers"))?.[0] ?? LANGUAGE;

/** @typedef {Record<string, unknown>} Values */

/**
 * The text with its places filled. A place may give a number's format, as in Python: {loss:.1f}.
 * @param {string} text @param {Values} values
 */
function filled(text, values) {
  return text.replace(/\{(\w+)(?::([^{}]*))?\}/g, (_place, name, format) =>
    inWords(values[name], format),
  );
}

/** @param {string} text @param {Values} [values] */
export const _ = (text, values = {}) => filled(catalogue.get(text)?.[0] ?? text, values);

/**
 * The form that fits the count, which fills the place {count}.
 * @param {string} one @param {string} many @param {number} count @param {Values} [values]
 */
export function ngettext(one, many, count, values) {
  const form = catalogue.get(one)?.at(formOf(count)) ?? (count === 1 ? one : many);
  return filled(form, { count, ...values });
}

/** A name that Rollwise gave to a game, a box or a column. @param {string} kind @param {string} name */
export const named = (kind, name) => catalogue.get(keyOf(name, kind))?.[0] ?? name;

/**
 * An answer of the engine, with words in place of each sentence, list and figure.
 * @param {any} data @returns {any}
 */
export function worded(data) {
  if (Array.isArray(data)) return data.map(worded);
  if (!(data instanceof Object)) return data;
  if (["$say", "$list", "$figure"].some((key) => key in data)) return inWords(data);
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, worded(value)]));
}

/** @param {any} value As `DataVoice` gives it. @param {string} [format] @returns {string} */
function inWords(value, format = "") {
  if (typeof value === "number") return number(value, optionsOf(format));
  if (!(value instanceof Object)) return String(value ?? "");
  if ("$figure" in value) return inWords(value.$figure, value.format);
  if ("$list" in value)
    return listed(
      value.$list.map((/** @type {any} */ item) => inWords(item, format)),
      value.joined_by,
    );
  const { $say: text, plural, context, values } = value;
  if (context) return named(context, text);
  return plural ? ngettext(text, plural, values.count, values) : _(text, values);
}

/** @param {string[]} items @param {"and" | "or" | null} joinedBy Sentences have no such word. */
function listed(items, joinedBy) {
  if (!joinedBy) return items.join(" ");
  if (items.length < 2) return items[0] ?? _("none");
  const values = { others: items.slice(0, -1).join(", "), last: items.at(-1) };
  return joinedBy === "and" ? _("{others} and {last}", values) : _("{others} or {last}", values);
}

/** @param {string} format As in Python: "+.1f", ",", ".0%". @returns {Intl.NumberFormatOptions} */
function optionsOf(format) {
  const [, sign, comma, digits, kind] = format.match(/^(\+)?(,)?(?:\.(\d+)([f%]))?/) ?? [];
  return {
    ...(sign && { signDisplay: "always" }),
    ...(comma && { useGrouping: true }),
    ...(digits && decimals(Number(digits))),
    ...(kind === "%" && { style: "percent" }),
  };
}

/** @type {Map<string, Intl.NumberFormat>} */
const formats = new Map();

/** @param {number} value @param {Intl.NumberFormatOptions} [options] */
export function number(value, options = {}) {
  // A card has a hundred numbers, and a format is slow to make.
  const key = JSON.stringify(options);
  const format =
    formats.get(key) ?? new Intl.NumberFormat(LOCALE, { useGrouping: false, ...options });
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
  _("{size} MB", { size: number(Math.max(bytes / 1e6, 0.1), decimals(1)) });

/** @param {number} time */
export const dateAndTime = (time) =>
  new Date(time).toLocaleString(LOCALE, {
    dateStyle: LOCALE === LANGUAGE ? "medium" : "short",
    timeStyle: "short",
  });
