// The static site has its own version of this file.

/** @param {Response} response */
export const textOf = (response) => response.text();
