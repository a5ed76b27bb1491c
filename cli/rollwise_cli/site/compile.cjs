// Rewrites each archive named on the command line, with bytecode in place of its Python sources.

const fs = require("node:fs");
const { loadPyodide } = require("./pyodide.js");

const COMPILE = `
import importlib.util, marshal, zipfile

# Bytecode with no source beside it is never checked against one, so the rest can be blank.
header = importlib.util.MAGIC_NUMBER + bytes(12)
with zipfile.ZipFile("sources.zip") as sources, zipfile.ZipFile("compiled.zip", "w") as compiled:
    for name in sources.namelist():
        data = sources.read(name)
        if name.endswith(".py"):
            # Our own asserts stay. Elsewhere they go, and so do the docstrings.
            level = 0 if name.startswith("rollwise") else 2
            code = compile(data, name, "exec", dont_inherit=True, optimize=level)
            name, data = name + "c", header + marshal.dumps(code)
        compiled.writestr(zipfile.ZipInfo(name), data)
`;

async function main(paths) {
  const python = await loadPyodide({ env: { PYTHONHASHSEED: "0" } });
  for (const path of paths) {
    python.FS.writeFile("sources.zip", fs.readFileSync(path));
    python.runPython(COMPILE);
    fs.writeFileSync(path, python.FS.readFile("compiled.zip"));
  }
}

main(process.argv.slice(2)).catch((error) => {
  console.error(`Error: ${String(error.message).trim().split("\n").at(-1)}`);
  process.exit(1);
});
