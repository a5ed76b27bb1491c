// Written by .ci/translations.

/** @type {Choice<string>[]} */
export const LANGUAGES = [["en", "English"]];
