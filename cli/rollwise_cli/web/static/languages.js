// Written by .ci/translations.

/** @type {Choice<string>[]} */
export const LANGUAGES = [
  ["az", "Azərbaycan"],
  ["de", "Deutsch"],
  ["en", "English"],
  ["es", "Español"],
  ["fr", "Français"],
  ["sv", "Svenska"],
];
