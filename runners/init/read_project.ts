import { join } from "node:path";
import { toPlain } from "../../internal/base/exact_json.ts";
import {
  asObject,
  asString,
  type JsonObject,
} from "../../internal/base/json.ts";
import {
  parseDataFile,
  readDataFile,
} from "../../internal/runtime/data_file.ts";
import { listFiles } from "../../internal/runtime/list_files.ts";
import { requireText } from "../../internal/runtime/read_text.ts";
import { relativePath } from "../../internal/runtime/relative_path.ts";
import { withoutComments } from "./without_comments.ts";

/** What a project's files say of it. */
export interface Project {
  /** Its files, from its top folder. */
  paths: string[];
  /** Those in the top folder itself. */
  names: string[];
  /** Its `package.json`, or an empty object. */
  manifest: JsonObject;
  /** The commands of its `test` script and its Deno task of that name. */
  scripts: string[];
}

/** Reads the project in a folder. */
export function readProject(folder: string): Project {
  const paths = listFiles(folder).map((path) => relativePath(folder, path));
  const names = paths.filter((path) => !path.includes("/"));
  const manifest = asObject(
    names.includes("package.json") &&
      readDataFile(join(folder, "package.json")).value,
  );
  const deno = names.find((name) => /^deno\.jsonc?$/.test(name));
  const task = deno && asObject(readJsonc(join(folder, deno)).tasks).test;
  const scripts = [
    asObject(manifest.scripts).test,
    task,
    asObject(task).command,
  ]
    .flatMap((script) => asString(script) ?? []);
  return { paths, names, manifest, scripts };
}

function readJsonc(path: string): JsonObject {
  const text = withoutComments(requireText(path, "file").text);
  const { value } = parseDataFile(text.trim() ? text : "{}", path, "file");
  return asObject(toPlain(value));
}
