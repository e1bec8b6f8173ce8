import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { processCases } from "@rehearse/kit/tck";

/** A `.ci` file in a throwaway folder. */
export function ciFile(text) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "ci-file-")));
  const path = join(folder, "a.ci");
  fs.writeFileSync(path, text);
  return {
    folder,
    path,
    run: (options) => processCases(path, options)[0].run(),
    read: () => fs.readFileSync(path, "utf8"),
    [Symbol.dispose]: () => fs.rmSync(folder, { recursive: true }),
  };
}

export async function passes(text, options) {
  using file = ciFile(text);
  await file.run(options);
}

/** Gives the message, having found each of `parts` in it. */
export async function fails(text, ...parts) {
  using file = ciFile(text);
  const error = await file.run().then(() => {}, (error) => error);
  assert.ok(error, `This passed:\n${text}`);
  for (const part of parts) {
    assert.ok(error.message.includes(part), `No ${part} in:\n${error.message}`);
  }
  return error.message;
}

/** A command that runs some JavaScript on Node, with `$1`… as `argv[1]`…. */
export const node = (code) => `node -e '${code.replace(/\s*\n\s*/g, " ")}'`;

export function isRunning(pid) {
  const { stdout } = new Deno.Command("sh", {
    args: ["-c", `cat /proc/${Number(pid)}/status 2>/dev/null`],
  }).outputSync();
  return /^State:\s+[^Z\s]/m.test(new TextDecoder().decode(stdout));
}
