// Runs Python. The first message has the files to start from, and each later one is a question.

const TABLES = "/tables";
/** Milliseconds before work is worth a report of its progress, and between reports. */
const REPORT_EVERY = 700;
/** The bytes of a float. */
const PLANES = 8;

/** @type {Set<string>} The tables that the page has too. */
const shared = new Set();
/** @type {Pyodide} */
let python;
/** @type {PythonEngine} */
let engine;

/** @param {FromPython} message */
const send = (message) => postMessage(message);
/** @param {unknown} error */
const fail = (error) => send({ fault: String(error) });

/** @param {Blob} blob */
function unpacked(blob, type = "application/octet-stream") {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

/** @param {Blob} blob */
async function imported(blob) {
  const source = await unpacked(blob).arrayBuffer();
  return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

/**
 * A table travels as every eighth byte from its first, then from its second, and so on, in gzip.
 * @param {Blob} blob
 */
async function unpackedTable(blob) {
  const planes = new Uint8Array(await unpacked(blob).arrayBuffer());
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < PLANES; plane++) {
    for (let to = plane; to < bytes.length; to += PLANES) bytes[to] = planes[from++];
  }
  return bytes;
}

/** @param {Uint8Array} bytes */
function packedTable(bytes) {
  const planes = new Uint8Array(bytes.length);
  for (let plane = 0, to = 0; plane < PLANES; plane++) {
    for (let from = plane; from < bytes.length; from += PLANES) planes[to++] = bytes[from];
  }
  return new Response(
    new Blob([planes]).stream().pipeThrough(new CompressionStream("gzip")),
  ).blob();
}

/** @param {ToStart} message @returns {Promise<FromPython>} */
async function start({ files, contents }) {
  // Pyodide takes its two large files only by address. Nothing else can be fetched from here on.
  const served = new Map([
    ["pyodide.asm.wasm", unpacked(files.wasm, "application/wasm")],
    ["python_stdlib.zip", unpacked(files.stdlib)],
  ]);
  self.fetch = async (url) => served.get(String(url).replace(/.*\//, "")) ?? Response.error();
  // If the browser cannot run the module, Pyodide only logs that, and waits for ever.
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...given) => {
    const instance = instantiate(...given);
    instance.catch(fail);
    return instance;
  };
  const archives = [files.numpy, files.rollwise].map((blob) => unpacked(blob).arrayBuffer());
  const [loader, glue] = await Promise.all([files.loader, files.glue].map(imported));
  python = await loader.loadPyodide({
    indexURL: new URL(".", location.href).href,
    createPyodideModule: glue.default,
    lockFileContents: { info: { python: "3.14", abi_version: "2026_0" }, packages: {} },
    env: { ROLLWISE_TABLES: TABLES, PYTHONOPTIMIZE: "2" },
  });
  // Importing would set off dozens of collections, with nothing to collect.
  python.pyimport("gc").set_threshold(100_000);
  const extractDir = python.runPython("import site; site.getsitepackages()[0]");
  for (const archive of archives) python.unpackArchive(await archive, "zip", { extractDir });
  engine = python.pyimport("rollwise_cli.site.browser").Engine(contents);
  return {};
}

/** @param {ToAnswer} message @returns {Promise<FromPython>} */
async function answer({ route, request, names, tables }) {
  for (const [name, blob] of tables) {
    if (shared.has(name)) continue;
    python.FS.writeFile(`${TABLES}/${name}`, await unpackedTable(blob), { canOwn: true });
    shared.add(name);
  }
  let reported = performance.now();
  const reply = engine.ask(route, request, JSON.stringify(names), (task, share) => {
    if (performance.now() - reported < REPORT_EVERY) return;
    reported = performance.now();
    send({ progress: { task, share } });
  });
  return { reply, solved: await newTables() };
}

async function newTables() {
  const tables = new Map();
  for (const name of python.FS.readdir(TABLES)) {
    if (!name.endsWith(".rwt") || shared.has(name)) continue;
    tables.set(name, await packedTable(python.FS.readFile(`${TABLES}/${name}`)));
    shared.add(name);
  }
  return tables;
}

self.onmessage = ({ data }) => (engine ? answer(data) : start(data)).then(send, fail);
