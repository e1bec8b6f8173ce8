import { basename, resolve } from "node:path";
import { listFiles } from "../../internal/runtime/list_files.ts";
import { cannotRead, fileVersion } from "../../internal/runtime/read_text.ts";
import { toPath } from "../../internal/runtime/to_path.ts";
import { printable } from "../../internal/base/printable.ts";
import { requireCassetteText } from "../format/cassette_text.ts";
import { sniffForeign } from "../format/foreign/readers.ts";
import { MANIFEST_NAMES } from "./manifest/find_manifest.ts";

/** Files and folders, by path or `file:` URL. */
export type CassettePaths = string | URL | readonly (string | URL)[];

/** A file that could not be dealt with, while the others were. */
export interface FailedFile {
  /** The file's path. */
  path: string;
  /** What is wrong. It names the file, and the line where there is one. */
  message: string;
}

/** A key of a cassette or of a transcript, in JSON that need not parse. */
const RECORDING = /"(?:grpc_|ws_)?interactions"\s*:\s*\[/;

/** Whether a file in a folder is taken for a recording. Most JSON is none. */
export function looksLikeRecording(path: string): boolean {
  if (/\.(?:ya?ml|toml|har)(?:\.gz)?$|\.zz$/i.test(path)) {
    return !MANIFEST_NAMES.includes(basename(path));
  }
  if (!/\.json(?:\.gz)?$/i.test(path)) return false;
  const text = textOf(path);
  return RECORDING.test(text) || sniffForeign(text) !== undefined;
}

/** The text of a file that may be anything, or none if it has none. */
export function textOf(path: string): string {
  try {
    return requireCassetteText(path).text;
  } catch {
    return "";
  }
}

/** The paths that were given, as a list of strings. */
export function toPaths(paths: CassettePaths): string[] {
  return [paths].flat().map(toPath);
}

/**
 * The files named, and the recordings under the folders named, sorted
 * and each once. Inside a folder, links, hidden entries, manifests and
 * `node_modules` are left out.
 *
 * @throws {Error} If a path does not exist, which is more likely a typo than a
 * bad file.
 */
export function findCassettes(paths: CassettePaths): string[] {
  const found = new Map<string, string>();
  for (const root of toPaths(paths)) {
    checkExists(root);
    for (const path of listFiles(root)) {
      if (path !== root && !looksLikeRecording(path)) continue;
      if (!found.has(resolve(path))) found.set(resolve(path), path);
    }
  }
  return [...found.values()].sort();
}

/** @throws {Error} If there is nothing at a path that was given. */
export function checkExists(root: string): void {
  if (fileVersion(root) !== undefined) return;
  const reason = "there is no such file or folder";
  throw new Error(cannotRead("cassettes at", root, reason));
}

/**
 * Does some work for each cassette that {@linkcode findCassettes} finds, one at
 * a time. A file for which it throws is reported, and the rest go on.
 */
export async function mapCassettes<T>(
  paths: CassettePaths,
  work: (path: string) => T | Promise<T>,
): Promise<{ results: T[]; failed: FailedFile[] }> {
  const results: T[] = [];
  const failed: FailedFile[] = [];
  for (const path of findCassettes(paths)) {
    try {
      results.push(await work(path));
    } catch (error) {
      failed.push(toFailedFile(path, error));
    }
  }
  return { results, failed };
}

/** What was thrown over a file, in a message that names the file. */
function toFailedFile(path: string, error: unknown): FailedFile {
  const { message } = error as Error;
  return {
    path,
    message: message.includes(printable(`"${path}"`))
      ? printable(message)
      : cannotRead("cassette", path, message),
  };
}
