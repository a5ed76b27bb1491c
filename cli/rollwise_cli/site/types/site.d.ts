// What the site's scripts pass to each other and to their workers.

type SiteFile = { url: string; size: number; integrity: string };
/** A table is its parts, joined. Small ones are fetched unasked. */
type SiteTable = { name: string; games: string[]; parts: SiteFile[]; is_small: boolean };
type Work = { task: string; share: number | null };

type ToStart = { files: Record<string, Blob>; contents: string };
/** `names` are the tables that can be had, and `tables` those of them that are at hand. */
type ToAnswer = { route: string; request: string; names: string[]; tables: Map<string, Blob> };
/** `solved` has the tables that the answer built. A message with no key says: ready. */
type FromPython = { progress?: Work; reply?: string; solved?: Map<string, Blob>; fault?: string };

/** The build writes this at the top of the service worker. Each table is a list of parts. */
declare const VERSION: {
  start: SiteFile;
  shell: SiteFile[];
  engine: SiteFile[];
  tables: SiteFile[][];
};

/** As much of Pyodide as the worker uses. */
type Pyodide = {
  FS: {
    readdir(folder: string): string[];
    readFile(path: string): Uint8Array;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
  };
  pyimport(name: "gc"): { set_threshold(count: number): void };
  pyimport(name: "rollwise_cli.site.browser"): { Engine(contents: string): PythonEngine };
  runPython(code: string): string;
  unpackArchive(archive: ArrayBuffer, format: string, options: { extractDir: string }): void;
};
/** See `browser.py`. */
type PythonEngine = {
  ask(
    route: string,
    request: string,
    tables: string,
    onProgress: (task: string, share: number) => void,
  ): string;
};
