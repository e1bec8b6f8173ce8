import { relative } from "node:path";
import { quoteForShell } from "../base/printable.ts";
import { isPermitted } from "./permission.ts";
import { toPath } from "./to_path.ts";

// Importing it reads all its getters, which loads Node's streams for stdio.
const { process } = globalThis;

const replacements = new Set<{ name: string; value: string }>();

/**
 * Runs `work` while `readVariable` gives another value for a variable. The
 * process's own environment is left alone, since other threads share it.
 */
export async function withVariableReplaced<T>(
  name: string,
  value: string,
  work: () => T | PromiseLike<T>,
): Promise<T> {
  const replacement = { name, value };
  replacements.add(replacement);
  try {
    return await work();
  } finally {
    replacements.delete(replacement);
  }
}

/** An environment variable. One that Deno may not read is unset, with no prompt. */
export function readVariable(name: string): string | undefined {
  for (const replacement of replacements) {
    if (replacement.name === name) return replacement.value;
  }
  return isPermitted({ name: "env", variable: name })
    ? process.env[name]
    : undefined;
}

/** Every environment variable, or none where Deno may not list them all. */
export function readableVariables(): Record<string, string | undefined> {
  return isPermitted({ name: "env" }) ? allVariables() : {};
}

/** Whether a variable is set, to anything but `0`, `false`, `no` or `off`. */
export function isVariableOn(name: string): boolean {
  return !/^(?:|0|false|no|off)$/i.test(readVariable(name)?.trim() ?? "");
}

/** The command that usually runs a project's tests on this runtime. */
export function testCommand(): string {
  const { deno, bun } = process.versions;
  return deno ? "deno test --allow-all" : bun ? "bun test" : "npm test";
}

/** The command that runs only the test file that is running, or has a gap for it. */
export function testFileCommand(): string {
  const global = (name: string | symbol) => Reflect.get(globalThis, name);
  const main = global("Deno")?.mainModule ?? global("Bun")?.main;
  const isNode = main === undefined && readVariable("NODE_TEST_CONTEXT");
  // Not `npm test`, whose script may name every file itself.
  const [command, file] = [
    ["npx vitest run", global("__vitest_worker__")?.filepath],
    [
      "npx jest --runTestsByPath",
      global(Symbol.for("$$jest-matchers-object"))?.state.testPath,
    ],
    ["node --test", isNode && process.argv[1]],
    [testCommand(), /[._/\\](?:test|spec)\.\w+$/.test(main) && main],
  ].find(([, file]) => file) ?? [];
  if (file === undefined) {
    return `${testCommand()}${main ? "" : " --"} <test file>`;
  }
  // To Bun, a name that does not begin so is a filter.
  const path = `./${relative(".", toPath(file))}`;
  return `${command} ${quoteForShell(path)}`;
}

/** Every environment variable, as a child process inherits them. */
export function allVariables(): Record<string, string | undefined> {
  return { ...process.env };
}
