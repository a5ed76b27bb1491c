// Runs Python. The first message has the files to start from, and each later one is a question.
// It replies with {} when it is ready, and then with {progress}, {reply} or {fault}.

const TABLES = "/tables";
/** Milliseconds before work is worth a report of its progress, and between reports. */
const REPORT_EVERY = 700;

const tablesAdded = new Set();
let python, engine;

const fail = (error) => postMessage({ fault: String(error) });

function unpacked(blob, type = "application/octet-stream") {
  const stream = blob.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream, { headers: { "Content-Type": type } });
}

async function imported(blob) {
  const source = await unpacked(blob).arrayBuffer();
  return import(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
}

/** A table comes as every eighth byte from its first, then from its second, and so on. */
function fromPlanes(planes) {
  const bytes = new Uint8Array(planes.length);
  for (let plane = 0, from = 0; plane < 8; plane++) {
    for (let to = plane; to < bytes.length; to += 8) bytes[to] = planes[from++];
  }
  return bytes;
}

async function start({ files, contents }) {
  // Pyodide takes its two large files only by address. Nothing else can be fetched from here on.
  const served = {
    "pyodide.asm.wasm": unpacked(files.wasm, "application/wasm"),
    "python_stdlib.zip": unpacked(files.stdlib),
  };
  self.fetch = async (url) => served[String(url).split("/").at(-1)] ?? Response.error();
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
    indexURL: new URL(".", location).href,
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

async function answer({ route, request, tables }) {
  for (const [name, blob] of tables) {
    if (tablesAdded.has(name)) continue;
    const bytes = fromPlanes(new Uint8Array(await unpacked(blob).arrayBuffer()));
    python.FS.writeFile(`${TABLES}/${name}`, bytes, { canOwn: true });
    tablesAdded.add(name);
  }
  let reported = performance.now();
  const onProgress = (task, share) => {
    if (performance.now() - reported < REPORT_EVERY) return;
    reported = performance.now();
    postMessage({ progress: { task, share } });
  };
  return { reply: engine.ask(route, request, onProgress) };
}

onmessage = ({ data }) => (engine ? answer(data) : start(data)).then((m) => postMessage(m), fail);
