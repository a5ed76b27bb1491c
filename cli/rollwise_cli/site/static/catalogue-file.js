// On the site, catalogues are compressed, since every visitor fetches them all for offline use.

/** @param {Response} response */
export const textOf = (response) =>
  new Response(response.body?.pipeThrough(new DecompressionStream("gzip"))).text();
