/** Writes the npm package's code and types to `dist/`. */
import { cpSync, rmSync, statSync } from "node:fs";
import { root } from "./project.ts";
import { mustRun } from "./run.ts";

// Node 20 cannot tell a module that it is the main one, so the command is a
// file of its own.
const BIN = `#!/usr/bin/env node
import { main } from "./cli/main.js";
import { runProgram } from "./runtime/process.js";

runProgram(main);
`;

const temp = await Deno.makeTempDir({ prefix: "rehearse-build-" });
try {
  const tarball = `${temp}/pack.tgz`;
  await mustRun(
    ["deno", "pack", "--allow-dirty", "--no-source-maps", "-o", tarball],
  );
  await mustRun(["tar", "-xzf", tarball], temp);
  rmSync(`${root}dist`, { recursive: true, force: true });
  cpSync(`${temp}/package`, `${root}dist`, {
    recursive: true,
    // `deno pack` adds its own manifest, and whatever no entry point reaches.
    filter: (path) =>
      /\.(js|d\.ts)$/.test(path) || statSync(path).isDirectory(),
  });
  await Deno.writeTextFile(`${root}dist/bin.js`, BIN, { mode: 0o755 });
} finally {
  await Deno.remove(temp, { recursive: true });
}
