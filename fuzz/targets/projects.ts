// What `rehearse init` reads of a project.
import assert from "node:assert/strict";
import { dirname } from "node:path";
import { tryParseJson } from "../../internal/base/json.ts";
import { readProject } from "../../runners/init/read_project.ts";
import { withoutComments } from "../../runners/init/without_comments.ts";
import { VALUES } from "./corpus/files.ts";
import { documents, either, texts } from "./engine/mutants.ts";
import { asJson } from "./engine/renders.ts";
import { type Target, target } from "./engine/target.ts";

const DENO_CONFIGS = [
  '{ "tasks": { "test": "deno test --preload ./a.ts src/*/b #c" } }',
  '// Tasks\n{ "tasks": { /* "a": "b", */ "test": "deno test \'src/**/*.ts\'", } }',
  '{"tasks":{"test":{"command":"deno test \\"#a\\" // b"}},"imports":{"c":"https://d/"}}',
];

const OTHER_CONFIGS = [
  "export default {\n  // setupFiles: ['a'],\n  include: ['**/*.js'], /* b\n c */\n};",
  '[test]\n# preload = ["a"]\nroot = "b#c" # it\'s d\n',
];

export const PROJECTS: Target[] = [
  target({
    name: "init/comments",
    inputs: either(
      texts([...DENO_CONFIGS, ...OTHER_CONFIGS]),
      documents(VALUES, [asJson]),
    ),
    parse: (text) => withoutComments(text),
    properties: [
      // An error in what is left must name the file's own line and column.
      (blanked, text) =>
        assert.equal(blanked.replace(/./g, " "), text.replace(/./g, " ")),
      (blanked, text) => {
        if (tryParseJson(text) === undefined) return;
        assert.equal(blanked, text);
        const commented = withoutComments(`/* " */${text}// '`);
        assert.equal(commented.trim(), text.trim());
      },
    ],
  }),
  target({
    name: "init/deno-config",
    inputs: texts(DENO_CONFIGS),
    parse: (text, save) => readProject(dirname(save("deno.jsonc", text))),
    refusal: /^Cannot read file ".*deno\.jsonc"/,
    properties: [
      ({ scripts }, text) => {
        // A file cannot hold half of a surrogate pair.
        const test = Object(tryParseJson(text.toWellFormed())).tasks?.test;
        if (typeof test === "string") assert.deepEqual(scripts, [test]);
      },
    ],
  }),
];
