// Reading a gettext catalogue as translators save it.

/**
 * The forms of each translation, by `keyOf` its text.
 * @param {string} file The text of a .po file.
 * @returns {Map<string, string[]>}
 */
export function readCatalogue(file) {
  const entries = new Map();
  for (const block of file.split(/\r?\n\s*\r?\n/)) {
    if (/^#,.*fuzzy/m.test(block)) continue;
    /** @type {Record<string, string>} */
    const fields = {};
    let name = "";
    for (const [, keyword, quoted] of block.matchAll(/^(msg\S+)?\s*(".*")\s*$/gm)) {
      name = keyword ?? name;
      fields[name] = (fields[name] ?? "") + JSON.parse(quoted);
    }
    const forms = Object.keys(fields).filter((name) => name.startsWith("msgstr"));
    const texts = forms.map((name) => fields[name]);
    if (fields.msgid && texts.every(Boolean))
      entries.set(keyOf(fields.msgid, fields.msgctxt), texts);
  }
  return entries;
}

/** @param {string} text @param {string} [context] */
export const keyOf = (text, context) => (context ? `${context}\u0004${text}` : text);

/**
 * The number of the plural form for each count. Gettext numbers the forms that whole counts have,
 * in the order of these names.
 * @param {string} language
 */
export function pluralForms(language) {
  const rules = new Intl.PluralRules(language);
  const used = new Set(Array.from({ length: 200 }, (_, count) => rules.select(count)));
  const names = /** @type {const} */ (["zero", "one", "two", "few", "many", "other"]);
  const forms = names.filter((name) => used.has(name));
  return (/** @type {number} */ count) => forms.indexOf(rules.select(count));
}
