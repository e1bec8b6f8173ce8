import { basename, join, relative, resolve } from "node:path";
import { isWithin } from "../../../internal/runtime/relative_path.ts";
import { toPath } from "../../../internal/runtime/to_path.ts";
import { asYaml } from "../../is_cassette.ts";
import { findCassettes } from "../find_cassettes.ts";
import type { ConvertOptions } from "./conversion.ts";

/** For each file to convert, in order, where its result goes. */
export function planDestinations(
  roots: readonly string[],
  { to = "cassette", out: given, inPlace = false }: ConvertOptions,
): Map<string, string> {
  const refuse = (problem: string) =>
    new TypeError(`Cannot convert cassettes: ${problem}`);
  if (inPlace === (given !== undefined)) {
    throw refuse("give either --out, or --in-place to replace the files");
  }
  if (inPlace && to === "script") {
    throw refuse("a script cannot replace its cassette\nGive --out");
  }
  const files = findCassettes(roots);
  if (files.length === 0) {
    throw refuse(
      `there is no recording in "${roots.join('", "')}"`,
    );
  }
  if (given === undefined) return new Map(files.map((p) => [p, asYaml(p)]));
  const out = toPath(given);
  if (/\.(?:ya?ml|json|toml|har|gz)$/i.test(out)) {
    if (files.length !== 1) {
      throw refuse(
        `${files.length} files cannot go to "${out}"\nGive a folder`,
      );
    }
    if (asYaml(out) !== out && !(to === "script" && /\.json$/i.test(out))) {
      throw refuse(`"${out}" is to hold YAML\nEnd its name in .yaml`);
    }
    return new Map([[files[0], out]]);
  }
  return new Map(files.flatMap((path) => {
    const root = roots.find((root) => isWithin(root, path))!;
    // What an earlier run wrote inside the folder is no input.
    if (isWithin(out, path) && !isWithin(out, root)) return [];
    const name = resolve(root) === resolve(path)
      ? basename(path)
      : relative(root, path);
    return [[path, join(out, asYaml(name))]];
  }));
}
