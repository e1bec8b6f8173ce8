import assert from "node:assert/strict";
import { testFileCommand } from "./environment.ts";

Deno.test("testFileCommand() quotes the file for a shell", () => {
  globalThis.__vitest_worker__ = { filepath: `${Deno.cwd()}/$id.test.js` };
  try {
    assert.equal(testFileCommand(), "npx vitest run './$id.test.js'");
  } finally {
    delete globalThis.__vitest_worker__;
  }
});

Deno.test("testFileCommand() leaves a gap where no test file is known", () => {
  const real = Object.getOwnPropertyDescriptor(Deno, "mainModule")!;
  Object.defineProperty(Deno, "mainModule", { value: "file:///main.ts" });
  try {
    assert.equal(testFileCommand(), "deno test --allow-all <test file>");
  } finally {
    Object.defineProperty(Deno, "mainModule", real);
  }
});
