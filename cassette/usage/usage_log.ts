// A log is a folder with a file of JSON lines for each process, so that no two
// writers share a file and merging is copying.
import { dirname, join, resolve } from "node:path";
import { readCassetteText } from "../format/cassette_text.ts";
import { appendLine } from "../../internal/runtime/append_line.ts";
import { readVariable } from "../../internal/runtime/environment.ts";
import { listFiles } from "../../internal/runtime/list_files.ts";
import {
  cannotRead,
  fileVersion,
  modifiedAt,
  readText,
} from "../../internal/runtime/read_text.ts";
import { relativePath } from "../../internal/runtime/relative_path.ts";
import { toBytes, viewBuffer } from "../../internal/base/bytes.ts";
import { asObject, tryParseJson } from "../../internal/base/json.ts";

/** One line of a log. Nothing in it depends on the machine. */
export interface UsageEntry {
  version: 1;
  /** See {@linkcode portablePath}. */
  path: string;
  /** Of the text that `played` refers to; absent if that is no longer known. */
  digest?: string;
  total: number;
  played: readonly number[];
  recorded: boolean;
  failed: boolean;
}

/** The logs of every worker and shard, merged. */
export interface UsageLog {
  /** By path. */
  uses: Map<string, UsageEntry[]>;
  /** How many folders hold a log file. */
  folders: number;
  /** When the oldest of the log's files was last written. */
  writtenAtMs: number;
  /** The lines that are no entry, as a killed process leaves them. */
  damaged: { path: string; line: number }[];
  /** If the run was watched: the signs that it crashed or was filtered. */
  run?: { doubts: string[] };
}

let ownFile: string | undefined;

/** The root of a file's Git repository, or else the working directory. */
export function projectRoot(path: string): string {
  let root = dirname(resolve(path));
  while (fileVersion(join(root, ".git")) === undefined) {
    if (root === (root = dirname(root))) return ".";
  }
  return root;
}

/** A path from the root of its project, with forward slashes. */
export function portablePath(
  path: string,
  root: string = projectRoot(path),
): string {
  return relativePath(root, path).normalize();
}

/** Tells one text from another, whatever line ends a checkout gave it. */
export async function digestOf(text: string): Promise<string> {
  const bytes = toBytes(text.replaceAll("\r\n", "\n"));
  const digest = await crypto.subtle.digest("SHA-256", bytes);
  return viewBuffer(new Uint8Array(digest, 0, 16)).toString("hex");
}

/**
 * Adds one use to this process's file in the log, if `REHEARSE_USAGE` names a
 * folder for it. Call it after saving, and also when the test has failed.
 */
export async function logUsage(
  { path, version, total, played, recorded, failed = false }: CassetteUse,
): Promise<void> {
  const folder = readVariable("REHEARSE_USAGE")?.trim();
  if (!folder) return;
  try {
    const file = readCassetteText(path);
    const known = file !== undefined && (recorded || file.version === version);
    const entry: UsageEntry = {
      version: 1,
      path: portablePath(path),
      digest: known ? await digestOf(file.text) : undefined,
      total,
      played,
      recorded,
      failed,
    };
    ownFile ??= `usage-${crypto.randomUUID()}.jsonl`;
    appendLine(join(folder, ownFile), JSON.stringify(entry));
  } catch (cause) {
    throw new Error(
      `Cannot write the usage log "${folder}": ${(cause as Error).message}\n` +
        "Set REHEARSE_USAGE to a folder that can be written",
      { cause },
    );
  }
}

/**
 * Reads the log files at or under some paths.
 *
 * @throws {Error} If a path has none, since a shard would then be left out.
 */
export function readUsage(roots: readonly string[]): UsageLog {
  const files = new Set(roots.flatMap(logFilesAt));
  const log: UsageLog = {
    uses: new Map(),
    folders: new Set([...files].map((path) => dirname(path))).size,
    writtenAtMs: Infinity,
    damaged: [],
  };
  for (const path of files) {
    log.writtenAtMs = Math.min(log.writtenAtMs, modifiedAt(path));
    const lines = readText(path, "usage log")!.text.split("\n");
    for (const [i, line] of lines.entries()) {
      if (line.trim() === "") continue;
      const entry = asObject(tryParseJson(line));
      if (!isEntry(entry)) log.damaged.push({ path, line: i + 1 });
      else if (log.uses.has(entry.path)) log.uses.get(entry.path)!.push(entry);
      else log.uses.set(entry.path, [entry]);
    }
  }
  return log;
}

function logFilesAt(root: string): string[] {
  const files = (fileVersion(root) === undefined ? [] : listFiles(root))
    .filter((path) => path === root || /\.jsonl$/i.test(path));
  if (files.length > 0) return files.map((path) => resolve(path));
  throw new Error(
    `${cannotRead("usage log", root, "there is none")}\n` +
      "Run the tests with REHEARSE_USAGE set to that folder",
  );
}

function isEntry(entry: Partial<UsageEntry>): entry is UsageEntry {
  return entry.version === 1 && typeof entry.path === "string" &&
    Array.isArray(entry.played) && entry.played.every(Number.isInteger);
}

/** What one test did with one cassette. */
export interface CassetteUse {
  path: string;
  /** The file's version when it was opened; `undefined` if there was no file. */
  version: string | undefined;
  /** How many HTTP interactions the file had. */
  total: number;
  /** The indexes of those that played. */
  played: readonly number[];
  /** Whether this run rewrote the file. */
  recorded: boolean;
  /** Whether the test failed or was discarded, and so may have stopped early. */
  failed?: boolean;
}
