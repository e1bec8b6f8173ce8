import { createHash } from "node:crypto";
import { basename, dirname, relative, resolve } from "node:path";
import { maskValue } from "../../internal/secrets/mod.ts";
import { exists, findProjectRoot } from "../../internal/runtime/host.ts";
import { listFiles } from "../../internal/runtime/list_files.ts";
import { readText } from "../../internal/runtime/read_text.ts";
import { relativePath } from "../../internal/runtime/relative_path.ts";
import { toPath } from "../../internal/runtime/to_path.ts";
import { preview, printable } from "../../internal/base/printable.ts";
import { isBuiltIn, parsePlan } from "./format/parse_plan.ts";
import type { Plan } from "./format/plan.ts";
import { quoteWord } from "./format/words.ts";

/** A `.ci` file that is ready to run. */
export interface ProcessTest {
  /** Its folder, from the project's root. */
  suite: string;
  /** A hash of its path from the project's root, the same on every machine. */
  id: string;
  /** What its `name=` says, or else its file's name. */
  name: string;
  /** From the working directory, if it is under that. */
  path: string;
  /** The command that runs it alone. */
  rerun: string;
  /** Why it cannot run on this machine. */
  skip?: string;
  folder: string;
  root: string;
  source: string;
  version: string;
  variables: Readonly<Record<string, string>>;
  plan: Plan;
}

const EXTENSION = /\.ci$/i;

/**
 * Finds and parses the files at or under some paths.
 *
 * @throws {SyntaxError} Naming the first problem of every file that has one.
 * @throws {Error} If a path has no file, so that a wrong one cannot pass.
 */
export function findTests(
  paths: readonly (string | URL)[],
  variables: Readonly<Record<string, string>> = {},
): ProcessTest[] {
  for (const name of Object.keys(variables)) {
    if (/^[A-Za-z_]\w*$/.test(name) && !isBuiltIn(name)) continue;
    throw new TypeError(
      `Cannot set the variable ${preview(name)}: it is built in, or not a name`,
    );
  }
  const problems: string[] = [];
  const tests = [...new Set(paths.map(toPath).flatMap(filesAt))].flatMap(
    (file) => {
      try {
        return load(file, variables);
      } catch (error) {
        problems.push((error as Error).message);
        return [];
      }
    },
  );
  if (problems.length > 0) throw new SyntaxError(problems.join("\n"));
  return tests;
}

function filesAt(path: string): string[] {
  const files = (exists(path) ? listFiles(path) : [])
    .filter((file) => file === path || EXTENSION.test(file));
  if (files.length > 0) return files.map((file) => resolve(file));
  const reason = exists(path) ? "it has no .ci file" : "it does not exist";
  throw new Error(printable(`Cannot run "${path}": ${reason}`));
}

function load(
  file: string,
  variables: Readonly<Record<string, string>>,
): ProcessTest {
  const near = relative(".", file);
  const path = near.startsWith("..") ? file : near.replace(/^-/, "./-");
  const { text: source, version } = readText(path, "process test")!;
  const plan = parsePlan(source, path, Object.keys(variables));
  const folder = dirname(file);
  const root = findProjectRoot(folder);
  const inProject = relativePath(root, file);
  const used = new Set(
    plan.steps.flatMap(({ entry }) => entry.uses.map((use) => use.variable)),
  );
  const flags = Object.entries(variables).filter(([name]) => used.has(name))
    .map(([name, value]) => {
      const secret = plan.secrets.has(name) || maskValue(value, name) !== value;
      return ` --var ${name}=${secret ? `"$${name}"` : quoteWord(value)}`;
    });
  return {
    suite: dirname(inProject),
    id: createHash("sha256").update(inProject).digest("hex").slice(0, 7),
    name: plan.title ?? basename(file).replace(EXTENSION, ""),
    path,
    rerun: `rehearse run ${quoteWord(path)}${flags.join("")}`,
    skip: plan.needs.map((lacks) => lacks()).find(Boolean) || undefined,
    ...{ folder, root, source, version, variables, plan },
  };
}
