import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { loadManifest } from "@rehearse/kit/cassette";

/** A throwaway repository to keep a manifest and its cassettes in. */
export function project() {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "rehearse-")));
  fs.mkdirSync(join(root, ".git"));
  const write = (name, text) => {
    fs.mkdirSync(dirname(join(root, name)), { recursive: true });
    fs.writeFileSync(join(root, name), text);
    return join(root, name);
  };
  const define = (definition) =>
    write(
      "rehearse.manifest.json",
      JSON.stringify({ version: 1, ...definition }),
    );
  return {
    root,
    write,
    define,
    load: (definition) => loadManifest(define(definition)),
    read: (name) => fs.readFileSync(join(root, name), "utf8"),
    has: (name) => fs.existsSync(join(root, name)),
    [Symbol.dispose]: () => fs.rmSync(root, { recursive: true }),
  };
}
