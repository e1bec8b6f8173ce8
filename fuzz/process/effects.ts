import { resolve, sep } from "node:path";
import { digest } from "../../internal/base/digest.ts";
import { listSome } from "../../internal/base/list_some.ts";
import { previewPair } from "../../internal/base/printable.ts";
import { escapeRegExp, wildcard } from "../../internal/base/wildcard.ts";
import {
  describeExit,
  type Exit,
} from "../../internal/runtime/child_process.ts";
import { relativePath } from "../../internal/runtime/relative_path.ts";
import { readAnyFile, walkFiles } from "../../internal/runtime/temp_folder.ts";
import type { Program, Run, SweepLines } from "../../tck/internal.ts";

/** What a command did, with nothing in it that belongs to one run alone. */
export interface Effects {
  exit: Exit;
  stdout: string;
  /** Each file's text, by its path from the working folder. */
  files: Map<string, string>;
}

/** Folders that tools keep for themselves, with times in them. */
const BOOKKEEPING = /(?:^|\/)(?:\.git|\.rehearse|__pycache__)\//;
/** A longer file is kept as a hash. */
const MAX_KEPT = 2 ** 16;

/** The folders, ports and captured values that are this run's own, by name. */
export function ownValues(run: Run): Map<string, string> {
  const names = [...run.volatile].filter((it) => it !== "ROOT" && it !== "DIR");
  return new Map([
    ["HOME", run.inherited!.HOME!],
    ...names.map((name) => [name, run.variables.get(name)!] as const),
  ]);
}

/** Puts the name of each of those in its place. */
function neutraliser(run: Run): (text: string) => string {
  const names = new Map(
    [...ownValues(run)].map(([name, value]) => [value, name]),
  );
  const values = [...names.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(
    values.map((value) => {
      // A port may be any other number too, unless it follows a colon.
      const before = /^\d+$/.test(value) ? "(?<=: ?|port )" : "(?<!\\w)";
      return `${value.includes(sep) ? "" : before}${
        escapeRegExp(value)
      }(?!\\w)`;
    }).join("|"),
    "g",
  );
  return (text) => text.replace(pattern, (value) => `$${names.get(value)}`);
}

/** Reads what a command that has ended has left. */
export function readEffects(
  run: Run,
  program: Program,
  { ignoreFiles, ignoreTexts }: Pick<SweepLines, "ignoreFiles" | "ignoreTexts">,
): Effects {
  const neutral = neutraliser(run);
  const settle = (text: string) =>
    ignoreTexts.reduce((text, each) => text.replace(each, ""), neutral(text));
  const ignored = ignoreFiles.map((path) => path.replace(/^\.\/|\/$/g, ""))
    .flatMap((path) => [wildcard(path), wildcard(`${path}/*`)]);
  // A home holds sessions and logs, which rightly tell of the fault.
  const home = resolve(run.tmp, run.environment().HOME ?? ".");
  const files = new Map<string, string>();
  for (const path of walkFiles(run.tmp)) {
    const name = relativePath(run.tmp, path);
    if (home.startsWith(run.tmp + sep) && path.startsWith(home + sep)) continue;
    if (BOOKKEEPING.test(name) || ignored.some((it) => it.test(name))) continue;
    const text = settle(readAnyFile(path));
    // Bytes that are no text would all read alike.
    const whole = text.includes("\ufffd") ? readAnyFile(path, "latin1") : text;
    const isKept = whole === text && text.length <= MAX_KEPT;
    files.set(name, isKept ? text : `(SHA-256 ${digest([whole])})`);
  }
  return { exit: program.exit!, stdout: settle(program.text("stdout")), files };
}

/**
 * Says how some effects differ from the clean run's, if they do.
 *
 * @param label What to call them.
 */
export function compareEffects(
  clean: Effects,
  other: Effects,
  mask: (text: string) => string,
  label = "faulted",
): string | undefined {
  const paths = [...new Set([...clean.files.keys(), ...other.files.keys()])];
  const differences = [
    ["exit", describeExit(clean.exit), describeExit(other.exit)],
    ["stdout", clean.stdout, other.stdout],
    ...paths.sort().map((path) => [
      `file ${JSON.stringify(path)}`,
      clean.files.get(path),
      other.files.get(path),
    ]),
  ].filter(([, before, after]) => before !== after);
  if (differences.length === 0) return undefined;
  return listSome(differences, ([what, ...both]) => {
    const [before, after] = both.map((text) => text && mask(text));
    const shown = previewPair(before, after, 160);
    return `${mask(what!)}\n  clean:   ${shown[0]}\n  ${`${label}:`.padEnd(9)}${
      shown[1]
    }`;
  });
}
