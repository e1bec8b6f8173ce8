/** The runners that have an adapter. */
export const RUNNER_NAMES = ["vitest", "jest", "bun", "node", "deno"] as const;

/** A runner, as its adapter's entry point is called. */
export type RunnerName = typeof RUNNER_NAMES[number];

/** How to recognise a runner, and what it needs. */
export interface RunnerSetUp {
  /** How a `test` script calls it. */
  script: RegExp;
  /** The command that runs its tests. */
  command: string;
  /** Where `test` and `expect` come from. Without it, the adapter wraps `test`. */
  globals?: string;
  /** The file that calls `rehearse`, and what it holds. */
  setUp: { path: string; text: string };
  /** How the runner is made to load that file for every test. */
  config?: {
    /** The files that it reads instead, if the project has one. */
    names: RegExp;
    path: string;
    text: string;
    /** The key of the list of such files. */
    list: string;
    /** Where that key goes, if not at the top. */
    section?: string;
  };
  /** The flag that loads it, for a runner that has no such configuration. */
  flag?: string;
}

const MODULE = "rehearse.setup.mjs";
const SCRIPT = "rehearse.setup.cjs";

function hooked(runner: string, globals: string): RunnerSetUp["setUp"] {
  return {
    path: MODULE,
    text: `import { test } from "${globals}";
import { rehearse } from "@rehearse/kit/${runner}";

rehearse(test);
`,
  };
}

function wrapping(runner: string, own: string, imports = ""): string {
  return `// First, so that no client can keep the real fetch.
import "@rehearse/kit/register";
${imports}import { rehearse } from "@rehearse/kit/${runner}";

export const test = rehearse(${own});
`;
}

/** Each runner, in the order in which a `test` script is searched for them. */
export const RUNNERS: Record<RunnerName, RunnerSetUp> = {
  vitest: {
    script: /\bvitest\b/,
    command: "npx vitest run",
    globals: "vitest",
    setUp: hooked("vitest", "vitest"),
    config: {
      names: /^vite(st)?\.config\./,
      path: "vitest.config.mjs",
      text: `export default { test: { setupFiles: ["./${MODULE}"] } };\n`,
      list: "setupFiles",
      section: '"test"',
    },
  },
  jest: {
    script: /\bjest\b/,
    command: "npx jest",
    globals: "@jest/globals",
    setUp: {
      path: SCRIPT,
      text: 'require("@rehearse/kit/jest").rehearse();\n',
    },
    config: {
      names: /^jest\.config\./,
      path: "jest.config.cjs",
      text: `module.exports = { setupFilesAfterEnv: ["./${SCRIPT}"] };\n`,
      list: "setupFilesAfterEnv",
    },
  },
  bun: {
    script: /\bbun test\b/,
    command: "bun test",
    globals: "bun:test",
    setUp: hooked("bun", "bun:test"),
    config: {
      names: /^bunfig\.toml$/,
      path: "bunfig.toml",
      text: `[test]\npreload = ["./${MODULE}"]\n`,
      list: "preload",
      section: "[test]",
    },
  },
  node: {
    script: /\s--test\b/,
    command: "node --test",
    flag: "--import",
    setUp: {
      path: MODULE,
      text: wrapping(
        "node",
        "nodeTest",
        'import { test as nodeTest } from "node:test";\n',
      ),
    },
  },
  deno: {
    script: /\bdeno test\b/,
    command: "deno test --allow-read --allow-env",
    flag: "--preload",
    setUp: { path: "rehearse.setup.ts", text: wrapping("deno", "Deno.test") },
  },
};
